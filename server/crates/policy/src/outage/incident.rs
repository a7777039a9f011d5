//! What the sites in a mass failure share, and the healthy ones don't.

use std::collections::BTreeMap;

use protocol::text::counted;
use serde::{Deserialize, Serialize};

use crate::site::Site;

/// In order of preference where two explain a failure equally well. This is a storage format.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Factor {
    Farm(String),
    Release { software: String, version: String },
    Address(String),
    Software(String),
    Error(String),
}

/// A site's traits, any of which a failure may follow.
#[derive(Clone, Copy, Debug, Default)]
pub struct Traits<'a> {
    pub domain: &'a str,
    pub address: Option<&'a str>,
    pub software: Option<&'a str>,
    pub version: Option<&'a str>,
    pub error: Option<&'a str>,
}

impl<'a> Traits<'a> {
    pub fn of(site: &'a Site) -> Self {
        Self {
            domain: &site.domain,
            address: site.health.address.as_deref(),
            software: site.facts.instance.software.as_deref(),
            version: site.facts.instance.version.as_deref(),
            error: site.health.fault.as_deref(),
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
            self.error.map(|error| Factor::Error(error.into())),
        ];
        factors.into_iter().flatten().collect()
    }
}

/// A factor that many of the fallen sites share.
#[derive(Clone, Debug, PartialEq)]
pub struct Suspect {
    pub factor: Factor,
    pub fallen: usize,
    /// How many sites with this factor have answered since the trouble began. The caller counts them.
    pub healthy: usize,
}

pub fn suspects<'a>(fallen: impl ExactSizeIterator<Item = Traits<'a>>) -> Vec<Suspect> {
    // A third, so that two or three failures at once are told apart.
    let fewest = fallen.len().div_ceil(3).max(2);
    let mut counts = BTreeMap::new();
    for factor in fallen.flat_map(|site| site.factors()) {
        *counts.entry(factor).or_insert(0) += 1;
    }
    let shared = counts.into_iter().filter(|(_, fallen)| *fallen >= fewest);
    shared.map(|(factor, fallen)| Suspect { factor, fallen, healthy: 0 }).collect()
}

/// The suspect that covers the most fallen sites and the fewest healthy ones.
pub fn common_factor(suspects: &[Suspect]) -> Option<&Factor> {
    let score = |suspect: &Suspect| {
        // No healthy site has an error, so an error would always win. It is the last resort.
        let is_cause = !matches!(suspect.factor, Factor::Error(_));
        (is_cause, 1000 * suspect.fallen * suspect.fallen / (suspect.fallen + suspect.healthy))
    };
    let telling = suspects.iter().filter(|suspect| suspect.fallen > suspect.healthy);
    telling.rev().max_by_key(|suspect| score(suspect)).map(|suspect| &suspect.factor)
}

pub fn summary(factor: Option<&Factor>, sites: usize) -> String {
    let sites = counted(sites, "site");
    match factor {
        Some(Factor::Farm(domain)) => format!("{sites} on the farm {domain} stopped answering"),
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
