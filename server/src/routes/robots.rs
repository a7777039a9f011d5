//! `/robots.txt`. One page of a wiki leads to hundreds of versions, diffs and filters, so crawlers
//! are kept to the plain pages.

use std::sync::Arc;

use axum::extract::State;
use service::Services;

/// The paths that crawlers must avoid. A `$` ends an address: without it, `/search` would also
/// match the feed of `search.example.org`.
const DISALLOWED: &str = "/*? /?site=*& /pages/*/*/ /items/ /wikis/*/export /*/peers.html /api/ /fn/ /embed$ /view/ \
    /search$ /links$ /report$ /report.csv$ /catch-up$ /following$ /my-wiki$ /reading$ /rosters/new$ /rosters/*/edit$ /login$ \
    /dashboard$ /sites$ /sites/ /sites.csv$ /farms$ /farms/ /incidents$ /incidents/ /changes$";
/// Exceptions to `DISALLOWED`, since the longest matching pattern wins. Feeds are here because some
/// feed readers obey robots.txt.
const ALLOWED: &str = "/?site= /*.xml /*.rss /*.opml /pages/*/*/picture";

pub(super) async fn show(State(services): State<Arc<Services>>) -> String {
    let base = &services.base.settings.base_path;
    let rule = |verb: &'static str| move |path: &str| format!("{verb}: {}\n", base.at(path));
    let rules =
        ALLOWED.split(' ').map(rule("Allow")).chain(DISALLOWED.split(' ').map(rule("Disallow")));
    format!("User-agent: *\n{}", String::from_iter(rules))
}
