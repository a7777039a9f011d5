//! How a site has been answering.

use std::time::Duration;

use protocol::{SiteState, Timestamp};

use crate::health::{Condition, Fault, Outcome};

const CHECKS_KEPT: usize = 10;

#[derive(Clone, Debug, PartialEq)]
pub struct Health {
    pub state: SiteState,
    /// The state to go back to if the last change of state proves to be our fault.
    pub prior_state: SiteState,
    pub state_since: Timestamp,
    pub failures: i32,
    pub troubled_since: Option<Timestamp>,
    pub checked_at: Option<Timestamp>,
    pub answered_at: Option<Timestamp>,
    pub check_error: Option<String>,
    pub page_error: Option<String>,
    /// The kind of `check_error`, the same for all sites that fail alike.
    pub fault: Option<Fault>,
    pub address: Option<String>,
    /// The private address that the site's name resolved to. Only the operator may see it.
    pub refused_address: Option<String>,
    pub response_ms: Option<i64>,
    /// The latest [`Check`]s, one on each line, the newest first.
    pub recent_checks: String,
    pub incident_id: Option<i64>,
}

/// One line of a site's recent history.
#[derive(Clone, Debug, PartialEq)]
pub struct Check {
    pub at: Timestamp,
    pub took_ms: i64,
    pub went_well: bool,
    pub result: String,
}

impl Health {
    pub fn untried(now: Timestamp) -> Self {
        Self {
            state: SiteState::New,
            prior_state: SiteState::New,
            state_since: now,
            failures: 0,
            troubled_since: None,
            checked_at: None,
            answered_at: None,
            check_error: None,
            page_error: None,
            fault: None,
            address: None,
            refused_address: None,
            response_ms: None,
            recent_checks: String::new(),
            incident_id: None,
        }
    }

    pub fn response_time(&self) -> Duration {
        Duration::from_millis(self.response_ms.unwrap_or(0).unsigned_abs())
    }

    pub fn came_up_since(&self, time: Timestamp) -> bool {
        self.state == SiteState::Up && self.state_since >= time
    }

    pub fn condition(&self) -> Condition {
        Condition {
            state: self.state,
            failures: self.failures,
            troubled_since: self.troubled_since,
        }
    }

    pub fn set_condition(&mut self, condition: Condition) {
        (self.state, self.failures, self.troubled_since) =
            (condition.state, condition.failures, condition.troubled_since);
    }

    /// Returns what an outcome counts as. A cut answer or a 429 is no failure, unless every
    /// check that is kept went badly too.
    pub fn count_as(&self, outcome: Outcome) -> Outcome {
        let bad_run = self.checks().take_while(|check| !check.went_well).count();
        match outcome {
            _ if bad_run < CHECKS_KEPT => outcome,
            Outcome::Garbled => Outcome::Failed(Fault::WrongContent),
            Outcome::Throttled => Outcome::Failed(Fault::Status(429)),
            _ => outcome,
        }
    }

    /// Whether the site is down, or was withheld because it refuses us.
    pub fn has_fallen(&self) -> bool {
        self.state.is_unreachable()
            || self.state == SiteState::Private && self.fault == Some(Fault::Refused)
    }

    pub fn last_error(&self) -> Option<&str> {
        self.check_error.as_deref().or(self.page_error.as_deref())
    }

    pub fn checks(&self) -> impl Iterator<Item = Check> {
        self.recent_checks.lines().filter_map(|line| {
            let mut fields = line.splitn(4, ' ');
            Some(Check {
                at: Timestamp(fields.next()?.parse().ok()?),
                took_ms: fields.next()?.parse().ok()?,
                went_well: fields.next()? == "+",
                result: fields.next()?.to_owned(),
            })
        })
    }

    pub fn log_check(&mut self, check: &Check) {
        let line = format!(
            "{} {} {} {}",
            check.at.0,
            check.took_ms,
            if check.went_well { '+' } else { '-' },
            check.result
        );
        let lines: Vec<&str> = [line.as_str()]
            .into_iter()
            .chain(self.recent_checks.lines())
            .take(CHECKS_KEPT)
            .collect();
        self.recent_checks = lines.join("\n");
    }
}
