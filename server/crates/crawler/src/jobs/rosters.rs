//! Refreshes the wiki rosters that are followed.

use std::sync::atomic::AtomicUsize;

use fetch::RosterError;
use futures::future::join_all;
use protocol::{PageName, SiteState, VanityHost, roster::Include};
use store::JobName;

use crate::parts::Crawler;

impl Crawler {
    pub(crate) async fn refresh_rosters(&self) -> store::Result<()> {
        let store = &self.store;
        let settings = &self.settings;
        let now = self.clock.now();
        let mut due = store.claim_rosters(false, now).await?;
        if store.claim_job(JobName::Rosters, now, settings.rosters.refresh_every).await? {
            let vanity = store.vanity_hosts(&settings.vanity).await?;
            let pages: Vec<PageName> = vanity.iter().filter_map(VanityHost::roster).collect();
            let mut needed = store.needed_rosters(pages.into_iter()).await?;
            needed.retain(|include| Some(&include.page().host) != self.own_host.get());
            store.drop_unused_rosters(now).await?;
            store.forget_rosters(now - settings.rosters.forget_after, &needed).await?;
            let tx = store.write().await?;
            for include in &needed {
                tx.follow_roster(include, now).await?;
            }
            tx.commit().await?;
            if due.is_empty() {
                due = store.claim_rosters(true, now).await?;
            }
        }
        let includes: Vec<Include> = due.iter().filter_map(store::Roster::include).collect();
        join_all(includes.iter().map(|include| self.refresh_roster(include)))
            .await
            .into_iter()
            .collect()
    }

    async fn refresh_roster(&self, include: &Include) -> store::Result<()> {
        match self.client.read_roster(&self.store, include, &AtomicUsize::new(0)).await {
            Ok(reading) => self.store.save_wiki_roster(include, reading, self.clock.now()).await,
            // The roster's owner has withdrawn it, so it is forgotten. A block by the operator only
            // hides a roster while the block lasts.
            Err(
                RosterError::NoPage(_)
                | RosterError::NoRoster(_)
                | RosterError::Withheld(_, SiteState::Private),
            ) if self
                .store
                .wiki_roster(include)
                .await?
                .is_some_and(|row| row.read_at.is_some()) =>
            {
                self.store.forget_wiki_roster(include, self.clock.now()).await
            }
            Err(error) => self.store.wiki_roster_failed(include, &error.to_string()).await,
        }
    }
}
