//! Peer groups and their rolls.

use std::collections::HashMap;

use const_format::formatcp;
use policy::{rules::admission::Source, site::Site};
use protocol::{Host, Timestamp, listings::Peer};
use sea_orm::{ConnectionTrait, EntityTrait};

use super::adding::NewSite;
use crate::{
    db::{
        Result, Store, Tx,
        hints::NOT_CANDIDATE_UNINDEXED,
        sql::sql,
        words::{UP, WIKI},
    },
    entities::{PeerGroup, peer_group},
};

impl PeerGroup {
    pub fn roll_with(&self, host: &Host) -> Result<Option<Vec<Peer>>> {
        let rolls: Vec<Vec<Peer>> = serde_json::from_str(&self.rolls)?;
        Ok(rolls.into_iter().find(|roll| roll.iter().any(|peer| peer.host == *host)))
    }
}

async fn has_answered_since_roll_crash(db: &impl ConnectionTrait, domain: &str) -> Result<bool> {
    let crashed = "SELECT count(*) FROM peer_groups WHERE domain = ? AND fell_at >= (SELECT max(answered_at) FROM sites WHERE domain = ?)";
    Ok(sql!(crashed, domain, domain).number(db).await? == 0)
}

impl Store {
    /// Returns the roll that this wiki is on, if one is known.
    pub async fn peers(&self, host: &Host) -> Result<Option<Vec<Peer>>> {
        let peer_group =
            peer_group::Entity::find_by_id(host.peer_group()).one(&self.reader).await?;
        Ok(peer_group.map(|peer_group| peer_group.roll_with(host)).transpose()?.flatten())
    }

    /// Returns how many consecutive requests for a roll the domain's server has broken off.
    pub async fn roll_crashes(&self, domain: &str) -> Result<i64> {
        sql!("SELECT sum(falls) FROM peer_groups WHERE domain = ?", domain)
            .number(&self.reader)
            .await
    }

    /// Returns whether one of the domain's wikis has answered a check since its server last broke
    /// off a request for a roll.
    pub async fn has_answered_since_roll_crash(&self, domain: &str) -> Result<bool> {
        has_answered_since_roll_crash(&self.reader, domain).await
    }

    /// Counts a request for a roll that the server broke off. It is not counted if no wiki has
    /// answered since the last one, because then the server is just still down.
    pub async fn note_roll_crash(&self, asked: &Site, now: Timestamp) -> Result<()> {
        let tx = self.write().await?;
        if !has_answered_since_roll_crash(&tx.db, &asked.domain).await? {
            return Ok(());
        }
        tx.note_peer_group(asked).await?;
        sql!(
            "UPDATE peer_groups SET falls = falls + 1, fell_at = ? WHERE name = ?",
            now,
            &asked.peer_group
        )
        .run(&tx.db)
        .await?;
        tx.commit().await
    }

    pub async fn forget_roll_crashes(&self, domain: &str) -> Result<()> {
        self.change(sql!(
            "UPDATE peer_groups SET falls = 0, fell_at = NULL WHERE domain = ?",
            domain
        ))
        .await
        .map(drop)
    }

    pub async fn count_peer_groups(&self) -> Result<i64> {
        sql!("SELECT count(*) FROM peer_groups").number(&self.reader).await
    }

    /// Gives the peer group that has waited longest its turn, and returns its members that are up.
    /// The list starts with a different member each time, because some may lack the plugin that
    /// serves the roll. It is empty if the farm has asked us to wait.
    pub async fn next_peer_group(&self, now: Timestamp) -> Result<Vec<Site>> {
        let tx = self.write().await?;
        let update = "UPDATE peer_groups SET asked_at = ?, turn = turn + 1 WHERE name = (SELECT name FROM peer_groups ORDER BY asked_at, name LIMIT 1) RETURNING *";
        let peer_group: Option<PeerGroup> = sql!(update, now).row(&tx.db).await?;
        tx.commit().await?;
        let Some(peer_group) = peer_group else { return Ok(Vec::new()) };
        let members = formatcp!("SELECT * FROM sites WHERE domain = ? AND peer_group = ? AND {NOT_CANDIDATE_UNINDEXED} AND kind = {WIKI} AND state = {UP} AND alias_of IS NULL
                       AND domain NOT IN (SELECT domain FROM holds WHERE NOT background AND expires_at > ?) ORDER BY id LIMIT 1000");
        let mut members: Vec<Site> =
            sql!(members, peer_group.domain, peer_group.name, now).sites(&self.reader).await?;
        let first = (peer_group.turn as usize - 1) % members.len().max(1);
        members.rotate_left(first);
        Ok(members)
    }

    /// Stores the roll that `asked` gave. Unseen peers become candidates, and those whose page count
    /// changed fall due. Returns how many were added.
    pub async fn save_roll(
        &self,
        asked: &Site,
        mut roll: Vec<Peer>,
        now: Timestamp,
    ) -> Result<usize> {
        if roll.iter().all(|peer| peer.host != asked.host) {
            roll.push(Peer { host: asked.host.clone(), pages: asked.facts.wiki.pages });
        }
        let mut tx = self.write().await?;
        tx.note_peer_group(asked).await?;
        let Some(mut peer_group) =
            peer_group::Entity::find_by_id(&asked.peer_group).one(&tx.db).await?
        else {
            return Ok(0);
        };
        let mut rolls: Vec<Vec<Peer>> = serde_json::from_str(&peer_group.rolls)?;
        let former = peer_group.roll_with(&asked.host)?.unwrap_or_default();
        let counted_before =
            |peer: &Peer| former.iter().find(|was| was.host == peer.host).map(|was| was.pages);
        let recounted: HashMap<Host, bool> = roll
            .iter()
            .filter(|peer| counted_before(peer).unwrap_or(0) != peer.pages)
            .map(|peer| (peer.host.clone(), counted_before(peer).is_some()))
            .collect();
        let mut due = tx.sites_named(&recounted.keys().cloned().collect::<Vec<_>>()).await?;
        due.retain(|site| site.candidate || recounted[&site.host]);
        tx.edit_sites(due, now, |site| site.check_at(now)).await?;

        let unseen = roll.iter().map(|peer| NewSite {
            active: true,
            scheme: asked.scheme,
            ..NewSite::wiki(peer.host.clone(), Source::roll_of(&asked.host, peer)).via(&asked.host)
        });
        let added = tx.add_sites(unseen.collect(), now).await?.added.len();
        let listed = |peer: &Peer| (peer.host.clone(), peer.pages > 0);
        if !former.iter().map(listed).eq(roll.iter().map(listed)) {
            tx.lists_changed().await?;
            let hosts = roll.iter().chain(&former).map(|peer| peer.host.clone());
            tx.peers_changed(&Vec::from_iter(hosts), now).await?;
        }
        rolls.retain(|other| {
            other.iter().all(|peer| roll.iter().all(|fresh| fresh.host != peer.host))
        });
        rolls.push(roll);
        peer_group.rolls = serde_json::to_string(&rolls)?;
        tx.put([peer_group]).await?;
        tx.commit().await.map(|()| added)
    }
}

impl Tx {
    pub(crate) async fn note_peer_group(&self, site: &Site) -> Result<()> {
        sql!(
            "INSERT INTO peer_groups VALUES (?, ?, 0, 0, '[]', 0, NULL) ON CONFLICT DO NOTHING",
            &site.peer_group,
            &site.domain
        )
        .run(&self.db)
        .await
        .map(drop)
    }
}
