//! Reporting wikis that lose most of their pages at once.

use policy::{
    archive::losses::{ONE_EVENT, SHOWN_FOR, is_reported},
    site::Site,
};
use protocol::{Host, SiteEventKind, Timestamp, text::counted};
use serde_json::json;

use crate::{
    db::{Result, Store, Tx, hints::JOIN_IN_ORDER, sql::sql, words::WITHHELD},
    entities::{loss, site_event},
};

/// The condition that a row of `losses` has been reported.
const IS_REPORTED: &str = "EXISTS (SELECT 1 FROM site_events WHERE site_events.site_id = losses.site_id AND site_events.at >= losses.at AND what = ?)";

impl Store {
    /// Returns the wikis that were recently reported as emptied, and still lack most of what they
    /// lost.
    pub async fn emptied_wikis(&self, now: Timestamp) -> Result<Vec<Host>> {
        let query = format!(
            "SELECT host FROM losses {JOIN_IN_ORDER} sites WHERE sites.id = losses.site_id AND at > ? AND {IS_REPORTED}
             AND alias_of IS NULL AND state NOT IN {WITHHELD}
             AND 2 * ((SELECT count(*) FROM pages WHERE pages.site_id = sites.id AND listed = FALSE) - unlisted_before) > losses.pages ORDER BY host"
        );
        sql!(query, now - SHOWN_FOR, SiteEventKind::Emptied).column(&self.reader).await
    }
}

impl Tx {
    /// Notes that a wiki has lost most of its pages, and reports that with its farm's other losses if policy says so.
    pub(super) async fn note_loss(&self, site: &Site, pages: i64, now: Timestamp) -> Result<()> {
        let of_the_farm = format!(
            "SELECT site_id, host, losses.pages, {IS_REPORTED} FROM losses {JOIN_IN_ORDER} sites
             WHERE sites.id = site_id AND domain = ? AND at > ? ORDER BY host"
        );
        let of_the_farm = sql!(of_the_farm, SiteEventKind::Emptied, &site.domain, now - ONE_EVENT);
        let mut losses: Vec<(i64, Host, i64, bool)> = of_the_farm.tuples(&self.db).await?;
        let was_alerted = losses.iter().any(|(.., was_reported)| *was_reported);
        // A sitemap that is empty now and then is reported once a day.
        if losses.iter().any(|(id, .., was_reported)| *id == site.id && *was_reported) {
            return Ok(());
        }
        losses.retain(|(id, ..)| *id != site.id);
        losses.push((site.id, site.host.clone(), pages, false));
        let unlisted =
            sql!("SELECT count(*) FROM pages WHERE site_id = ? AND listed = FALSE", site.id);
        let unlisted_before = unlisted.number(&self.db).await? - pages;
        self.put([loss::Model { site_id: site.id, at: now, pages, unlisted_before }]).await?;

        let wikis = losses.len();
        losses.retain(|(_, _, pages, was_reported)| !was_reported && is_reported(*pages, wikis));
        let report = |(site_id, _, pages, _): &(i64, Host, i64, bool)| site_event::Model {
            site_id: *site_id,
            at: now.0,
            what: SiteEventKind::Emptied.to_string(),
            detail: Some(format!("{} left its sitemap at once", counted(*pages as usize, "page"))),
        };
        self.put(losses.iter().map(report)).await?;
        if was_alerted || losses.is_empty() {
            return Ok(());
        }
        let hosts = Vec::from_iter(losses.iter().map(|(_, host, ..)| host.as_str()));
        let text = format!(
            "Tributary: pages were lost on the farm {}, first on {}. They are withheld, and the operator can still read them.",
            site.domain,
            hosts.join(", ")
        );
        let alert = json!({"event": SiteEventKind::Emptied, "farm": site.domain, "wikis": hosts, "text": text});
        self.queue_alert(&alert, now).await
    }
}
