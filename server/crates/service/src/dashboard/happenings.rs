//! What changed among the sites, as a list and as a feed.

use policy::{rules::visibility::Place, settings::DAY};
use protocol::{
    Happened, SafeHtml,
    feeds::{
        Entry, Source,
        rss::{self, Channel, Subject},
    },
};
use store::{Happening, HappeningFilter};

use super::Dashboard;
use crate::{
    base::{Result, Viewer},
    river::RiverQuery,
};

const FEED_LENGTH: u64 = 100;
/// A count that reaches this is "at least".
pub const MOST_COUNTED: i64 = 1000;

/// Of the last week.
pub struct Lately {
    pub what: Happened,
    pub count: i64,
    pub latest: Vec<Happening>,
}

impl Dashboard {
    pub async fn lately(&self, viewer: Viewer, rows: u64) -> Result<Vec<Lately>> {
        viewer.enter(Place::Dashboard)?;
        let (store, since, mut all) = (&self.base.store, self.base.now() - 7 * DAY, Vec::new());
        for what in Happened::public() {
            let filter = HappeningFilter { what: Some(what), since, ..HappeningFilter::default() };
            let count = store.count_happenings(&filter, MOST_COUNTED).await?;
            all.push(Lately { what, count, latest: store.happenings(&filter, 0, rows).await? });
        }
        Ok(all)
    }

    /// With a name for the sites that `whose` names, if it names any. Those are open to all, as a site's state is.
    pub async fn happenings(
        &self,
        viewer: Viewer,
        whose: &RiverQuery,
        what: Option<Happened>,
        skip: u64,
        limit: u64,
    ) -> Result<(Option<String>, Vec<Happening>)> {
        let scope = self.rivers.stored_scope(whose).await?;
        // An alias's owner hears of the move, and from then on of the home.
        let sites = scope
            .filter
            .sites
            .clone()
            .map(|named| [named, scope.filter.sites_shown().unwrap_or_default()].concat());
        if sites.is_none() {
            viewer.enter(Place::Dashboard)?;
        }
        let (name, filter) = (
            sites.is_some().then_some(scope.title),
            HappeningFilter {
                what,
                sites,
                named: whose.sites.clone(),
                ..HappeningFilter::default()
            },
        );
        Ok((name, self.base.store.happenings(&filter, skip, limit).await?))
    }

    /// `query` is the feed's own query string, with its `?`.
    pub async fn happenings_feed(
        &self,
        viewer: Viewer,
        whose: &RiverQuery,
        what: Option<Happened>,
        query: &str,
    ) -> Result<Vec<u8>> {
        let (name, happenings) = self.happenings(viewer, whose, what, 0, FEED_LENGTH).await?;
        let public_url = &self.base.settings.public_url;
        let entry = |Happening { host, scheme, at, what, detail, .. }| {
            let verb = match what {
                Happened::Emptied | Happened::Withheld => "was ",
                _ => "",
            };
            let title = format!("{host} {verb}{}", what.words());
            let words = match detail {
                Some(home) if what == Happened::Moved => format!("{title} to {home}."),
                Some(why) => format!("{title}: {why}."),
                None => format!("{title}."),
            };
            Entry {
                guid: format!("{public_url}/changes?site={host}#{what}-{}", at.0),
                link: format!("{public_url}/changes?site={host}"),
                body: SafeHtml::from_text(&words),
                source: Source { host, scheme },
                title,
                at,
            }
        };
        let title = format!("What changed: {}", name.as_deref().unwrap_or("all sites"));
        let (link, path) = (format!("{public_url}/changes{query}"), format!("/changes.xml{query}"));
        let channel = Channel {
            subject: Subject::River { title: &title, link: &link },
            public_url,
            path: &path,
            hub: None,
        };
        Ok(rss::write(&channel, &Vec::from_iter(happenings.into_iter().map(entry)))?)
    }
}
