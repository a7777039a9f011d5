//! Changing sites.

use policy::site::Site;
use protocol::{Host, SiteKind, SiteState, Timestamp};
use sea_orm::ConnectionTrait;

use crate::{
    db::{
        Result, Store, Tx,
        sql::{BATCH, Sql, sql},
    },
    entities::{StateChange, item::SITE_WITHHELD, site, site_event},
};

pub(crate) async fn sites_named(db: &impl ConnectionTrait, hosts: &[Host]) -> Result<Vec<Site>> {
    let mut sites = Vec::new();
    for batch in hosts.chunks(BATCH) {
        let query = sql!("SELECT * FROM sites WHERE host IN").then(Sql::list(batch.to_vec()));
        sites.extend(query.sites(db).await?);
    }
    Ok(sites)
}

impl Store {
    /// Returns the site or candidate with this host.
    pub async fn site(&self, host: &Host) -> Result<Option<Site>> {
        Ok(sql!("SELECT * FROM sites WHERE host = ?", host.clone())
            .sites(&self.reader)
            .await?
            .pop())
    }

    /// Applies `edit` to each of these sites that exists, and returns how many did.
    pub async fn edit_sites(
        &self,
        hosts: &[Host],
        now: Timestamp,
        edit: impl FnMut(&mut Site),
    ) -> Result<usize> {
        let mut tx = self.write().await?;
        let sites = tx.sites_named(hosts).await?;
        let count = sites.len();
        tx.edit_sites(sites, now, edit).await?;
        tx.commit().await.map(|()| count)
    }

    pub async fn state_changes(&self, site_id: i64) -> Result<Vec<StateChange>> {
        sql!("SELECT * FROM state_changes WHERE site_id = ? ORDER BY since", site_id)
            .rows(&self.reader)
            .await
    }
}

impl Tx {
    pub async fn sites_named(&self, hosts: &[Host]) -> Result<Vec<Site>> {
        sites_named(&self.db, hosts).await
    }

    pub async fn edit_sites(
        &mut self,
        sites: Vec<Site>,
        now: Timestamp,
        mut edit: impl FnMut(&mut Site),
    ) -> Result<()> {
        let edited = sites.iter().map(|before| {
            let mut site = before.clone();
            edit(&mut site);
            (before, site)
        });
        let edited = edited.collect();
        self.save_sites(edited, now).await
    }

    /// Stores what changed in a site, with all that follows from the change.
    pub async fn save_site(&mut self, before: &Site, site: Site, now: Timestamp) -> Result<()> {
        self.save_sites(vec![(before, site)], now).await
    }

    /// Saves many sites as [`Tx::save_site`] does, with one statement for those that change the
    /// same columns.
    pub async fn save_sites(&mut self, sites: Vec<(&Site, Site)>, now: Timestamp) -> Result<()> {
        let mut rows = Vec::new();
        for (before, mut site) in sites {
            self.follow_up(before, &mut site, now).await?;
            rows.push((site::Model::from(before), site::Model::from(&site)));
        }
        self.save_changes(rows).await
    }

    async fn follow_up(&mut self, before: &Site, site: &mut Site, now: Timestamp) -> Result<()> {
        if site.note_state(before.health.state, now) {
            self.put([StateChange { site_id: site.id, since: now.0, state: site.health.state }])
                .await?;
        }
        if let Some((what, detail)) = site.site_event(before) {
            let what = what.to_string();
            self.put([site_event::Model { site_id: site.id, at: now.0, what, detail }]).await?;
        }
        if site.health.state.is_withheld() != before.health.state.is_withheld() {
            let items = sql!("site_id = ?", site.id);
            let hide = site.health.state.is_withheld();
            self.set_hidden(site, items, SITE_WITHHELD, hide, now).await?;
            self.withhold_with_canonical(site, now).await?;
            self.outdate_rosters(site, None).await?;
        }
        let has_turned_private =
            site.health.state == SiteState::Private && !before.health.state.is_withheld();
        if has_turned_private && site.kind == SiteKind::Wiki {
            self.withhold_wiki(site, now).await?;
        }
        if site.scheme != before.scheme && before.facts.wiki.pages > 0 {
            self.feed_changed(site, now).await?;
        }
        let listing = |site: &Site| {
            (
                site.candidate,
                site.schedule.active,
                site.scheme,
                site.health.state.is_withheld(),
                site.canonical().cloned(),
            )
        };
        if listing(site) != listing(before) && !site.candidate {
            self.lists_changed().await?;
        }
        if site.kind == SiteKind::Wiki
            && site.health.state == SiteState::Up
            && before.health.state != SiteState::Up
        {
            self.note_peer_group(site).await?;
        }
        let leads_to =
            |site: &Site| site.canonical().filter(|_| !site.health.state.is_withheld()).cloned();
        if leads_to(site) != leads_to(before) {
            self.take("aliases", 1).await?;
        }
        if site.facts.wiki.river_seq != before.facts.wiki.river_seq {
            let aliases = "UPDATE sites SET river_seq = ? WHERE alias_of = ?";
            sql!(aliases, site.facts.wiki.river_seq, site.host.clone()).run(&self.db).await?;
        }
        Ok(())
    }
}
