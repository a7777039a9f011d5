//! The plain paths of the public feeds, by which a hub knows them.

use crate::{Host, PageName, Slug};

pub const RIVER: &str = "/river.xml";

pub fn site(host: &Host) -> String {
    format!("/{host}/rss.xml")
}

pub fn peers(host: &Host) -> String {
    format!("/{host}/peers.xml")
}

pub fn wiki_roster(page: &PageName) -> String {
    format!("/{page}/roster.xml")
}

pub fn local_roster(slug: &Slug) -> String {
    format!("/rosters/{slug}/roster.xml")
}
