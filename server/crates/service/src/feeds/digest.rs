//! Daily and weekly digests of a river. An entry is stored when it is first published, because
//! items later move and merge, and rosters change.

use std::{ops::Range, time::Duration};

use policy::river::digest::{MOST_LINES, MOST_STORED, periods};
use protocol::{
    Cadence, Edge, Span, Timestamp,
    feeds::{
        digest::{Digest, Line},
        rss::{self, Channel, Subject},
    },
};
use sha2::{Digest as _, Sha256};
use store::{Filter, position_before};

use super::Feeds;
use crate::{
    base::{Error, Result, Viewer},
    river::{CatchUp, PageChanges, RiverQuery},
};

fn key(query: &RiverQuery, cadence: Cadence) -> String {
    hex::encode(&Sha256::digest(query.digest_path(cadence))[..16])
}

impl Feeds {
    /// Stores the digest entries that are due. A period in which nothing happened gets no entry.
    pub(super) async fn publish_digests(
        &self,
        viewer: Viewer,
        query: &RiverQuery,
        cadence: Cadence,
    ) -> Result<()> {
        let store = &self.base.store;
        let key = key(query, cadence);
        let published = store.digests(&key).await?;
        let filter = self.rivers.scope(query).await?.filter;
        let mut due = Vec::new();
        for period in periods(cadence, self.base.now(), query.span.zone) {
            if !published.contains_key(&period.start) {
                let within =
                    Filter { above: Some(position_before(period.start)), ..filter.clone() };
                let changes =
                    self.rivers.sum_up_items(&within, position_before(period.end) + 1).await?;
                due.extend(
                    (!changes.wikis.is_empty())
                        .then(|| (period.start, digest(query, cadence, &period, &changes))),
                );
            }
        }
        if due.is_empty() {
            return Ok(());
        }
        if published.is_empty() && *query != RiverQuery::default() {
            self.base.limits.allow_new_digest(viewer)?;
            if store.count_digests().await? >= MOST_STORED {
                return Err(Error::too_many(
                    "this server keeps as many digests as it can: use the river's own feed",
                ));
            }
        }
        Ok(store.publish_digests(&key, &due).await?)
    }

    pub(super) async fn digest_feed(
        &self,
        query: &RiverQuery,
        cadence: Cadence,
    ) -> Result<Vec<u8>> {
        let public_url = &self.base.settings.public_url;
        let key = key(query, cadence);
        let mut published = self.base.store.digests(&key).await?;
        let entry = |period: Range<Timestamp>| {
            let digest =
                published.remove(&period.start).filter(|digest| !digest.lines.is_empty())?;
            let guid = format!("tributary:digest:{key}:{}", query.span.zone.date(period.start));
            Some((
                digest.html(public_url),
                format!("{public_url}{}", digest.path),
                digest.title,
                guid,
                period.end,
            ))
        };
        let entries = Vec::from_iter(
            periods(cadence, self.base.now(), query.span.zone).into_iter().filter_map(entry),
        );
        let items = entries.iter().map(|(body, link, title, guid, at)| rss::Item {
            title,
            body,
            at: *at,
            link,
            guid,
            source: None,
            creator: None,
        });
        let title = format!("{}, {cadence}", self.rivers.scope(query).await?.title);
        let link = format!("{public_url}/catch-up?{}", query.query_string());
        let subject = Subject::River { title: &title, link: link.trim_end_matches('?') };
        let channel = Channel { subject, public_url, path: &query.digest_path(cadence), hub: None };
        Ok(rss::write_items(&channel, &Vec::from_iter(items))?)
    }
}

fn digest(
    query: &RiverQuery,
    cadence: Cadence,
    period: &Range<Timestamp>,
    changes: &CatchUp,
) -> Digest {
    let zone = query.span.zone;
    let last = period.end - Duration::from_millis(1);
    let line = |page: &PageChanges| Line {
        item: page.last_item,
        wiki: page.name.host.to_string(),
        title: page.title.clone(),
        path: page.path(period.start, Some(last), zone),
        note: match page.size.words() {
            words if words.is_empty() => page.description(),
            words => format!("{}, {words}", page.description()),
        },
    };
    let allowance = changes.allowance(MOST_LINES);
    let pages = changes.wikis.iter().flat_map(|wiki| wiki.pages.iter().take(allowance));
    let lines = Vec::from_iter(pages.take(MOST_LINES).map(line));
    let when = zone.format(
        period.start,
        match cadence {
            Cadence::Daily => "%A %-d %B %Y",
            Cadence::Weekly => "Week of %-d %B %Y",
        },
    );
    let span =
        Span { since: None, until: Some(Edge(last)), arrived: Some(Edge(period.start)), zone };
    Digest {
        title: format!("{when}: {}", changes.headline()),
        path: format!("/catch-up?{}", RiverQuery { span, ..query.clone() }.query_string()),
        left_out: changes.pages().count() - lines.len(),
        lines,
    }
}
