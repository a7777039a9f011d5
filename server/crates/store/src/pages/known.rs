//! Gathering what is known of a page, so that policy can compare a fetched page with it.

use std::collections::HashMap;

use policy::archive::{EarlierPage, Known, KnownItem, StoredPage};
use protocol::{Timestamp, source};

use crate::{
    db::{
        Result, Store,
        sql::{Sql, sql},
    },
    entities::{
        Page, Version,
        item::{ACTIONS_LOST, BY_OPERATOR, UNDONE},
    },
    river::items::TIE_BITS,
};

impl Store {
    /// Returns what is known of each page, by its id. The stored page itself may be large, so it is
    /// left for [`Version::stored_page`].
    pub async fn known(&self, pages: &[&Page]) -> Result<HashMap<i64, Known>> {
        let mut all: HashMap<i64, Known> = HashMap::new();
        for page in pages {
            let known = all.entry(page.id).or_default();
            known.latest = page.item_id;
            known.is_withheld = page.gone;
            known.date = page.stored_date.as_deref().and_then(Timestamp::parse);
        }
        let Some(site_id) = pages.first().map(|page| page.site_id) else { return Ok(all) };

        let columns = "page_id, site_id, hidden, position, id, kind, forked_from, at, found_at, first_action, last_action_at";
        let items =
            sql!(format!("SELECT {columns} FROM items WHERE hidden & {UNDONE} = 0 AND page_id IN"));
        let items =
            items.then(Sql::list(all.keys().copied())).packed(columns, &self.reader).await?;
        for (
            page_id,
            owner,
            hidden,
            position,
            id,
            kind,
            source,
            at,
            found_at,
            first_action,
            last_action_at,
        ) in items
        {
            let (owner, hidden, position, source): (i64, i32, i64, Option<String>) =
                (owner, hidden, position, source);
            all.entry(page_id).or_default().items.push(KnownItem {
                id,
                kind,
                forked_from: source.and_then(|host| host.parse().ok()),
                at,
                found_at,
                positioned_at: Timestamp(position >> TIE_BITS),
                first_action,
                last_action_at,
                is_lost: hidden & ACTIONS_LOST != 0,
                is_hidden: hidden & BY_OPERATOR != 0,
                is_of_an_alias: owner != site_id,
            });
        }

        let stored =
            Vec::from_iter(pages.iter().filter_map(|page| page.version_id.map(|_| page.id)));
        if !stored.is_empty() {
            let earlier = sql!(
                "SELECT page_id, id, trace FROM versions WHERE replaced_at IS NOT NULL AND page_id IN"
            );
            let earlier = earlier.then(Sql::list(stored)).then(sql!("ORDER BY id"));
            for (page_id, id, bytes) in earlier.tuples::<(i64, i64, Vec<u8>)>(&self.reader).await? {
                let trace = bytes.as_chunks().0.iter().copied().map(i64::from_le_bytes).collect();
                all.entry(page_id).or_default().earlier.push(EarlierPage { id, trace });
            }
        }
        Ok(all)
    }
}

impl Version {
    pub fn stored_page(&self) -> Result<StoredPage> {
        let source = self.source()?;
        let base = self.base.as_deref().map(source::unpack_story).transpose();
        Ok(StoredPage {
            page: source.page().map_err(std::io::Error::other)?,
            source,
            completeness: self.completeness,
            size: self.size.unsigned_abs(),
            base: base?,
        })
    }
}
