//! Recovers from our own outage: undoes the failures that it caused, and spreads out the overdue
//! checks.

use std::time::Duration;

use protocol::{SiteState, Timestamp};

use crate::{
    health::Condition,
    schedule::{Reason, Schedule},
    site::Site,
};

/// Whether the site has failed while the fault may have been ours.
pub fn is_in_doubt(site: &Site, since: Timestamp) -> bool {
    site.health.failures > 0
        && site.health.checked_at >= Some(since)
        && site.health.state != SiteState::Blocked
}

/// Undoes the failures of a site in doubt, and makes it due. Returns whether they had marked it
/// down.
pub fn undo(site: &mut Site, since: Timestamp, schedule: &Schedule, now: Timestamp) -> bool {
    let health = &mut site.health;
    // A site that was unblocked meanwhile has only gone back to being down.
    let is_old_news = health.state_since < since || health.prior_state == SiteState::Blocked;
    let is_down = health.state.is_unreachable();
    let checks: Vec<_> = health.checks().collect();
    health.recent_checks.clear();
    let kept = checks.iter().rev().filter(|check| check.went_well || check.at < since);
    kept.for_each(|check| health.log_check(check));
    if !(is_down && is_old_news) {
        if is_down {
            (health.state, health.incident_id) = (health.prior_state, None);
        }
        health.set_condition(Condition::settled(health.state));
        (health.check_error, health.fault, health.response_ms) = (None, None, None);
        site.schedule.set_interval(&schedule.interval(&site.inputs(), now));
        if site.facts.first_fetched_at.is_none() {
            site.health.checked_at = None;
            (site.schedule.interval_ms, site.schedule.reasons) = (0, Reason::Untried.to_string());
        }
    }
    site.check_at(now);
    is_down && !is_old_news
}

/// Returns the new due time of a site that fell due while the crawl was stopped for `lasted`. Its
/// promised interval counts from now.
pub fn due_after_stop(
    id: i64,
    interval: Duration,
    lasted: Duration,
    schedule: &Schedule,
    now: Timestamp,
) -> Timestamp {
    // A multiplicative hash of the id spreads the sites evenly enough.
    let share = (id * 7919 % 1000) as f64 / 1100.0;
    now + interval.min(lasted).min(schedule.wikis.slowest).mul_f64(share)
}
