//! What fediverse instances report about themselves, and the totals over all of them.

use const_format::formatcp;
use policy::{
    settings::{HOUR, MINUTE},
    site::Site,
};
use protocol::{Host, Timestamp, nodeinfo::NodeInfo};
use sea_orm::FromQueryResult;

use crate::{
    db::{
        Result, Store, Tx,
        hints::{NOT_CANDIDATE_INDEXED, STATE_UNINDEXED},
        sql::sql,
        words::{INSTANCE, MAY_BE_ASKED, UP, WITHHELD},
    },
    entities::{Figures, Population},
};

/// Counts instances and their users. An instance that is down adds zero instead of being left out,
/// so that its software is still listed. Aliases and doubted user counts are left out.
const COUNTED: &str = formatcp!("count(CASE WHEN state = {UP} THEN 1 END) AS instances,
    CAST(coalesce(sum(CASE WHEN state = {UP} AND doubt IS NULL THEN users END), 0) AS BIGINT) AS users
    FROM sites WHERE {NOT_CANDIDATE_INDEXED} AND kind = {INSTANCE} AND state NOT IN {WITHHELD} AND alias_of IS NULL AND software IS NOT NULL");

#[derive(Clone, Debug, PartialEq, FromQueryResult)]
pub struct SoftwareCount {
    pub name: String,
    pub instances: i64,
    pub users: i64,
}

impl Figures {
    fn of(site: &Site, at: Timestamp) -> Self {
        Self {
            site_id: site.id,
            at: at.0,
            software: site.facts.instance.software.clone(),
            version: site.facts.instance.version.clone(),
            title: site.facts.instance.title.clone(),
            open_registrations: site.facts.instance.open_registrations,
            users: site.facts.instance.users,
            active_users: site.facts.instance.active_users,
            posts: site.facts.instance.posts,
        }
    }
}

impl Tx {
    /// Stores the NodeInfo found at `document_url`. Returns whether anything changed.
    pub async fn apply_nodeinfo(
        &self,
        site: &mut Site,
        info: &NodeInfo,
        document_url: &str,
        now: Timestamp,
    ) -> Result<bool> {
        let before = Figures::of(site, now);
        (site.facts.instance.software, site.facts.instance.version, site.facts.instance.title) =
            (Some(info.software.clone()), info.version.clone(), info.title.clone());
        (site.facts.instance.users, site.facts.instance.active_users, site.facts.instance.posts) =
            (info.users, info.active_users, info.posts);
        (site.facts.instance.open_registrations, site.facts.instance.doubt) =
            (info.open_registrations, info.implausibility().map(str::to_owned));
        site.facts.instance.document_url = Some(document_url.into());

        // When several hosts point to one document, the canonical one is the document's own host,
        // or else the first that was found.
        let others = formatcp!(
            "SELECT id, host FROM sites WHERE document_url = ? AND id <> ? AND {STATE_UNINDEXED} = {UP}"
        );
        let mut sharers: Vec<(i64, Host)> =
            sql!(others, document_url, site.id).tuples(&self.db).await?;
        let is_shared = !sharers.is_empty();
        sharers.push((site.id, site.host.clone()));
        let document_host = Host::parse(document_url).ok();
        let owner = sharers
            .into_iter()
            .min_by_key(|(id, host)| (Some(host) != document_host.as_ref(), *id))
            .map(|(_, host)| host);
        site.facts.alias_of = owner.clone().filter(|owner| *owner != site.host);
        if is_shared {
            let update =
                "UPDATE sites SET alias_of = nullif(?, host) WHERE document_url = ? AND id <> ?";
            sql!(update, owner, document_url, site.id).run(&self.db).await?;
        }

        let changed = Figures::of(site, now) != before;
        if changed {
            site.facts.changed_at = Some(now);
            self.put([Figures::of(site, now)]).await?;
        }
        Ok(changed)
    }
}

impl Store {
    /// Returns the history of an instance's figures, the newest first.
    pub async fn figures(&self, site_id: i64) -> Result<Vec<Figures>> {
        sql!("SELECT * FROM figures WHERE site_id = ? ORDER BY at DESC LIMIT 1000", site_id)
            .rows(&self.reader)
            .await
    }

    /// Counts the instances that are up, by software, or by version within one `software`. The
    /// largest count comes first.
    pub async fn software_counts(&self, software: Option<&str>) -> Result<Vec<SoftwareCount>> {
        let name = if software.is_some() { "coalesce(version, '')" } else { "software" };
        sql!(format!("SELECT {name} AS name, {COUNTED}"))
            .then_some(software.map(|software| sql!("AND software = ?", software)))
            .then(sql!("GROUP BY 1 ORDER BY instances DESC, name"))
            .rows(&self.reader)
            .await
    }

    pub async fn record_populations(&self, now: Timestamp) -> Result<()> {
        let tx = self.write().await?;
        let has_hour = sql!("SELECT count(*) FROM populations WHERE at = ?", now.floor(HOUR))
            .number(&tx.db)
            .await?
            > 0;
        // The hour's first count stands for the hour once the minutes have been swept. The very
        // first hour gets no such row, or its chart would begin before the first count.
        let earlier = sql!("SELECT max(at) FROM populations WHERE at < ?", now.floor(HOUR));
        let hour = (!has_hour && earlier.number(&tx.db).await? > 0).then(|| now.floor(HOUR));
        for at in [Some(now.floor(MINUTE)), hour].into_iter().flatten() {
            sql!("DELETE FROM populations WHERE at = ?", at).run(&tx.db).await?;
            let count = format!(
                "INSERT INTO populations SELECT CAST(? AS BIGINT), software, coalesce(version, ''), {COUNTED} GROUP BY 2, 3"
            );
            sql!(count, at).run(&tx.db).await?;
        }
        tx.commit().await
    }

    /// Returns the counts recorded since `since`, by software, or by version within one `software`.
    pub async fn populations(
        &self,
        software: Option<&str>,
        since: Timestamp,
    ) -> Result<Vec<Population>> {
        let version = if software.is_some() { "version" } else { "CAST('' AS TEXT)" };
        let sums =
            "CAST(sum(instances) AS BIGINT) AS instances, CAST(sum(users) AS BIGINT) AS users";
        sql!(
            format!(
                "SELECT at, software, {version} AS version, {sums} FROM populations WHERE at >= ?"
            ),
            since
        )
        .then_some(software.map(|software| sql!("AND software = ?", software)))
        .then(sql!("GROUP BY 1, 2, 3 ORDER BY 1"))
        .rows(&self.reader)
        .await
    }

    /// Claims an instance whose list of peers has not been fetched since `cutoff`. The one that has
    /// waited longest goes first, and then the biggest.
    pub async fn claim_peers_list(
        &self,
        cutoff: Timestamp,
        now: Timestamp,
    ) -> Result<Option<Site>> {
        let next = formatcp!("SELECT * FROM sites WHERE {NOT_CANDIDATE_INDEXED} AND kind = {INSTANCE} AND state = {UP} AND alias_of IS NULL AND failures = 0
                    AND software <> 'wordpress' AND {MAY_BE_ASKED} AND coalesce(peers_fetched_at, 0) < ? ORDER BY coalesce(peers_fetched_at, 0), coalesce(users, 0) DESC LIMIT 1");
        let Some(site) = sql!(next, now, cutoff).sites(&self.reader).await?.pop() else {
            return Ok(None);
        };
        self.change(sql!("UPDATE sites SET peers_fetched_at = ? WHERE id = ?", now, site.id))
            .await?;
        Ok(Some(site))
    }
}
