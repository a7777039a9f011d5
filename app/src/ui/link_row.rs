//! A row of links under a heading.

use leptos::prelude::*;

pub(crate) fn link_row(links: Vec<(String, String)>) -> AnyView {
    let links = links.into_iter().map(|(words, href)| view! { <a href=href>{words}</a> });
    view! { <p class="links">{links.collect_view()}</p> }.into_any()
}
