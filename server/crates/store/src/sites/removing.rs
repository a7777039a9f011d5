//! Erasing sites, with all that they wrote.

use protocol::{Host, Timestamp, feeds::paths};

use crate::{
    db::{
        Result, Store, Tx,
        sql::{Sql, sql},
    },
    operations::compact::UNCOMPACTED,
};

impl Store {
    /// Erases sites, and returns how many of them existed. Their text stays in an SQLite file until
    /// [`Store::finish_erasing`].
    pub async fn remove_sites(&self, hosts: &[Host]) -> Result<usize> {
        self.with_temporary_files(async {
            let mut tx = self.write().await?;
            let count = tx.remove_sites(hosts).await?;
            tx.commit().await.map(|()| count)
        })
        .await
    }
}

impl Tx {
    /// Erases the sites and their aliases, with their pages, items, rosters and lines in digests.
    pub async fn remove_sites(&mut self, hosts: &[Host]) -> Result<usize> {
        let sites = self.sites_named(hosts).await?;
        let mut aliases = Vec::new();
        for site in &sites {
            aliases.extend(self.aliases_of(&site.host).await?);
            if site.canonical().is_some() {
                self.take_back_guids(site, Timestamp::UNDATED).await?;
            }
        }
        for site in sites.iter().chain(&aliases) {
            self.withhold_rosters(site, None, Timestamp::UNDATED).await?;
            if self.erase_pages(sql!("site_id = ?", site.id)).await? > 0 {
                self.erase_digest_lines(&site.host).await?;
                // A site found on one of this wiki's rosters names that page in `found_via`, which
                // is cut back to the host.
                let forget = "UPDATE sites SET found_via = ? WHERE found_via IS NOT NULL AND substr(found_via, 1, ?) = ?";
                let start = format!("{}/", site.host);
                sql!(forget, site.host.clone(), start.len() as i32, start).run(&self.db).await?;
                self.add_to(UNCOMPACTED, 1).await?;
            }
            self.feeds_changed(vec![paths::site(&site.host)], Timestamp::UNDATED).await?;
            let origins = ["http", "https"].map(|scheme| format!("{scheme}://{}", site.host));
            sql!("DELETE FROM robots WHERE origin IN")
                .then(Sql::list(origins))
                .run(&self.db)
                .await?;
            sql!("DELETE FROM sites WHERE id = ?", site.id).run(&self.db).await?;
        }
        self.reset_streams().await?;
        self.river_changed(Timestamp::UNDATED).await?;
        self.lists_changed().await?;
        Ok(sites.len())
    }
}
