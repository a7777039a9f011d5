//! A wiki's flag, which is its icon, and the links that go with a wiki's name.

use leptos::prelude::*;
use model::idn::readable;

use super::base_path::at;

/// A wiki's flag. It has no alt text, because the site's name is always beside it or in the link
/// around it.
#[component]
pub fn Flag(#[prop(into)] host: String) -> impl IntoView {
    view! { <img class="flag" loading="lazy" src=at(format!("/flags/{host}")) alt="" width="16" height="16" /> }
}

/// Draws a wiki's flag and its name.
pub fn flagged(host: &str) -> AnyView {
    view! { <Flag host />{readable(host)} }.into_any()
}

/// The address of one wiki's page in the app.
pub fn site_river(host: &str) -> String {
    // A host holds nothing that a query string must escape.
    format!("/?site={host}")
}

pub fn add_to_roster(host: &str) -> AnyView {
    view! { <a class="adds" rel="nofollow" href=at(format!("/rosters/add?site={host}"))>"Add to roster"</a> }.into_any()
}
