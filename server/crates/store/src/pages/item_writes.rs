//! Writing the items that policy has decided on.

use std::{collections::HashMap, time::Duration};

use policy::{
    archive::{ItemPlan, ItemSpec, ItemText, Placement, Update},
    river::events::may_enter_feeds,
    site::Site,
};
use protocol::{Host, Timestamp, size::Size};

use super::versions::{hosts, spaced};
use crate::{
    db::{
        Result, Tx,
        sql::{Sql, sql},
    },
    entities::{Item, Page, concern, mention},
    operations::history::Activity,
    river::items::{TIE_BITS, draft},
};

/// The items of one visit's pages.
pub(super) struct ItemWrites {
    stored: HashMap<i64, Item>,
    /// The unsaved items that keep their positions.
    unmoved: Vec<Item>,
    /// The unsaved items that must first be positioned at their own times.
    moving: Vec<Item>,
    positions: HashMap<i64, (i64, Timestamp)>,
    mentions: Vec<mention::Model>,
    concerns: Vec<concern::Model>,
    activity: Activity,
    settle: Duration,
    now: Timestamp,
}

impl ItemWrites {
    pub async fn load(
        tx: &Tx,
        updates: impl Iterator<Item = &Update>,
        settle: Duration,
        now: Timestamp,
    ) -> Result<Self> {
        let ids = updates.filter_map(|update| match &update.decision.item {
            ItemPlan::Keep(id) => Some(*id),
            ItemPlan::Write(spec) => spec.item,
        });
        let query = sql!("SELECT * FROM items WHERE id IN").then(Sql::list(ids));
        let stored: Vec<Item> = query.rows(&tx.db).await?;
        Ok(Self {
            positions: stored.iter().map(|item| (item.id, (item.position, item.at))).collect(),
            stored: stored.into_iter().map(|item| (item.id, item)).collect(),
            unmoved: Vec::new(),
            moving: Vec::new(),
            mentions: Vec::new(),
            concerns: Vec::new(),
            activity: Activity::default(),
            settle,
            now,
        })
    }

    pub async fn write(
        &mut self,
        tx: &mut Tx,
        site: &mut Site,
        page: &mut Page,
        update: &Update,
    ) -> Result<()> {
        if let Some((id, changes)) = &update.former_changes {
            let keep = "UPDATE items SET changes = ? WHERE id = ? AND changes IS NULL AND words_added IS NOT NULL";
            let rewritten =
                matches!(&update.decision.item, ItemPlan::Write(spec) if spec.item == Some(*id));
            if !rewritten {
                sql!(keep, serde_json::to_string(changes)?, *id).run(&tx.db).await?;
            }
        }
        let (ItemPlan::Write(spec), Some(text)) = (&update.decision.item, &update.text) else {
            return Ok(());
        };
        let now = self.now;
        let is_news = spec.placement == Placement::Top;
        let mut item = match spec.item.and_then(|id| self.stored.get(&id)) {
            Some(stored) => stored.clone(),
            None => self.add(tx, site, page, update).await?,
        };
        page.item_id = Some(item.id);
        let was_in_feeds = item.in_feeds;
        self.note_whom_it_concerns(tx, site, &mut item, update, spec, text).await?;
        item.title.clone_from(&update.title);
        fill(&mut item, spec, text)?;
        item.feedable |= is_news;
        let is_ready =
            was_in_feeds || may_enter_feeds(&item.opening, is_news, item.at, self.settle, now);
        item.in_feeds = item.feedable && is_ready;
        item.settle_at = (item.feedable && !is_ready).then_some(now + self.settle);

        if is_news || spec.placement == Placement::Refreshed && item.seq.is_some() {
            item.seq = Some(tx.take_seq(1).await?);
        } else if item.seq.is_some() {
            tx.note_rewritten_item().await?;
        }
        // A wiki's first fetch causes one hub notification, when its last page is stored, and not
        // one for each item.
        if item.in_feeds && (is_news || was_in_feeds) {
            tx.feed_changed(site, now).await?;
        } else if is_news {
            site.facts.wiki.river_seq = tx.take_seq(1).await?;
        }
        if is_news {
            let since = item.at.max(site.health.answered_at.unwrap_or(now));
            site.facts.edited(since);
            self.activity += Activity {
                edits: 1,
                delay_ms: now.since(since).as_millis() as i64,
                ..Activity::default()
            };
            if spec.item.is_some() {
                tx.put_on_top(&mut item, now).await?;
            }
            // The item is saved at once, so that the next new item is positioned above it.
            return self.save(tx, vec![item]).await;
        }
        let is_there = item.position >> TIE_BITS == item.at.0;
        match spec.placement {
            Placement::OwnTime if !is_there => self.moving.push(item),
            _ => self.unmoved.push(item),
        }
        Ok(())
    }

    /// Stores a new item at the top of the river, with no text yet.
    async fn add(&mut self, tx: &Tx, site: &Site, page: &Page, update: &Update) -> Result<Item> {
        let mut item = draft(tx.take("items", 1).await?, site, page, self.now);
        item.guid = tx.unused_guid(site, page, update.date).await?;
        tx.put_on_top(&mut item, self.now).await?;
        tx.put([item.clone()]).await?;
        self.stored.insert(item.id, item.clone());
        Ok(item)
    }

    /// Records the wikis that the item mentions or concerns. A reference or a link is news to its
    /// target once, and not at every later edit of the page.
    async fn note_whom_it_concerns(
        &mut self,
        tx: &Tx,
        site: &Site,
        item: &mut Item,
        update: &Update,
        spec: &ItemSpec,
        text: &ItemText,
    ) -> Result<()> {
        let item_id = item.id;
        let mut mentioned: Vec<Host> = hosts(&item.mentioned);
        if !mentioned.is_empty() {
            sql!("DELETE FROM mentions WHERE item_id = ?", item_id).run(&tx.db).await?;
        }
        mentioned.retain(|host| update.referenced.contains(host));
        mentioned.extend(text.new_references.iter().chain(&spec.forked_from).cloned());
        mentioned.retain(|host| *host != site.host);
        mentioned.sort();
        mentioned.dedup();
        item.mentioned = spaced(&mentioned);
        self.mentions.extend(
            mentioned.iter().map(|host| mention::Model { item_id, host: host.to_string() }),
        );

        if update.decision.starts_afresh {
            sql!("DELETE FROM concerns WHERE item_id = ?", item_id).run(&tx.db).await?;
        }
        let sources = update.version.as_ref().map_or(&[][..], |new| &new.derived.lineage.sources);
        self.concerns.extend(tx.concerns_of(item_id, text, &site.host, sources).await?);
        Ok(())
    }

    async fn save(&mut self, tx: &Tx, items: Vec<Item>) -> Result<()> {
        self.positions.extend(items.iter().map(|item| (item.id, (item.position, item.at))));
        let pairs: Vec<(Item, Item)> = items
            .into_iter()
            .filter_map(|item| Some((self.stored.remove(&item.id)?, item)))
            .collect();
        tx.save_changes(pairs).await
    }

    /// Saves the remaining items. Returns what was announced, and the position and the time of
    /// every item by its id.
    pub async fn finish(
        mut self,
        tx: &mut Tx,
        site: &mut Site,
    ) -> Result<(Activity, HashMap<i64, (i64, Timestamp)>)> {
        let mut items = std::mem::take(&mut self.moving);
        if !items.is_empty() {
            tx.position_at_own_times(&mut items).await?;
        }
        items.append(&mut self.unmoved);
        if !items.is_empty() {
            site.facts.wiki.river_seq = tx.take_seq(1).await?;
        }
        self.save(tx, items).await?;
        tx.put(self.mentions).await?;
        tx.put(self.concerns).await?;
        Ok((self.activity, self.positions))
    }
}

fn fill(item: &mut Item, spec: &ItemSpec, text: &ItemText) -> Result<()> {
    item.kind = spec.kind;
    item.forked_from.clone_from(&spec.forked_from);
    item.at = spec.at;
    item.first_action = Some(spec.first_action as i32);
    item.last_action_at = spec.last_action_at;
    item.opening.clone_from(&text.opening);
    item.excerpt.clone_from(&text.excerpt);
    item.picture.clone_from(&text.picture);
    item.untouched = text.untouched;
    let size = Size::of(&text.changes);
    item.words_added = size.map(|size| size.added);
    item.words_removed = size.map(|size| size.removed);
    let is_stored = size.is_some() && !text.are_changes_derived;
    item.changes = is_stored.then(|| serde_json::to_string(&text.changes)).transpose()?;
    Ok(())
}
