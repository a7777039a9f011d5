//! A row of links under a heading.

use leptos::prelude::*;

use super::base_path::at;

pub(crate) fn link_row(links: Vec<(String, String)>) -> Option<AnyView> {
    if links.is_empty() {
        return None;
    }
    let links = links.into_iter().map(|(words, href)| view! { <a href=at(href)>{words}</a> });
    Some(view! { <p class="links">{links.collect_view()}</p> }.into_any())
}
