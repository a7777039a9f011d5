//! How a host becomes a site.
//!
//! The operator and the directories add sites outright. A host that a stranger names is a candidate
//! until it answers with pages. Candidates are capped, swept, and in no list.

use std::{collections::HashMap, time::Duration};

use protocol::{FoundBy, Host, SiteKind, Timestamp, listings::Peer};

use crate::{
    health::Outcome,
    schedule::{Inputs, Schedule},
    settings::HOUR,
    site::Site,
};

/// Of one pool's candidates under one registrable domain, waiting or dead.
const MOST_A_DOMAIN: i64 = 20;
/// An open farm makes a wiki for any name that we ask for. So an empty one that a visitor named keeps
/// its place under the cap for this long, and a few such names an hour is all that we can be made to ask for.
pub const EMPTY_NAME_STAYS: Duration = HOUR;
/// A class's roster may name a whole farm.
const MOST_ON_ROSTERS_A_DOMAIN: i64 = 200;
const MOST_ON_ROSTERS: i64 = 50_000;
const MOST_ON_VISITORS_ROSTERS: i64 = 10_000;
/// How many instances peers lists may bring in under one domain, should they all answer.
const MOST_INSTANCES_A_DOMAIN: i64 = 200;
/// How many hosts one wiki can bring in by its roll, forks and references, or one page by its roster.
const MOST_NAMED: i64 = 5_000;

/// How many wikis under one domain strangers can have brought in that have served no page. A farm's
/// own roll has no other cap, and each wiki on it can give another roll.
const MOST_UNPROVEN_A_DOMAIN: i64 = 5_000;

/// Who has named a host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// Here a roster is a wiki's.
    By(FoundBy),
    /// The operator's.
    LocalRoster,
    VisitorsRoster,
    /// A roll, for a wiki of its own farm that it says has pages.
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
            // Its sitemap was read through the redirect.
            Self::By(Redirect) => false,
            Self::FarmsOwnRoll
            | Self::VisitorsRoster
            | Self::CutOffLine
            | Self::By(Peer | Roster | Fork | Reference | Visitor) => true,
        }
    }

    /// A roll speaks for its own domain only.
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
}

impl Known {
    /// A candidate gives way to the same host added in earnest. One that turned out to be no
    /// instance gives way to a wiki too, or a peers list could lock that wiki out.
    pub fn gives_way_to(self, kind: SiteKind, source: Source) -> bool {
        let is_no_instance = self.kind == SiteKind::Instance && self.was_tried;
        self.is_candidate
            && (!source.makes_a_candidate() || is_no_instance && kind == SiteKind::Wiki)
    }
}

/// Each has a cap of its own, so that a roster's dead members do not keep a visitor's wiki out.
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

/// What strangers have brought in so far.
#[derive(Debug, Default)]
pub struct Quotas {
    candidates: HashMap<(String, Pool), i64>,
    instances: HashMap<String, i64>,
    /// By domain, the wikis that came from strangers and have served no page.
    pub unproven: HashMap<String, i64>,
    /// By `found_via`.
    pub named: HashMap<String, i64>,
    /// Candidates on rosters, under any domain.
    pub on_rosters: i64,
    pub on_visitors_rosters: i64,
}

impl Quotas {
    /// Takes in so many stored hosts of one sort.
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

    /// Counts an unknown host in, if there is room for it. `via` is who named it.
    pub fn admit(
        &mut self,
        host: &Host,
        kind: SiteKind,
        source: Source,
        via: Option<&str>,
    ) -> bool {
        let (domain, found_by, is_candidate) =
            (host.domain(), source.found_by(), source.makes_a_candidate());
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

/// The candidates that share a visitor's cap are those found in these ways.
pub fn sharing_the_visitors_cap() -> impl Iterator<Item = FoundBy> {
    FoundBy::ALL.iter().copied().filter(|way| Pool::of(SiteKind::Wiki, *way) == Pool::Others)
}

/// Whether a candidate stands on a roster or a roll, and so is probably real.
pub fn is_listed(candidate: &Site) -> bool {
    Pool::of(candidate.kind, candidate.found_by) != Pool::Others
}

/// When a candidate that gave no pages is tried again. Most get one chance.
pub fn next_try(
    candidate: &Site,
    outcome: Outcome,
    schedule: &Schedule,
    now: Timestamp,
) -> Option<Duration> {
    let (wikis, known_for) = (&schedule.wikis, now.since(candidate.added_at));
    match (Pool::of(candidate.kind, candidate.found_by), outcome) {
        _ if known_for >= wikis.active_for => None,
        // A roll tells when it gets pages.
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
