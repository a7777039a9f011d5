//! Taking over a wiki's feed from Federated Wiki Feeds.

use policy::{river::events::archive_time, site::Site};
use protocol::{PageName, Timestamp, import::original::FeedItem, markup};

use super::items::draft;
use crate::{
    db::{Result, Tx, sql::sql},
    entities::Item,
};

impl Tx {
    /// Keeps a site's items from before `start` out of the feeds, including those that were crawled
    /// before the import.
    pub async fn start_feeds_at(
        &mut self,
        site: &mut Site,
        start: Timestamp,
        now: Timestamp,
    ) -> Result<()> {
        site.facts.wiki.feeds_from = Some(start);
        let withdraw = "UPDATE items SET feedable = FALSE, in_feeds = FALSE WHERE site_id = ? AND at < ? AND seq IS NULL";
        if sql!(withdraw, site.id, start).run(&self.db).await? > 0 {
            self.feed_changed(site, now).await?;
        }
        Ok(())
    }

    /// Takes over the items that subscribers have already seen, and returns how many were new to us.
    pub async fn import_items(
        &mut self,
        site: &mut Site,
        seen: &[FeedItem],
        now: Timestamp,
    ) -> Result<usize> {
        let mut count = 0;
        for seen in seen {
            let Some(mut page) = self.pages_or_new(site, vec![&seen.slug]).await?.pop() else {
                continue;
            };
            let own: Vec<(i64, String)> =
                sql!("SELECT id, guid FROM items WHERE page_id = ?", page.id)
                    .tuples(&self.db)
                    .await?;
            let without_scheme =
                |guid: &str| guid.split_once("://").map(|(_, rest)| rest.to_owned());
            let is_taken = sql!("SELECT count(*) FROM items WHERE guid = ?", &seen.guid)
                .number(&self.db)
                .await?
                > 0;
            if is_taken
                || own.iter().any(|(_, guid)| without_scheme(guid) == without_scheme(&seen.guid))
            {
                continue;
            }
            let at = archive_time(seen.at, now);
            let link =
                PageName { host: site.host.clone(), slug: page.slug.clone() }.link(site.scheme);
            let mut item = [Item {
                guid: seen.guid.clone(),
                title: seen.title.clone(),
                at,
                last_action_at: seen.at,
                opening: markup::render(&seen.opening, &link),
                in_feeds: true,
                ..draft(self.take("items", 1).await?, site, &page, now)
            }];
            if page.entry_fingerprint == 0 && at >= page.updated_at {
                (page.item_id, page.updated_at, page.title) =
                    (Some(item[0].id), at, seen.title.clone());
            }
            self.put([page]).await?;
            self.position_at_own_times(&mut item).await?;
            self.put(item).await?;
            site.facts.wiki.river_seq = self.take_seq(1).await?;
            count += 1;
        }
        Ok(count)
    }
}
