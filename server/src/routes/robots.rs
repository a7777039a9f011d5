//! `/robots.txt`. One page of a wiki leads to hundreds of versions, diffs and filters, so crawlers
//! are kept to the plain pages.

use std::sync::Arc;

use axum::extract::State;
use service::Services;

const DISALLOWED: [&str; 22] = [
    "/*?",
    "/?site=*&",
    "/pages/*/*/",
    "/items/",
    "/*/peers.html",
    "/api/",
    "/fn/",
    "/embed",
    "/view/",
    "/search",
    "/catch-up",
    "/following",
    "/my-wiki",
    "/reading",
    "/rosters/new",
    "/rosters/*/edit",
    "/login",
    "/dashboard",
    "/sites",
    "/farms",
    "/incidents",
    "/changes",
];
/// The longest pattern that matches decides. Some feed readers obey this file too.
const ALLOWED: [&str; 6] =
    ["/?site=", "/*.xml", "/*.rss", "/*.opml", "/changes.xml", "/pages/*/*/picture"];

pub(super) async fn show(State(services): State<Arc<Services>>) -> String {
    let base = &services.base.settings.base_path;
    let rule = |verb: &'static str| move |path: &str| format!("{verb}: {}\n", base.at(path));
    let rules = ALLOWED.map(rule("Allow")).into_iter().chain(DISALLOWED.map(rule("Disallow")));
    format!("User-agent: *\n{}", String::from_iter(rules))
}
