//! Noting which wikis are in a live river that is open.

use const_format::formatcp;
use policy::{
    health::NO_PAGES,
    schedule::{Schedule, watching},
};
use protocol::{Host, Timestamp};

use crate::db::{
    Result, Store,
    hints::{KIND_UNINDEXED, STATE_UNINDEXED},
    sql::{BATCH, Sql, sql},
    words::{UP, WIKI},
};

impl Store {
    /// Watches those of these wikis that sleep, as far as the caps allow.
    pub async fn watch(&self, hosts: &[Host], schedule: &Schedule, now: Timestamp) -> Result<()> {
        let mut sleeping: Vec<(i64, String, Option<Timestamp>)> = Vec::new();
        for batch in hosts.chunks(BATCH) {
            let query = formatcp!(
                "SELECT id, domain, changed_at FROM sites WHERE {KIND_UNINDEXED} = {WIKI} AND NOT active AND alias_of IS NULL AND pinned_ms IS NULL
                 AND ({STATE_UNINDEXED} = {UP} OR candidate AND check_error = ?) AND host IN"
            );
            let query = sql!(query, NO_PAGES).then(Sql::list(batch.to_vec()));
            sleeping.extend(query.packed("id, domain, changed_at", &self.reader).await?);
        }
        if sleeping.is_empty() {
            return Ok(());
        }
        sleeping.sort_by_key(|(id, _, changed_at)| (std::cmp::Reverse(*changed_at), *id));
        let wanted = Vec::from_iter(sleeping.into_iter().map(|(id, domain, _)| (id, domain)));
        let slowed = self.slowed_farms().await?;
        let mut tx = self.write().await?;
        let watched = sql!("SELECT id, domain FROM sites WHERE watched_until > ?", now);
        let watched = watched.packed("id, domain", &tx.db).await?.into_iter().collect();
        // Many rivers may have one wiki, and the first of them to come has renewed it.
        let fresh = now + watching::lease(&schedule.wikis) - watching::renewal(&schedule.wikis) / 2;
        let chosen =
            sql!("SELECT * FROM sites WHERE coalesce(watched_until, 0) < ? AND id IN", fresh)
                .then(Sql::list(watching::choose(&wanted, &watched)));
        let chosen = chosen.sites(&tx.db).await?;
        tx.edit_sites(chosen, now, |site| {
            site.watch(slowed.get(&site.domain).copied(), schedule, now)
        })
        .await?;
        tx.commit().await
    }
}
