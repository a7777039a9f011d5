//! What one site's report means for others: its aliases, and the rest of its farm.

use std::collections::HashSet;

use policy::{health::Outcome, outage::farm, site::Site};
use protocol::{SiteKind, SiteState, Timestamp, TroubleKind};
use store::{NewSite, Tx};

use super::report::{Found, Report};
use crate::parts::Crawler;

impl Crawler {
    /// Applies the reports' effects on other sites. Call this after the reports' own sites are
    /// saved, because it changes rows directly. `held` are those sites as they were before.
    pub(crate) async fn tell_others(
        &self,
        tx: &mut Tx,
        held: &[Site],
        reports: &[Report],
    ) -> store::Result<()> {
        let schedule = &self.settings.schedule;
        let now = self.clock.now();
        let mut returned = HashSet::new();
        let mut throttled = HashSet::new();
        let eased_until = now + farm::easing(schedule);
        for report in reports {
            let Some(before) = held.iter().find(|site| report.holds_for(site)) else { continue };
            if let Some(checked) = report.checked().filter(|_| before.kind == SiteKind::Wiki) {
                self.update_aliases(tx, before, &checked.found, report.started_at, now).await?;
                let was_out =
                    before.health.state.is_unreachable() || before.health.incident_id.is_some();
                if was_out && returned.insert(&before.domain) {
                    tx.retry_farm(before, schedule, now).await?;
                }
            }
            if report.setback().is_some_and(|error| error.outcome == Outcome::Throttled) {
                throttled.insert(&before.domain);
                // Only a wiki's first 429 pauses its farm. Otherwise one wiki that always answers
                // 429 would set the pace for all.
                if before.schedule.throttled_at.is_none() {
                    tx.hold(&before.domain, false, eased_until).await?;
                }
            }
        }
        for domain in throttled {
            tx.weigh_requested_delays(domain, self.settings.outage.window, schedule, now).await?;
        }
        tx.reapply_holds(held, eased_until, now).await
    }

    async fn update_aliases(
        &self,
        tx: &mut Tx,
        site: &Site,
        found: &Found,
        started_at: Timestamp,
        now: Timestamp,
    ) -> store::Result<()> {
        let rules = &self.settings.river;
        match found {
            Found::Alias((canonical, scheme)) => {
                // A report stored with this one may just have made the site a wiki of its own.
                if site.canonical().is_some()
                    && tx.site(&site.host).await?.is_some_and(|site| site.canonical().is_none())
                {
                    return Ok(());
                }
                tx.join(
                    &site.host,
                    NewSite::canonical_for(site, canonical.clone(), *scheme),
                    rules,
                    now,
                )
                .await
            }
            Found::NoAliasAnyMore => tx.separate(&site.host, now).await,
            _ if site.facts.first_fetched_at.is_none() || site.health.state != SiteState::Up => {
                let fetch_after = now + self.settings.schedule.wikis.fastest;
                if site.facts.first_fetched_at.is_none() {
                    tx.fold_aliases(&site.host, rules, now).await?;
                    // If `X` came up during the first check of `www.X`, neither has seen the other.
                    let bare = tx.sites_named(site.host.without_www().as_slice()).await?.pop();
                    if let Some(bare) = bare.filter(|bare| bare.health.came_up_since(started_at)) {
                        tx.compare_www(&bare.host, fetch_after, now).await?;
                    }
                }
                tx.compare_www(&site.host, fetch_after, now).await
            }
            _ => Ok(()),
        }
    }

    /// Notes failures of our own machine, and farms that may be down. Call this after the reports
    /// are committed.
    pub(crate) async fn note_setbacks(&self, reports: &[Report]) {
        for report in reports {
            let (site, Some(error)) = (&report.site, report.setback()) else { continue };
            if error.outcome == Outcome::NotAsked {
                self.client.troubles().note(TroubleKind::Files, error.message.clone()).await;
            } else if farm::is_doubted_after(site, error.outcome) {
                self.doubted_farms.lock().insert(site.domain.clone());
            }
        }
    }
}
