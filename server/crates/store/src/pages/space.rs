//! How much of the archive is used, and what it had no room for.

use std::collections::HashMap;

use policy::{archive::room::Room, settings::Archive};
use protocol::{Completeness, Timestamp};

use super::versions::ARCHIVE_BYTES;
use crate::db::{
    Result, Store,
    hints::{JOIN_IN_ORDER, STATE_UNINDEXED},
    sql::{BATCH, Sql, sql},
    words::UP,
};

/// The condition of the index `versions_partial`, which holds the current versions that are not
/// whole. A query must repeat it to use that index.
const IS_PARTIAL: &str = "completeness <> 'whole' AND replaced_at IS NULL";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Space {
    pub bytes: u64,
    pub pages_left_out: usize,
    pub pages_lacking_pictures: usize,
}

impl Store {
    /// Returns the space that one wiki uses, or the whole archive. A wiki counts each of its
    /// pictures once, even if other wikis have it too.
    pub async fn space(&self, site_id: Option<i64>) -> Result<Space> {
        let counts =
            sql!(format!("SELECT completeness, count(*) FROM versions WHERE {IS_PARTIAL}"))
                .then_some(site_id.map(|id| sql!("AND site_id = ?", id)))
                .then(sql!("GROUP BY completeness"));
        let counts: HashMap<Completeness, i64> =
            counts.tuples(&self.reader).await?.into_iter().collect();
        let count = |completeness| counts.get(&completeness).map_or(0, |count| *count as usize);
        let bytes = sql!("SELECT").then(site_id.map_or_else(used_in_all, used_by_wiki));
        Ok(Space {
            bytes: bytes.number(&self.reader).await?.unsigned_abs(),
            pages_left_out: count(Completeness::LeftOut),
            pages_lacking_pictures: count(Completeness::LacksPictures),
        })
    }

    pub async fn room(&self, site_id: i64, limits: Archive) -> Result<Room> {
        let both = sql!("SELECT").then(used_by_wiki(site_id)).then(sql!(",")).then(used_in_all());
        let (by_wiki, in_all): (i64, i64) =
            both.tuples(&self.reader).await?.pop().unwrap_or_default();
        Ok(Room {
            limits,
            used_by_wiki: by_wiki.unsigned_abs(),
            used_in_all: in_all.unsigned_abs(),
            held_pictures: HashMap::new(),
        })
    }

    /// Returns those of these pictures that the archive holds, and whether this wiki has each.
    pub async fn held_pictures(
        &self,
        site_id: i64,
        hashes: Vec<&String>,
    ) -> Result<Vec<(String, bool)>> {
        let mut held = Vec::new();
        for batch in hashes.chunks(BATCH) {
            let query = "SELECT hash, EXISTS (SELECT 1 FROM picture_uses WHERE site_id = ? AND picture_uses.hash = pictures.hash) FROM pictures WHERE hash IN";
            let query = sql!(query, site_id).then(Sql::list(batch.iter().copied()));
            held.extend(query.tuples::<(String, bool)>(&self.reader).await?);
        }
        Ok(held)
    }

    /// Notes the limits. If they have been raised, the pages that did not fit are fetched again.
    pub async fn use_limits(&self, limits: Archive, now: Timestamp) -> Result<()> {
        let tx = self.write().await?;
        let mut is_raised = false;
        for (name, limit) in
            [("archive.per_wiki", limits.per_wiki), ("archive.total", limits.total)]
        {
            let growth =
                i64::try_from(limit.as_u64()).unwrap_or(i64::MAX) - tx.add_to(name, 0).await?;
            tx.add_to(name, growth).await?;
            is_raised |= growth > 0;
        }
        if is_raised {
            tx.fetch_lacking_assets(now).await?;
            let cut = format!(
                "id IN (SELECT page_id FROM versions WHERE {IS_PARTIAL} AND completeness IN (?, ?))"
            );
            tx.fetch_again(sql!(cut, Completeness::LeftOut, Completeness::LacksPictures), now)
                .await?;
            let sites = "UPDATE sites SET fetch_rank = 0, fetch_after = 0
                         WHERE fetch_rank IS NULL AND id IN (SELECT site_id FROM pages WHERE fetch_rank IS NOT NULL)";
            sql!(sites).run(&tx.db).await?;
        }
        tx.commit().await
    }

    /// Returns how many pages stored by an earlier release still wait to be fetched again on wikis
    /// that are up, and how many there were at first.
    pub async fn outdated_pages(&self) -> Result<(i64, i64)> {
        let waiting = format!(
            "SELECT count(*) FROM versions {JOIN_IN_ORDER} pages {JOIN_IN_ORDER} sites WHERE {IS_PARTIAL} AND completeness = ?
             AND pages.id = page_id AND pages.fetch_rank IS NOT NULL AND sites.id = pages.site_id AND {STATE_UNINDEXED} = {UP}"
        );
        let all =
            sql!("SELECT value FROM counters WHERE name = 'outdated'").number(&self.reader).await?;
        Ok((sql!(waiting, Completeness::Summary).number(&self.reader).await?, all))
    }
}

fn used_in_all() -> Sql {
    sql!("coalesce((SELECT value FROM counters WHERE name = ?), 0)", ARCHIVE_BYTES)
}

fn used_by_wiki(site_id: i64) -> Sql {
    let sums = "CAST((SELECT coalesce(sum(size), 0) FROM versions WHERE site_id = ?)
                + (SELECT coalesce(sum(size), 0) FROM (SELECT DISTINCT hash, size FROM picture_uses WHERE site_id = ?) AS own) AS BIGINT)";
    sql!(sums, site_id, site_id)
}
