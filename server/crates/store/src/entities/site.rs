//! A site, its lane and its recent checks.

use std::time::Duration;

use policy::{
    health::Health,
    outage::incident::Traits,
    schedule::{Facts, Interval, Reason, Rhythm, slots::Lane},
};
use protocol::{FoundBy, Host, Scheme, SiteKind, SiteState, Timestamp};

entity!(
    /// A wiki or an instance, with its schedule and its health.
    "sites" {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: i64,
        pub host: Host,
        pub kind: SiteKind,
        pub domain: String,
        pub farm: String,
        /// The one that last worked.
        pub scheme: Scheme,
        /// Named somewhere but not yet seen to be real. It counts in no list and no figure.
        pub candidate: bool,
        pub found_by: FoundBy,
        pub found_via: Option<String>,
        pub added_at: Timestamp,

        pub state: SiteState,
        /// What `state` goes back to, should the last verdict prove our fault.
        pub prior_state: SiteState,
        pub state_since: Timestamp,
        pub active: bool,
        /// A [`Lane`], derived on every save.
        pub lane: i32,
        pub next_check_at: Timestamp,
        pub interval_ms: i64,
        /// One a line.
        pub reasons: String,
        pub pinned_ms: Option<i64>,
        /// The site's own wish, which not even "check now" overrules.
        pub wait_until: Option<Timestamp>,
        /// Its last check stalled and was broken off. The next gets all its time, among the failing.
        pub gave_way: bool,
        /// When it answered 429, unless it has answered well since.
        pub throttled_at: Option<Timestamp>,
        /// A visitor waits for its first check and its newest pages, until this time at most.
        pub awaited_until: Option<Timestamp>,

        pub failures: i32,
        pub troubled_since: Option<Timestamp>,
        pub checked_at: Option<Timestamp>,
        pub answered_at: Option<Timestamp>,
        pub check_error: Option<String>,
        pub page_error: Option<String>,
        /// The kind of `check_error`, the same for all sites that fail alike.
        pub fault: Option<String>,
        pub address: Option<String>,
        pub response_ms: Option<i64>,
        /// [`Check`]s, the newest first, one a line.
        pub recent_checks: String,
        pub incident_id: Option<i64>,

        pub etag: Option<String>,
        pub last_modified: Option<String>,
        /// When its first sitemap or NodeInfo was read.
        pub first_read_at: Option<Timestamp>,
        pub changed_at: Option<Timestamp>,
        pub rhythm: String,
        pub pages: i64,
        /// The rank of its most urgent unread page, and the earliest time to read one.
        pub read_rank: Option<Timestamp>,
        pub read_after: Option<Timestamp>,
        pub flag_read_at: Option<Timestamp>,
        /// For an imported wiki: older pages stay out of the feeds.
        pub feeds_from: Option<Timestamp>,
        /// The sequence number of the last change to its items.
        pub river_seq: i64,

        pub software: Option<String>,
        pub version: Option<String>,
        pub title: Option<String>,
        pub open_registrations: Option<bool>,
        pub users: Option<i64>,
        pub active_users: Option<i64>,
        pub posts: Option<i64>,
        /// Why its counts are left out of the totals.
        pub doubt: Option<String>,
        pub document_url: Option<String>,
        /// The wiki that this is another name of, or the instance whose NodeInfo it merely points to.
        pub alias_of: Option<Host>,
        pub peers_read_at: Option<Timestamp>,
    }
);

/// One line of a site's recent history.
#[derive(Clone, Debug, PartialEq)]
pub struct Check {
    pub at: Timestamp,
    pub took_ms: i64,
    pub went_well: bool,
    pub result: String,
}

impl Model {
    const CHECKS_KEPT: usize = 10;

    pub fn lane(&self) -> Lane {
        match self.kind {
            _ if self.gave_way => Lane::Failing,
            _ if self.candidate && self.found_by == FoundBy::Visitor => Lane::Awaited,
            _ if self.candidate => Lane::Candidates,
            SiteKind::Instance => Lane::Instances,
            SiteKind::Wiki if self.failures > 0 => Lane::Failing,
            SiteKind::Wiki if self.checked_at.is_none() => {
                if self.awaited_until.is_some() {
                    Lane::Awaited
                } else {
                    Lane::New
                }
            }
            SiteKind::Wiki if self.active => Lane::ActiveWikis,
            SiteKind::Wiki => Lane::Wikis,
        }
    }

    pub fn is_awaited(&self, now: Timestamp) -> bool {
        self.awaited_until.is_some_and(|until| until > now)
    }

    /// The wiki that this one is an alias of.
    pub fn home(&self) -> Option<&Host> {
        self.alias_of.as_ref().filter(|_| self.kind == SiteKind::Wiki)
    }

    pub fn response_time(&self) -> Duration {
        Duration::from_millis(self.response_ms.unwrap_or(0).unsigned_abs())
    }

    pub fn health(&self) -> Health {
        Health { state: self.state, failures: self.failures, troubled_since: self.troubled_since }
    }

    pub fn set_health(&mut self, health: Health) {
        (self.state, self.failures, self.troubled_since) =
            (health.state, health.failures, health.troubled_since);
    }

    pub fn last_error(&self) -> Option<&str> {
        self.check_error.as_deref().or(self.page_error.as_deref())
    }

    pub fn facts(&self) -> Facts<'_> {
        Facts {
            health: self.health(),
            rhythm: Rhythm::decode(&self.rhythm),
            software: self.software.as_deref(),
            response_time: self.response_time(),
            first_read_at: self.first_read_at,
            is_alias: self.home().is_some(),
            pinned: self.pinned_ms.map(|ms| Duration::from_millis(ms.unsigned_abs())),
            ..Facts::healthy(self.kind, self.changed_at)
        }
    }

    pub fn traits(&self) -> Traits<'_> {
        Traits {
            domain: &self.domain,
            address: self.address.as_deref(),
            software: self.software.as_deref(),
            version: self.version.as_deref(),
            error: self.fault.as_deref(),
        }
    }

    pub fn set_interval(&mut self, interval: &Interval) {
        self.interval_ms = interval.length.as_millis() as i64;
        self.reasons =
            interval.reasons.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n");
    }

    /// Adds to the reasons for its interval, until its next check replaces them.
    pub fn add_reason(&mut self, reason: Reason) {
        self.reasons = format!("{}\n{reason}", self.reasons).trim_start().into();
    }

    /// Sets the next check, as far as the site's wishes and a block allow.
    pub fn check_at(&mut self, time: Timestamp) {
        let blocked = self.state == SiteState::Blocked;
        self.next_check_at =
            if blocked { Timestamp::NEVER } else { time.max(self.wait_until.unwrap_or(time)) };
    }

    /// Notes an edit, for the schedule.
    pub fn edited(&mut self, at: Timestamp) {
        if Some(at) > self.changed_at {
            let mut rhythm = Rhythm::decode(&self.rhythm);
            rhythm.record(at, self.changed_at);
            (self.rhythm, self.changed_at) = (rhythm.encode(), Some(at));
        }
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
            .take(Self::CHECKS_KEPT)
            .collect();
        self.recent_checks = lines.join("\n");
    }
}
