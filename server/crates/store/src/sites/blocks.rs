//! The block list.

use std::collections::HashMap;

use const_format::formatcp;
use policy::{rules::visibility::shows_content, site::Site};
use protocol::{Host, HostPattern, SiteState, Timestamp};
use sea_orm::{ConnectionTrait, EntityTrait};

use crate::{
    db::{
        Result, Store, Tx,
        hints::JOIN_IN_ORDER,
        sql::{BATCH, Sql, sql},
        words::WITHHELD,
    },
    entities::block,
};

async fn patterns(db: &impl ConnectionTrait) -> Result<Vec<HostPattern>> {
    let stored: Vec<String> =
        sql!("SELECT pattern FROM blocks ORDER BY pattern").column(db).await?;
    Ok(stored.iter().filter_map(|pattern| pattern.parse().ok()).collect())
}

impl Store {
    pub async fn blocks(&self) -> Result<Vec<HostPattern>> {
        patterns(&self.reader).await
    }

    pub async fn is_blocked(&self, host: &Host) -> Result<bool> {
        Ok(self.blocks().await?.iter().any(|block| block.matches(host)))
    }

    /// Returns those of `hosts` that are private or blocked, whether they are sites, candidates or
    /// unknown.
    pub async fn withheld_among(&self, hosts: &[Host]) -> Result<HashMap<Host, SiteState>> {
        let mut withheld = HashMap::new();
        for batch in hosts.chunks(BATCH) {
            let query = formatcp!(
                "SELECT named.host, CASE WHEN named.state IN {WITHHELD} THEN named.state ELSE canonical.state END
                 FROM sites AS named {JOIN_IN_ORDER} sites AS canonical
                 WHERE canonical.host = coalesce(named.alias_of, named.host) AND named.host IN"
            );
            let states: Vec<(Host, SiteState)> =
                sql!(query).then(Sql::list(batch.to_vec())).tuples(&self.reader).await?;
            withheld.extend(states.into_iter().filter(|(_, state)| !shows_content(*state)));
        }
        let blocks = self.blocks().await?;
        let blocked = hosts.iter().filter(|host| blocks.iter().any(|block| block.matches(host)));
        withheld.extend(blocked.map(|host| (host.clone(), SiteState::Blocked)));
        Ok(withheld)
    }

    /// Replaces the blocks that came from the settings file with `wanted`. The operator's other
    /// blocks stay.
    pub async fn apply_block_settings(&self, wanted: &[HostPattern], now: Timestamp) -> Result<()> {
        let mut tx = self.write().await?;
        for stored in block::Entity::find()
            .all(&tx.db)
            .await?
            .into_iter()
            .filter(|stored| stored.from_settings)
        {
            if let Some(dropped) =
                stored.pattern.parse().ok().filter(|pattern| !wanted.contains(pattern))
            {
                tx.unblock(&dropped, now).await?;
            }
        }
        for pattern in wanted {
            tx.block(pattern, true, now).await?;
        }
        tx.commit().await
    }
}

impl Tx {
    pub async fn blocks(&self) -> Result<Vec<HostPattern>> {
        patterns(&self.db).await
    }

    /// Blocks a pattern, and returns whether it is new.
    pub async fn block(
        &mut self,
        pattern: &HostPattern,
        from_settings: bool,
        now: Timestamp,
    ) -> Result<bool> {
        let insert = sql!(
            "INSERT INTO blocks VALUES (?, ?) ON CONFLICT DO NOTHING",
            pattern.to_string(),
            from_settings
        );
        let is_new = insert.run(&self.db).await? > 0;
        if is_new {
            self.enforce_blocks(pattern, now).await?;
        }
        Ok(is_new)
    }

    pub async fn unblock(&mut self, pattern: &HostPattern, now: Timestamp) -> Result<()> {
        sql!("DELETE FROM blocks WHERE pattern = ?", pattern.to_string()).run(&self.db).await?;
        self.enforce_blocks(pattern, now).await
    }

    async fn enforce_blocks(&mut self, changed: &HostPattern, now: Timestamp) -> Result<()> {
        let blocks = self.blocks().await?;
        let alike = sql!(
            r"SELECT * FROM sites WHERE host LIKE ? ESCAPE '\'",
            crate::db::sql::containing(changed.host().name())
        );
        let sites: Vec<Site> = alike.sites(&self.db).await?;
        self.lists_changed().await?;
        self.edit_sites(sites, now, |site| {
            let is_blocked = blocks.iter().any(|block| block.matches(&site.host));
            if is_blocked != (site.health.state == SiteState::Blocked) {
                site.health.state =
                    if is_blocked { SiteState::Blocked } else { site.health.prior_state };
                site.schedule.reasons =
                    if is_blocked { "blocked by the operator" } else { "just unblocked" }.into();
                site.check_at(now);
            }
        })
        .await
    }
}
