//! Finds what the sites in a mass failure have in common that healthy sites lack.

use std::{collections::BTreeMap, time::Duration};

use protocol::{Fault, SiteState, Timestamp, text::counted};
use serde::{Deserialize, Serialize};

use super::farm::SEVERAL;
use crate::{schedule::Schedule, settings::DAY, site::Site};

/// How many sites of a failing group are checked at once, to see how far the failure goes.
pub const SAMPLE: usize = 20;

/// A possible cause of a mass failure. Where two explain it equally well, the earlier variant wins.
/// This is a storage format.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Factor {
    Farm(String),
    Release { software: String, version: String },
    Address(String),
    Software(String),
    Error(String),
}

/// The traits of a site that a mass failure may be linked to.
#[derive(Clone, Copy, Debug, Default)]
pub struct Traits<'a> {
    pub domain: &'a str,
    pub address: Option<&'a str>,
    pub software: Option<&'a str>,
    pub version: Option<&'a str>,
    pub fault: Option<Fault>,
}

impl<'a> Traits<'a> {
    pub fn of(site: &'a Site) -> Self {
        Self {
            domain: &site.domain,
            address: site.health.address.as_deref(),
            software: site.facts.instance.software.as_deref(),
            version: site.facts.instance.version.as_deref(),
            fault: site.health.fault,
        }
    }

    pub fn factors(&self) -> Vec<Factor> {
        let release = self.software.zip(self.version);
        let factors = [
            Some(Factor::Farm(self.domain.into())),
            release.map(|(software, version)| Factor::Release {
                software: software.into(),
                version: version.into(),
            }),
            self.address.map(|address| Factor::Address(address.into())),
            self.software.map(|software| Factor::Software(software.into())),
            self.fault.map(|fault| Factor::Error(fault.label())),
        ];
        factors.into_iter().flatten().collect()
    }
}

impl Factor {
    pub fn fits(&self, site: &Site) -> bool {
        Traits::of(site).factors().contains(self)
    }
}

/// A search for a mass failure's cause, and for the sites that it affects.
pub struct Inquiry {
    since: Timestamp,
    suspects: Vec<Suspect>,
    /// When the failure began. A site that has answered since then is evidence against its own
    /// factors.
    pub began_at: Timestamp,
}

/// Whether the site went from up to unreachable at `since` or later, and belongs to no incident
/// yet.
fn has_fallen(site: &Site, since: Timestamp) -> bool {
    let health = &site.health;
    health.state.is_unreachable()
        && health.prior_state == SiteState::Up
        && health.state_since >= since
        && health.incident_id.is_none()
}

impl Inquiry {
    /// Starts an inquiry, or returns `None` if fewer than `fewest` of `sites` have gone down since
    /// `since`.
    pub fn open(sites: &[Site], since: Timestamp, fewest: usize) -> Option<Self> {
        let fallen: Vec<&Site> = sites.iter().filter(|site| has_fallen(site, since)).collect();
        let mut troubles: Vec<_> =
            fallen.iter().filter_map(|site| site.health.troubled_since).collect();
        troubles.sort();
        // The median is used, because one site may have been failing on its own long before.
        let began_at = troubles.get(troubles.len() / 2).copied().unwrap_or(since);
        let suspects = || suspects(fallen.iter().map(|site| Traits::of(site)));
        (fallen.len() >= fewest).then(|| Self { since, suspects: suspects(), began_at })
    }

    /// Counts a site whose last check was after `began_at`, and went well.
    pub fn hear(&mut self, healthy: Traits<'_>) {
        let factors = healthy.factors();
        for suspect in self.suspects.iter_mut().filter(|suspect| factors.contains(&suspect.factor))
        {
            suspect.healthy += 1;
        }
    }

    pub fn factor(&self) -> Option<&Factor> {
        common_factor(&self.suspects)
    }

    /// Returns how far back to look for affected sites. The failure may have begun right after
    /// their last answer, so other sites may have gone down with it before `since`.
    pub fn reaches_back_to(&self, sites: &[Site]) -> Timestamp {
        let answers =
            self.affected_sites(sites, self.since).filter_map(|site| site.health.answered_at);
        answers
            .max()
            .filter(|_| self.factor().is_some())
            .map_or(self.since, |last| last.min(self.since))
    }

    pub fn affected_sites<'a>(
        &'a self,
        sites: &'a [Site],
        since: Timestamp,
    ) -> impl Iterator<Item = &'a Site> {
        let factor = self.factor();
        sites.iter().filter(move |site| {
            has_fallen(site, since) && factor.is_none_or(|factor| factor.fits(site))
        })
    }
}

/// A mass failure ends when nine in ten of its sites are back, when most are back and only one or
/// two are not, or when it has not grown for a week.
pub fn is_over(sites: i64, still_down: i64, grew_at: Timestamp, now: Timestamp) -> bool {
    still_down * 10 <= sites
        || still_down * 2 < sites && still_down < SEVERAL as i64
        || now.since(grew_at) > 7 * DAY
}

/// A farm that falls again within this time of its return is flapping. Its incident is reopened,
/// and ends only when the farm has stayed up this long.
pub fn steady_after(schedule: &Schedule) -> Duration {
    schedule.wikis.slowest
}

/// Whether so many of a flapping farm's sites came back within [`steady_after`] that it was the farm
/// that did, and not one wiki with troubles of its own.
pub fn is_unsteady(sites: i64, returned: i64) -> bool {
    returned * 2 > sites
}

/// A factor that many of the fallen sites share.
#[derive(Clone, Debug, PartialEq)]
pub struct Suspect {
    pub factor: Factor,
    pub fallen: usize,
    /// How many sites with this factor have answered since the trouble began.
    pub healthy: usize,
}

pub fn suspects<'a>(fallen: impl ExactSizeIterator<Item = Traits<'a>>) -> Vec<Suspect> {
    // A factor needs only a third of the sites, so that two or three simultaneous failures are told
    // apart.
    let fewest = fallen.len().div_ceil(3).max(2);
    let mut counts = BTreeMap::new();
    for factor in fallen.flat_map(|site| site.factors()) {
        *counts.entry(factor).or_insert(0) += 1;
    }
    let shared = counts.into_iter().filter(|(_, fallen)| *fallen >= fewest);
    shared.map(|(factor, fallen)| Suspect { factor, fallen, healthy: 0 }).collect()
}

/// Returns the factor that covers the most fallen sites and the fewest healthy ones.
pub fn common_factor(suspects: &[Suspect]) -> Option<&Factor> {
    let score = |suspect: &Suspect| {
        // No healthy site has an error, so an error would always win. It is the last resort.
        let is_cause = !matches!(suspect.factor, Factor::Error(_));
        (is_cause, 1000 * suspect.fallen * suspect.fallen / (suspect.fallen + suspect.healthy))
    };
    let plausible = suspects.iter().filter(|suspect| suspect.fallen > suspect.healthy);
    plausible.rev().max_by_key(|suspect| score(suspect)).map(|suspect| &suspect.factor)
}

/// `fault` is how the latest of the sites failed.
pub fn summary(
    factor: Option<&Factor>,
    sites: usize,
    fault: Option<Fault>,
    is_flapping: bool,
) -> String {
    let sites = counted(sites, "site");
    match factor {
        Some(Factor::Farm(domain)) => {
            let cause = fault.map(|fault| format!(" ({})", fault.label())).unwrap_or_default();
            match fault {
                _ if is_flapping => format!(
                    "{sites} on the farm {domain} are flapping: they keep going down{cause} and coming back"
                ),
                Some(Fault::Challenge) => {
                    format!("{sites} on the farm {domain} put up a bot challenge that keeps us out")
                }
                Some(Fault::Refused) => format!(
                    "{sites} on the farm {domain} refuse our requests, so their pages are withheld"
                ),
                _ => format!("{sites} on the farm {domain} stopped answering{cause}"),
            }
        }
        Some(Factor::Release { software, version }) => {
            format!("{sites} running {software} {version} stopped answering")
        }
        Some(Factor::Address(address)) => {
            format!("{sites} at the address {address} stopped answering")
        }
        Some(Factor::Software(software)) => format!("{sites} running {software} stopped answering"),
        Some(Factor::Error(error)) => format!("{sites} failed with the same error: {error}"),
        None => format!("{sites} with nothing in common stopped answering"),
    }
}
