//! How a host becomes a site.
//!
//! The operator and the directories add sites outright. A host named by a stranger (any other
//! source, such as a visitor, a roster or a fork) is a candidate until it answers with pages.
//! Candidates are capped in number, are eventually deleted, and appear in no list.

use std::{collections::HashMap, time::Duration};

use protocol::{FoundBy, Host, SiteKind, Timestamp, listings::Peer};

use crate::{
    health::Outcome,
    schedule::{Inputs, Schedule, watching},
    settings::HOUR,
    site::Site,
};

/// The most candidates, waiting or dead, that one pool may have under one registrable domain.
const MOST_A_DOMAIN: i64 = 20;
/// How long an empty wiki that a visitor named still counts towards the cap. An open farm creates a
/// wiki for any name that we request, so this limits visitors to a few such names an hour.
pub const EMPTY_NAME_STAYS: Duration = HOUR;
/// The cap for candidates from rosters is higher, because a class's roster may name a whole farm.
const MOST_ON_ROSTERS_A_DOMAIN: i64 = 200;
const MOST_ON_ROSTERS: i64 = 50_000;
const MOST_ON_VISITORS_ROSTERS: i64 = 10_000;
/// The most instances that peers lists may add under one domain, even if all of them answer.
const MOST_INSTANCES_A_DOMAIN: i64 = 200;
/// How many hosts one wiki can bring in by its roll, forks and references, or one page by its roster.
const MOST_NAMED: i64 = 5_000;

/// The most wikis under one domain that came from strangers and have served no page. This is the
/// only cap on a farm's own roll, where each listed wiki can supply another roll.
const MOST_UNPROVEN_A_DOMAIN: i64 = 5_000;

/// Who has named a host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// In this variant, `FoundBy::Roster` means a roster on a wiki's page.
    By(FoundBy),
    /// A roster that the operator keeps here.
    LocalRoster,
    VisitorsRoster,
    /// A roll that lists a wiki of its own farm and says that the wiki has pages.
    FarmsOwnRoll,
    /// A directory's last line, which may be cut short.
    CutOffLine,
}

impl From<FoundBy> for Source {
    fn from(found_by: FoundBy) -> Self {
        Self::By(found_by)
    }
}

impl Source {
    pub fn found_by(self) -> FoundBy {
        match self {
            Self::By(found_by) => found_by,
            Self::LocalRoster | Self::VisitorsRoster => FoundBy::Roster,
            Self::FarmsOwnRoll => FoundBy::Peer,
            Self::CutOffLine => FoundBy::Directory,
        }
    }

    pub fn makes_a_candidate(self) -> bool {
        use FoundBy::*;
        match self {
            Self::LocalRoster | Self::By(Operator | Import | Directory | Starter) => false,
            // The target is known to be real, because its sitemap was fetched through the redirect.
            Self::By(Redirect) => false,
            Self::FarmsOwnRoll
            | Self::VisitorsRoster
            | Self::CutOffLine
            | Self::By(Peer | Roster | Fork | Reference | Visitor) => true,
        }
    }

    /// Returns the source for an entry in the roll of `asked`. A roll is trusted only about its own
    /// domain.
    pub fn roll_of(asked: &Host, peer: &Peer) -> Self {
        let is_own = peer.host.domain() == asked.domain()
            || peer.host.is_localhost() && asked.is_localhost();
        if is_own && peer.pages > 0 { Self::FarmsOwnRoll } else { Self::By(FoundBy::Peer) }
    }
}

/// A host that is stored already.
#[derive(Clone, Copy, Debug)]
pub struct Known {
    pub is_candidate: bool,
    pub kind: SiteKind,
    pub was_tried: bool,
    pub was_never_fetched: bool,
}

impl Known {
    /// Whether this stored host is replaced when it is named again. A candidate is replaced by the
    /// same host added outright. A candidate that proved not to be an instance is also replaced by
    /// a wiki, because a peers list could otherwise lock that wiki out. A site that has never
    /// answered is replaced when the operator corrects its kind.
    pub fn gives_way_to(self, kind: SiteKind, source: Source) -> bool {
        let is_no_instance = self.kind == SiteKind::Instance && self.was_tried;
        // An import takes every host for a wiki unless it is told otherwise.
        let is_deliberate = source == Source::By(FoundBy::Operator)
            || source == Source::By(FoundBy::Import) && kind == SiteKind::Instance;
        match self.is_candidate {
            true => !source.makes_a_candidate() || is_no_instance && kind == SiteKind::Wiki,
            false => self.was_never_fetched && kind != self.kind && is_deliberate,
        }
    }
}

/// A group of candidates with its own cap, so that a roster's dead members do not keep a visitor's
/// wiki out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Pool {
    Rosters,
    Rolls,
    Others,
}

impl Pool {
    fn of(kind: SiteKind, found_by: FoundBy) -> Self {
        match (kind, found_by) {
            (SiteKind::Wiki, FoundBy::Roster) => Self::Rosters,
            (SiteKind::Wiki, FoundBy::Peer) => Self::Rolls,
            _ => Self::Others,
        }
    }
}

/// Counts of the hosts that strangers have added so far.
#[derive(Debug, Default)]
pub struct Quotas {
    candidates: HashMap<(String, Pool), i64>,
    instances: HashMap<String, i64>,
    /// For each domain, the number of wikis that came from strangers and have served no page.
    pub unproven: HashMap<String, i64>,
    /// The number of hosts that each wiki or page has named, keyed by `found_via`.
    pub named: HashMap<String, i64>,
    /// The number of candidates from rosters, across all domains.
    pub on_rosters: i64,
    pub on_visitors_rosters: i64,
}

impl Quotas {
    /// Adds `count` stored hosts of one sort to the totals.
    pub fn count(
        &mut self,
        domain: &str,
        kind: SiteKind,
        found_by: FoundBy,
        is_candidate: bool,
        count: i64,
    ) {
        if is_candidate {
            *self.candidates.entry((domain.into(), Pool::of(kind, found_by))).or_default() += count;
        }
        if (kind, found_by) == (SiteKind::Instance, FoundBy::Peer) {
            *self.instances.entry(domain.into()).or_default() += count;
        }
    }

    /// Returns whether there is room for an unknown host, and counts it if so. `via` is who named
    /// it.
    pub fn admit(
        &mut self,
        host: &Host,
        kind: SiteKind,
        source: Source,
        via: Option<&str>,
    ) -> bool {
        let domain = host.domain();
        let found_by = source.found_by();
        let is_candidate = source.makes_a_candidate();
        let pool = Pool::of(kind, found_by);
        let waiting = self.candidates.get(&(domain.into(), pool)).copied().unwrap_or(0);
        let unproven = self.unproven.entry(domain.into()).or_default();
        let is_unproven = is_candidate && kind == SiteKind::Wiki;
        let has_room = match pool {
            _ if is_unproven && *unproven >= MOST_UNPROVEN_A_DOMAIN => false,
            _ if !is_candidate || source == Source::FarmsOwnRoll => true,
            _ if source == Source::VisitorsRoster
                && self.on_visitors_rosters >= MOST_ON_VISITORS_ROSTERS =>
            {
                false
            }
            Pool::Rosters => {
                waiting < MOST_ON_ROSTERS_A_DOMAIN && self.on_rosters < MOST_ON_ROSTERS
            }
            _ => {
                waiting < MOST_A_DOMAIN
                    && self.instances.get(domain) < Some(&MOST_INSTANCES_A_DOMAIN)
            }
        };
        let by_a_wiki = via.filter(|_| {
            kind == SiteKind::Wiki
                && !matches!(source, Source::LocalRoster | Source::VisitorsRoster)
        });
        let named = by_a_wiki.map(|via| self.named.entry(via.into()).or_default());
        if !has_room || named.as_deref() >= Some(&MOST_NAMED) {
            return false;
        }
        *unproven += i64::from(is_unproven);
        named.into_iter().for_each(|named| *named += 1);
        self.on_rosters += i64::from(is_candidate && pool == Pool::Rosters);
        self.on_visitors_rosters += i64::from(source == Source::VisitorsRoster);
        self.count(domain, kind, found_by, is_candidate, 1);
        true
    }
}

/// Returns the ways of finding a wiki whose candidates share a cap with those that visitors name.
pub fn sharing_the_visitors_cap() -> impl Iterator<Item = FoundBy> {
    FoundBy::ALL.iter().copied().filter(|way| Pool::of(SiteKind::Wiki, *way) == Pool::Others)
}

/// Whether a candidate came from a roster or a roll, and so is probably real.
pub fn is_listed(candidate: &Site) -> bool {
    Pool::of(candidate.kind, candidate.found_by) != Pool::Others
}

/// Returns the wait before a candidate that gave no pages is tried again, or `None` if it is not.
/// Most candidates get only one try.
pub fn next_try(
    candidate: &Site,
    outcome: Outcome,
    schedule: &Schedule,
    now: Timestamp,
) -> Option<Duration> {
    let wikis = &schedule.wikis;
    let known_for = now.since(candidate.added_at);
    match (Pool::of(candidate.kind, candidate.found_by), outcome) {
        (_, Outcome::Empty) if candidate.schedule.watched_until > Some(now) => {
            Some(watching::interval(wikis))
        }
        _ if known_for >= wikis.active_for => None,
        // An empty wiki on a roll needs no retry, because the roll will show when it has pages.
        (Pool::Others, _) | (Pool::Rolls, Outcome::Empty) => None,
        (Pool::Rosters, Outcome::Empty) => {
            let newcomer = Inputs {
                first_fetched_at: Some(candidate.added_at),
                ..Inputs::healthy(SiteKind::Wiki, None)
            };
            Some(schedule.interval(&newcomer, now).length)
        }
        _ => Some((known_for / 2).clamp(wikis.active, wikis.slowest.saturating_mul(24))),
    }
}
