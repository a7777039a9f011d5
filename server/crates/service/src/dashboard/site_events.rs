//! Site events, such as a site going down or moving, as a list and as a feed.

use policy::{rules::visibility::Area, settings::DAY};
use protocol::{
    SafeHtml, SiteEventKind,
    feeds::{
        Entry, Source,
        rss::{self, Channel, Subject},
    },
};
use store::{SiteEvent, SiteEventFilter};

use super::Dashboard;
use crate::{
    base::{Result, Viewer},
    river::RiverQuery,
};

const FEED_LENGTH: u64 = 100;
/// Counting stops here, so a count of this size means "at least this many".
pub const MOST_COUNTED: i64 = 1000;

/// The last week's site events of one kind.
pub struct RecentEvents {
    pub what: SiteEventKind,
    pub count: i64,
    pub latest: Vec<SiteEvent>,
}

impl Dashboard {
    pub async fn recent_events(&self, viewer: Viewer, rows: u64) -> Result<Vec<RecentEvents>> {
        viewer.enter(Area::Dashboard)?;
        let store = &self.base.store;
        let since = self.base.now() - 7 * DAY;
        let mut all = Vec::new();
        for what in SiteEventKind::public() {
            let filter = SiteEventFilter { what: Some(what), since, ..SiteEventFilter::default() };
            let count = store.count_site_events(&filter, MOST_COUNTED).await?;
            all.push(RecentEvents {
                what,
                count,
                latest: store.site_events(&filter, 0, rows).await?,
            });
        }
        Ok(all)
    }

    /// Lists site events, with a title for the sites that `whose` selects, if it selects any.
    /// Anyone may see the events of selected sites, as anyone may see a site's state.
    pub async fn site_events(
        &self,
        viewer: Viewer,
        whose: &RiverQuery,
        what: Option<SiteEventKind>,
        skip: u64,
        limit: u64,
    ) -> Result<(Option<String>, Vec<SiteEvent>)> {
        let scope = self.rivers.scope(whose).await?;
        // An alias's owner sees the move, and after that the events of the canonical host.
        let sites = scope
            .filter
            .sites
            .clone()
            .map(|named| [named, scope.filter.sites_shown().unwrap_or_default()].concat());
        if sites.is_none() {
            viewer.enter(Area::Dashboard)?;
        }
        let name = sites.is_some().then_some(scope.title);
        let filter = SiteEventFilter {
            what,
            sites,
            named: whose.sites.clone(),
            ..SiteEventFilter::default()
        };
        Ok((name, self.base.store.site_events(&filter, skip, limit).await?))
    }

    /// Writes site events as RSS. `query` is the feed's own query string, including its `?`.
    pub async fn site_events_feed(
        &self,
        viewer: Viewer,
        whose: &RiverQuery,
        what: Option<SiteEventKind>,
        query: &str,
    ) -> Result<Vec<u8>> {
        let (name, site_events) = self.site_events(viewer, whose, what, 0, FEED_LENGTH).await?;
        let public_url = &self.base.settings.public_url;
        let entry = |SiteEvent { host, scheme, at, what, detail, .. }| {
            let verb = match what {
                SiteEventKind::Emptied | SiteEventKind::Withheld => "was ",
                _ => "",
            };
            let title = format!("{host} {verb}{}", what.words());
            let words = match detail {
                Some(canonical) if what == SiteEventKind::Moved => {
                    format!("{title} to {canonical}.")
                }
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
        let link = format!("{public_url}/changes{query}");
        let path = format!("/changes.xml{query}");
        let channel = Channel {
            subject: Subject::River { title: &title, link: &link },
            public_url,
            path: &path,
            hub: None,
        };
        Ok(rss::write(&channel, &Vec::from_iter(site_events.into_iter().map(entry)))?)
    }
}
