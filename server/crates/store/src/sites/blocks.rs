//! The block list.

use std::collections::HashMap;

use const_format::formatcp;
use policy::{
    rules::{blocking::BlockList, visibility::shows_content},
    site::Site,
};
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
    operations::access::Preference,
};

async fn block_list(db: &impl ConnectionTrait) -> Result<BlockList> {
    let stored: Vec<String> =
        sql!("SELECT pattern FROM blocks ORDER BY pattern").column(db).await?;
    Ok(BlockList {
        blocked: stored.iter().filter_map(|pattern| pattern.parse().ok()).collect(),
        only: Preference::Community.read(db).await?.unwrap_or_default(),
    })
}

impl Store {
    pub async fn blocks(&self) -> Result<BlockList> {
        block_list(&self.reader).await
    }

    pub async fn is_blocked(&self, host: &Host) -> Result<bool> {
        Ok(self.blocks().await?.covers(host))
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
        let blocked = hosts.iter().filter(|host| blocks.covers(host));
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
    pub async fn blocks(&self) -> Result<BlockList> {
        block_list(&self.db).await
    }

    /// Blocks every host but these. An empty list lifts that.
    pub async fn keep_to(&mut self, only: &[HostPattern], now: Timestamp) -> Result<()> {
        if self.blocks().await?.only == only {
            return Ok(());
        }
        self.set_preference(Preference::Community, &only).await?;
        self.enforce_blocks("", now).await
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
            self.enforce_blocks(pattern.host().name(), now).await?;
        }
        Ok(is_new)
    }

    pub async fn unblock(&mut self, pattern: &HostPattern, now: Timestamp) -> Result<()> {
        sql!("DELETE FROM blocks WHERE pattern = ?", pattern.to_string()).run(&self.db).await?;
        self.enforce_blocks(pattern.host().name(), now).await
    }

    /// Brings the states of the sites whose hosts contain `part` in line with the block list.
    async fn enforce_blocks(&mut self, part: &str, now: Timestamp) -> Result<()> {
        let blocks = self.blocks().await?;
        let alike = sql!(
            r"SELECT * FROM sites WHERE host LIKE ? ESCAPE '\'",
            crate::db::sql::containing(part)
        );
        let sites: Vec<Site> = alike.sites(&self.db).await?;
        self.lists_changed().await?;
        self.edit_sites(sites, now, |site| {
            let is_blocked = blocks.covers(&site.host);
            if is_blocked != (site.health.state == SiteState::Blocked) {
                site.health.state =
                    if is_blocked { SiteState::Blocked } else { site.health.prior_state };
                site.schedule.reasons = match is_blocked {
                    true if blocks.leaves_out(&site.host) => {
                        "it is not among the hosts of discovery.only"
                    }
                    true => "blocked by the operator",
                    false => "just unblocked",
                }
                .into();
                site.check_at(now);
            }
        })
        .await
    }
}
