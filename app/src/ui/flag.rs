//! The little square by which a wiki is known.

use leptos::prelude::*;

/// Decorative: the site's name always stands beside it, or in the link around it.
#[component]
pub fn Flag(#[prop(into)] host: String) -> impl IntoView {
    view! { <img class="flag" loading="lazy" src=format!("/flags/{host}") alt="" width="16" height="16" /> }
}

/// The address of one wiki's page in the app.
pub fn site_river(host: &str) -> String {
    // A host holds nothing that a query string must escape.
    format!("/?site={host}")
}
