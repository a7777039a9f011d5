//! An item's guid, its position, and whether it is shown.

use std::collections::HashSet;

use policy::site::Site;
use protocol::{ItemKind, SafeHtml, Timestamp};

use crate::{
    db::{
        Result, Store, Tx,
        sql::{Sql, sql},
    },
    entities::{
        Item, Page,
        item::{BY_OPERATOR, PAGE_GONE, SITE_WITHHELD},
    },
};

/// How many low bits of a position tell apart the items of one millisecond.
pub(crate) const TIE_BITS: u32 = 20;

/// Returns a position below that of every item that enters the river at or after `time`.
pub fn position_before(time: Timestamp) -> i64 {
    time.0.saturating_mul(1 << TIE_BITS).saturating_sub(1)
}

/// Builds an item's guid from its page's address and date. `own_date` is the date in the page
/// itself. It is used if it is later than the sitemap's, because the sitemap will show it next.
pub(crate) fn guid(site: &Site, page: &Page, own_date: Option<Timestamp>) -> String {
    let listed = page.entry_date.as_deref();
    let date = match own_date.zip(listed.and_then(Timestamp::parse)) {
        Some((own, listed)) if own > listed => own.0.to_string(),
        _ => listed.unwrap_or("undated").to_owned(),
    };
    format!("{}/{}.html#{date}", site.host.origin(site.scheme), page.slug)
}

/// Returns a new item that has no guid, position or text yet.
pub(crate) fn draft(id: i64, site: &Site, page: &Page, now: Timestamp) -> Item {
    Item {
        id,
        guid: String::new(),
        site_id: site.id,
        page_id: page.id,
        slug: page.slug.clone(),
        title: page.title.clone(),
        kind: ItemKind::Edited,
        forked_from: None,
        at: now,
        found_at: now,
        position: 0,
        seq: None,
        hidden: if site.health.state.is_withheld() { SITE_WITHHELD } else { 0 }
            | if page.gone { PAGE_GONE } else { 0 },
        feedable: true,
        in_feeds: false,
        settle_at: None,
        picture: None,
        mentioned: String::new(),
        opening: SafeHtml::default(),
        excerpt: None,
        changes: None,
        same_as: None,
        untouched: None,
        words_added: None,
        words_removed: None,
        first_action: None,
        last_action_at: None,
    }
}

impl Store {
    /// Hides one item from everybody, or shows it again. Returns whether it exists.
    pub async fn hide_item(&self, id: i64, hide: bool, now: Timestamp) -> Result<bool> {
        let mut tx = self.write().await?;
        let owner =
            sql!("SELECT * FROM sites WHERE id = (SELECT site_id FROM items WHERE id = ?)", id);
        let Some(before) = owner.sites(&tx.db).await?.pop() else { return Ok(false) };
        let mut site = before.clone();
        tx.set_hidden(&mut site, sql!("id = ?", id), BY_OPERATOR, hide, now).await?;
        tx.save_site(&before, site, now).await?;
        tx.commit().await.map(|()| true)
    }

    /// Returns the id and title of each of a site's items that the operator has hidden.
    pub async fn hidden_items(&self, site_id: i64) -> Result<Vec<(i64, String)>> {
        sql!(
            "SELECT id, title FROM items WHERE site_id = ? AND hidden & ? <> 0 LIMIT 100",
            site_id,
            BY_OPERATOR
        )
        .tuples(&self.reader)
        .await
    }

    /// Lets into the feeds the items that have waited long enough for their text.
    pub async fn settle_items(&self, now: Timestamp) -> Result<()> {
        let owners = sql!(
            "SELECT * FROM sites WHERE id IN (SELECT site_id FROM items WHERE settle_at <= ?)",
            now
        );
        if owners.clone().sites(&self.reader).await?.is_empty() {
            return Ok(());
        }
        let mut tx = self.write().await?;
        for before in owners.sites(&tx.db).await? {
            let mut site = before.clone();
            tx.feed_changed(&mut site, now).await?;
            tx.save_site(&before, site, now).await?;
        }
        sql!("UPDATE items SET in_feeds = feedable, settle_at = NULL WHERE settle_at <= ?", now)
            .run(&tx.db)
            .await?;
        tx.commit().await
    }
}

impl Tx {
    /// Returns the page's guid, with a numeric suffix if that guid is taken.
    pub(crate) async fn unused_guid(
        &self,
        site: &Site,
        page: &Page,
        own_date: Option<Timestamp>,
    ) -> Result<String> {
        let taken: HashSet<String> = sql!("SELECT guid FROM items WHERE page_id = ?", page.id)
            .column(&self.db)
            .await?
            .into_iter()
            .collect();
        let plain = guid(site, page, own_date);
        let mut choices =
            [plain.clone()].into_iter().chain((2..).map(|suffix| format!("{plain}-{suffix}")));
        Ok(choices.find(|choice| !taken.contains(choice)).unwrap_or_default())
    }

    /// Gives each item an unused position at the time of its edit.
    pub(crate) async fn position_at_own_times(&self, items: &mut [Item]) -> Result<()> {
        for item in items.iter_mut() {
            item.position = (item.at.0 << TIE_BITS) | (item.id % (1 << TIE_BITS));
        }
        // Ids wrap around in the low bits, so two positions can collide once there are over a
        // million items.
        loop {
            let clashes = sql!("SELECT position FROM items WHERE position IN")
                .then(Sql::list(items.iter().map(|item| item.position)));
            let mut taken: HashSet<i64> = clashes.column(&self.db).await?.into_iter().collect();
            let mut moved = false;
            for item in items.iter_mut().filter(|item| !taken.insert(item.position)) {
                (item.position, moved) = (item.position + 1, true);
            }
            if !moved {
                return Ok(());
            }
        }
    }

    pub(crate) async fn put_on_top(&self, item: &mut Item, now: Timestamp) -> Result<()> {
        item.position = (sql!("SELECT max(position) FROM items").number(&self.db).await? + 1)
            .max(now.0 << TIE_BITS);
        Ok(())
    }

    /// Sets or clears one reason to hide those of a site's items that meet the condition `items`.
    /// Live readers are told when an item is hidden, but not when it returns, since that is not
    /// news.
    pub(crate) async fn set_hidden(
        &mut self,
        site: &mut Site,
        items: Sql,
        reason: i32,
        hide: bool,
        now: Timestamp,
    ) -> Result<()> {
        let affected = sql!("WHERE")
            .then(items)
            .then(sql!(format!("AND hidden & {reason} {}", if hide { "= 0" } else { "<> 0" })));
        let span = sql!("SELECT min(id), max(id) FROM items").then(affected.clone());
        let Some((Some(first), Some(last))) =
            span.tuples::<(Option<i64>, Option<i64>)>(&self.db).await?.pop()
        else {
            return Ok(());
        };
        let update = if hide {
            let offset = self.take_seq((last - first + 1) as usize).await? - first;
            sql!(
                format!(
                    "UPDATE items SET hidden = hidden + {reason}, seq = CASE WHEN hidden = 0 THEN id + ? ELSE seq END"
                ),
                offset
            )
        } else {
            sql!(format!("UPDATE items SET hidden = hidden - {reason}"))
        };
        update.then(affected).run(&self.db).await?;
        self.feed_changed(site, now).await
    }
}
