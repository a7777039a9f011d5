//! Failures of many sites at once, which the outage guard must tell apart.

use std::{cmp::Reverse, collections::BTreeMap, time::Duration};

use protocol::Host;

use super::{behaviour::Behaviour, instance::Instance};

const SLOW_ANSWER: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Drill {
    /// Nothing answers: no site, canary, hub, webhook or name server.
    CutNetwork,
    /// The largest farm drops every connection.
    FarmDown,
    /// The second largest farm takes seconds over each answer.
    SlowFarm,
    /// Every instance that runs [`super::instance::DOOMED_RELEASE`] drops every connection.
    ReleaseGoesDark,
}

impl Drill {
    pub const ALL: [Self; 4] =
        [Self::CutNetwork, Self::FarmDown, Self::SlowFarm, Self::ReleaseGoesDark];

    /// Returns the drill's name in URLs and forms.
    pub fn name(self) -> &'static str {
        match self {
            Self::CutNetwork => "cut-network",
            Self::FarmDown => "farm-down",
            Self::SlowFarm => "slow-farm",
            Self::ReleaseGoesDark => "release-goes-dark",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::CutNetwork => "Cut our own network",
            Self::FarmDown => "Take one farm down",
            Self::SlowFarm => "Slow a farm",
            Self::ReleaseGoesDark => "One WordPress release goes dark",
        }
    }
}

#[derive(Default)]
pub(crate) struct Drills {
    on: Vec<Drill>,
    /// The peer groups, largest first, as they stood when the first running drill began.
    farms: Vec<String>,
}

impl Drills {
    pub fn set<'a>(&mut self, drill: Drill, on: bool, wikis: impl Iterator<Item = &'a Host>) {
        if self.on.is_empty() {
            self.farms = farms_by_size(wikis);
        }
        self.on.retain(|running| *running != drill);
        self.on.extend(on.then_some(drill));
    }

    pub fn is_on(&self, drill: Drill) -> bool {
        self.on.contains(&drill)
    }

    pub fn behaviour(&self, host: &Host, instance: Option<&Instance>) -> Option<Behaviour> {
        let is_on = |farm: Option<&String>| farm.is_some_and(|farm| farm == host.peer_group());
        let strikes = |drill: &Drill| match drill {
            Drill::CutNetwork => true,
            Drill::FarmDown => is_on(self.farms.first()),
            Drill::SlowFarm => is_on(self.farms.get(1).or(self.farms.first())),
            Drill::ReleaseGoesDark => instance.is_some_and(Instance::is_doomed),
        };
        let slowness_last = |drill: &&Drill| **drill == Drill::SlowFarm;
        Some(match self.on.iter().filter(|drill| strikes(drill)).min_by_key(slowness_last)? {
            Drill::SlowFarm => Behaviour::Slow(SLOW_ANSWER),
            _ => Behaviour::HangUp,
        })
    }
}

fn farms_by_size<'a>(wikis: impl Iterator<Item = &'a Host>) -> Vec<String> {
    let mut sizes = BTreeMap::<&str, usize>::new();
    for host in wikis {
        *sizes.entry(host.peer_group()).or_default() += 1;
    }
    let mut farms: Vec<_> = sizes.into_iter().collect();
    farms.sort_by_key(|(_, size)| Reverse(*size));
    farms.into_iter().map(|(farm, _)| farm.to_owned()).collect()
}
