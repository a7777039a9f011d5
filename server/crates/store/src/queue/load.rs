//! How busy each domain is, while leases are being handed out.

use std::collections::HashMap;

use policy::{
    schedule::slots::{Claim, Lane, Slots},
    settings::Wikis,
};
use protocol::Timestamp;
use sea_orm::ConnectionTrait;

use super::reservations;
use crate::{
    db::{Result, sql::sql},
    entities::Lease,
};

/// What a crawler has room for.
#[derive(Clone, Debug)]
pub struct Demand<'a> {
    pub owner: &'a str,
    pub now: Timestamp,
    /// A site that has been checked before is due only if its next check is at or before this time.
    pub due_by: Timestamp,
    pub expires_at: Timestamp,
    pub per_domain: usize,
    pub wikis: &'a Wikis,
    pub checks: Vec<(Lane, usize)>,
    pub background: usize,
}

#[derive(Default)]
pub(super) struct Domain {
    pub slots: Slots,
    /// Whether the domain has asked us to wait.
    pub is_held: bool,
    is_fetching_pages: bool,
    /// Whether background fetches must pause, because they have reached their rate limit.
    is_resting: bool,
}

/// How busy each domain is, with the leases that are being handed out.
pub(super) struct Load<'a> {
    pub demand: &'a Demand<'a>,
    pub domains: HashMap<String, Domain>,
    pub granted: Vec<Lease>,
}

impl<'a> Load<'a> {
    pub async fn read(db: &impl ConnectionTrait, demand: &'a Demand<'a>) -> Result<Self> {
        let mut load = Self { demand, domains: HashMap::new(), granted: Vec::new() };
        // `leases` comes first in the join, because there are far fewer leases than sites.
        let leases = "SELECT leases.domain, background, lane FROM leases CROSS JOIN sites WHERE sites.id = site_id";
        for (name, background, lane) in sql!(leases).tuples::<(String, bool, i32)>(db).await? {
            load.occupy(name, (!background).then(|| Lane::from_number(lane)));
        }
        let reservations =
            "SELECT domain, count(*) FROM reservations WHERE expires_at > ? GROUP BY domain";
        for (name, count) in sql!(reservations, demand.now).tuples::<(String, i64)>(db).await? {
            load.domains.entry(name).or_default().slots.others +=
                reservations::share(demand.per_domain).min(count as usize);
        }
        let holds = sql!("SELECT domain, background FROM holds WHERE expires_at > ?", demand.now);
        for (name, background) in holds.tuples::<(String, bool)>(db).await? {
            let domain = load.domains.entry(name).or_default();
            *if background { &mut domain.is_resting } else { &mut domain.is_held } = true;
        }
        Ok(load)
    }

    /// Takes one of a domain's slots. `lane` is `None` for a page fetch.
    fn occupy(&mut self, name: String, lane: Option<Lane>) {
        let domain = self.domains.entry(name).or_default();
        match lane {
            Some(lane) => domain.slots.take(lane),
            None => {
                (domain.slots.others, domain.is_fetching_pages) = (domain.slots.others + 1, true)
            }
        }
    }

    pub fn grant(&mut self, site_id: i64, domain: String, lane: Option<Lane>) {
        let Demand { owner, expires_at, .. } = *self.demand;
        self.occupy(domain.clone(), lane);
        let background = lane.is_none();
        self.granted.push(Lease { site_id, domain, owner: owner.into(), background, expires_at });
    }

    pub fn can_check(&self, name: &str, lane: Lane) -> bool {
        self.domains.get(name).is_none_or(|domain| {
            !domain.is_held && domain.slots.have_room_for(lane, self.demand.per_domain)
        })
    }

    pub fn can_read(&self, name: &str, is_awaited: bool) -> bool {
        self.domains.get(name).is_none_or(|domain| {
            let is_busy = domain.is_fetching_pages || domain.slots.are_full(self.demand.per_domain);
            !domain.is_held && !is_busy && (is_awaited || !domain.is_resting)
        })
    }

    /// Gives one domain's free slots to its highest claims, as far as each lane has `room`.
    pub fn share_out(
        &mut self,
        name: &str,
        mut claims: Vec<(i64, Claim)>,
        room: &mut HashMap<Lane, usize>,
    ) {
        let Demand { per_domain, wikis, .. } = *self.demand;
        let idle = Slots::default();
        loop {
            claims.retain(|(_, claim)| room[&claim.lane] > 0 && self.can_check(name, claim.lane));
            let slots = self.domains.get(name).map_or(&idle, |domain| &domain.slots);
            let ranks = claims.iter().map(|(_, claim)| slots.rank(claim, per_domain, wikis));
            // Among equal ranks, the claim that comes first in its lane's order wins.
            let Some((best, _)) = ranks.enumerate().min_by(|a, b| b.1.total_cmp(&a.1)) else {
                return;
            };
            let (site_id, claim) = claims.remove(best);
            room.entry(claim.lane).and_modify(|room| *room -= 1);
            self.grant(site_id, name.into(), Some(claim.lane));
        }
    }
}
