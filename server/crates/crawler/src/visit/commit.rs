//! Storing a report: its items, its validators, the site's health and its next check, together.

use std::time::Duration;

use policy::{
    archive::room::is_named_by_strangers,
    health::Outcome,
    outage::check::{Finished, Surroundings},
    rules::politeness,
    schedule::pings,
    site::{Check, Site},
};
use protocol::{Timestamp, text::counted};
use store::{Activity, Incident, Tx};

use super::{
    report::{Checked, Flag, Found, Report},
    wiki::{past_dates, validators},
};
use crate::parts::{Crawler, rng};

impl Crawler {
    /// Stores the reports. `held` are the sites as they are now, which the operator may have
    /// changed during the visits. A report that applies to none of them is dropped, and its site
    /// stays due.
    pub(crate) async fn commit(
        &self,
        tx: &mut Tx,
        held: &[Site],
        reports: &[Report],
        incidents: &mut [Incident],
    ) -> store::Result<Activity> {
        let mut activity = Activity::default();
        let mut uneventful = Vec::new();
        for report in reports {
            let Some(before) = held.iter().find(|site| report.holds_for(site)) else { continue };
            let (site, more) = self.apply_report(tx, before, report, incidents).await?;
            activity += more;
            // Nothing that the other reports do depends on these, so they can be saved together.
            if matches!(report.check, Some(Ok(Checked { found: Found::Unchanged, .. })))
                && report.pages.fetches.is_empty()
                && site.health.state == before.health.state
            {
                uneventful.push((before, site));
            } else {
                tx.save_site(before, site, self.clock.now()).await?;
            }
        }
        tx.save_sites(uneventful, self.clock.now()).await?;
        self.tell_others(tx, held, reports).await.map(|()| activity)
    }

    /// Applies one report, and returns the site as it is to be saved.
    async fn apply_report(
        &self,
        tx: &mut Tx,
        before: &Site,
        report: &Report,
        incidents: &mut [Incident],
    ) -> store::Result<(Site, Activity)> {
        let mut site = before.clone();
        let mut activity = Activity::default();
        let now = self.clock.now();
        if let Some(Err(error)) = &report.check
            && error.outcome.is_ours()
        {
            let wikis = &self.settings.schedule.wikis;
            politeness::put_off(&mut site, error.outcome, error.retry_after, wikis, now);
            return Ok((site, activity));
        }
        let mut change = None;
        if let Some(Ok(checked)) = &report.check {
            site.identity.scheme = checked.scheme;
            change = self.apply_findings(tx, &mut site, checked, now).await?;
            // The validators were cleared during this check, so that the next one gets the whole
            // sitemap.
            if validators(before) != validators(&report.site) {
                (site.facts.etag, site.facts.last_modified) = (None, None);
            }
        }
        activity += self.apply_pages(tx, &mut site, report, now).await?;
        if let Some(check) = &report.check {
            let pinged_pages = activity.edits as usize;
            let change = change.or_else(|| {
                (pinged_pages > 0).then(|| format!("{} changed", counted(pinged_pages, "page")))
            });
            let has_changed = change.is_some();
            let result = change.unwrap_or("unchanged".into());
            let took = check.as_ref().map_or(report.took, |checked| checked.took);
            site.health.log_check(&Check {
                at: now,
                took_ms: took.as_millis() as i64,
                went_well: check.is_ok(),
                result: check
                    .as_ref()
                    .map_or_else(|error| protocol::text::shorten(&error.message, 80), |_| result),
            });
            self.judge(tx, &mut site, &report.finished(check), incidents, now).await?;
            let answered = &report.site.schedule.pings;
            let wikis = &self.settings.schedule.wikis;
            // Every check of an alias reports that it is one, which is not a real change.
            let has_changed = has_changed && site.canonical().is_none();
            pings::settle(&mut site, answered, has_changed, wikis, now);
            // The operator asked for a check while this one was under way.
            if before.schedule.next_check_at != report.site.schedule.next_check_at
                && before.schedule.next_check_at <= now
            {
                site.check_at(now);
            }
            if !site.candidate {
                let response_ms = if check.is_ok() { took.as_millis() as i64 } else { 0 };
                activity += Activity {
                    checks: 1,
                    errors: check.is_err().into(),
                    response_ms,
                    ..Activity::default()
                };
            }
        }
        let checked = report.checked();
        if let Some(delay) =
            report.pages.crawl_delay.or(checked.and_then(|checked| checked.crawl_delay))
        {
            politeness::observe_crawl_delay(&mut site, delay, checked.is_some(), now);
        }
        let setback = report.setback();
        if setback.is_some_and(|error| error.outcome == Outcome::Throttled) {
            site.schedule.throttled_at = Some(now);
        } else if report.checked().is_some() {
            site.schedule.throttled_at = None;
        }
        if let Some(wait) = setback.and_then(|error| error.retry_after) {
            politeness::wait_until(&mut site, now + wait);
        }
        Ok((site, activity))
    }

    /// Returns what changed, in a few words.
    async fn apply_findings(
        &self,
        tx: &mut Tx,
        site: &mut Site,
        checked: &Checked,
        now: Timestamp,
    ) -> store::Result<Option<String>> {
        let (etag, last_modified) =
            (checked.validators.etag.clone(), checked.validators.last_modified.clone());
        let changed = match &checked.found {
            Found::Unchanged => {
                (site.facts.etag, site.facts.last_modified) = (
                    etag.or(site.facts.etag.take()),
                    last_modified.or(site.facts.last_modified.take()),
                );
                return Ok(None);
            }
            Found::Sitemap { changes, pages, .. } => {
                tx.apply_sitemap(site, changes, now).await?;
                (site.facts.etag, site.facts.last_modified) = (etag, last_modified);
                site.facts.wiki.pages = *pages as i64;
                past_dates(changes.archive.iter().chain(&changes.undated), now)
                    .into_iter()
                    .for_each(|date| site.facts.edited(date));
                let verb = if site.facts.first_fetched_at.is_none() { "listed" } else { "changed" };
                (changes.count() > 0)
                    .then(|| format!("{} {verb}", counted(changes.count(), "page")))
            }
            Found::Alias((canonical, _)) => {
                (site.facts.etag, site.facts.last_modified) = (etag, last_modified);
                Some(format!("another name of {canonical}"))
            }
            Found::NoAliasAnyMore => Some("a wiki of its own again".into()),
            Found::NodeInfo { info, document_url } => tx
                .apply_nodeinfo(site, info, document_url, now)
                .await?
                .then(|| "new figures".into()),
        };
        site.facts.first_fetched_at.get_or_insert(now);
        site.identity.candidate = false;
        Ok(changed)
    }

    async fn apply_pages(
        &self,
        tx: &mut Tx,
        site: &mut Site,
        report: &Report,
        now: Timestamp,
    ) -> store::Result<Activity> {
        let fetched = &report.pages;
        let activity =
            tx.apply_fetches(site, &fetched.fetches, self.settings.river.settle, now).await?;
        match &fetched.flag {
            Some(Flag::Found(picture)) => {
                site.schedule.flag_fetched_at = Some(now);
                tx.save_flag(site.id, picture.clone()).await?;
            }
            Some(Flag::Lacking) => site.schedule.flag_fetched_at = Some(now),
            // The flag is recorded as fetched long ago, so it holds up no page and is retried with
            // the next edit.
            Some(Flag::Unavailable) => site.schedule.flag_fetched_at = Some(Timestamp::UNDATED),
            None => {}
        }
        let unusable = match report.checked().map(|checked| &checked.found) {
            Some(Found::Sitemap { unusable, .. }) => *unusable,
            _ if report.check.is_none() || !fetched.fetches.is_empty() => 0,
            _ => return Ok(activity),
        };
        let all_tried = tx.review_pages(site, now).await?;
        if unusable > 0 && site.health.page_error.is_none() {
            site.health.page_error = Some(format!(
                "the sitemap has {} without a usable slug",
                counted(unusable, "page")
            ));
        }
        if report.check.is_none() {
            if all_tried && fetched.first_fetches > 0 {
                // The hub gets one notification for the whole first fetch of a wiki.
                tx.feed_changed(site, now).await?;
                if is_named_by_strangers(site.found_by) && tx.has_room_for_more(site).await? {
                    (site.facts.etag, site.facts.last_modified) = (None, None);
                    site.check_at(now);
                }
            }
            if let Ok(pause) = Duration::try_from_secs_f64(
                f64::from(fetched.requests) / self.settings.crawl.background_rate,
            ) {
                tx.hold(&site.domain, true, report.started_at + pause).await?;
            }
            // The whole site may be down. A check will show that, and no page is fetched until
            // then.
            let soon = now + self.settings.schedule.wikis.fastest;
            if fetched.setback.as_ref().is_some_and(|error| error.fault().is_some()) {
                site.check_at(site.schedule.next_check_at.min(soon));
            }
            if fetched.setback.is_some() {
                site.schedule.fetch_after = site.schedule.fetch_after.map(|after| after.max(soon));
            }
        }
        Ok(activity)
    }

    async fn judge(
        &self,
        tx: &Tx,
        site: &mut Site,
        check: &Finished,
        incidents: &mut [Incident],
        now: Timestamp,
    ) -> store::Result<()> {
        let explain = |site: &Site| incidents.iter().position(|incident| incident.explains(site));
        let fell_to = check.judge(site, &mut self.guard.lock(), explain, now);
        if let Some(index) = fell_to {
            tx.add_affected_sites(&mut incidents[index], std::slice::from_mut(site), now).await?;
        }
        let surroundings = Surroundings {
            is_sampled: incidents
                .iter()
                .any(|open| Some(open.id) == site.health.incident_id && open.is_sampled()),
            backlog: self.backlogs.lock().get(&site.domain).copied().unwrap_or(0.0),
            peers: self.peer_activity.lock().0.get(&site.peer_group).copied().unwrap_or_default(),
            slowed: self.slowed.lock().get(&site.domain).copied(),
        };
        let mut rng = rng(site.id, check.started_at);
        check.plan_next(site, surroundings, &self.settings.schedule, &mut rng, now);
        Ok(())
    }
}
