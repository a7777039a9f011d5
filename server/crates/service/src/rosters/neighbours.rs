//! Finds wikis that a roster's members fork from and link to, but that are not members.

use std::{
    cmp::Reverse,
    collections::{BTreeSet, HashMap, HashSet},
};

use protocol::Host;

use super::Rosters;
use crate::base::Result;

const MOST_NEIGHBOURS: usize = 8;

#[derive(Debug, Default)]
pub struct Ties {
    /// The members that forked from this wiki or linked to it.
    pub members: BTreeSet<Host>,
    pub forked_pages: i64,
    pub linking_pages: i64,
}

impl Rosters {
    /// Lists the neighbours of these members. Wikis that the most members fork from or link to come
    /// first.
    pub async fn neighbours(&self, members: &[Host]) -> Result<Vec<(Host, Ties)>> {
        let aliases = self.base.store.aliases(members).await?;
        let mut member_hosts = members.to_vec();
        member_hosts.extend(aliases.into_iter().map(|alias| alias.canonical));
        let present: HashSet<&Host> = member_hosts.iter().collect();
        let mut found: HashMap<Host, Ties> = HashMap::new();
        for tie in self.base.store.ties_from(&member_hosts).await? {
            if !present.contains(&tie.to) {
                let ties = found.entry(tie.to).or_default();
                ties.members.insert(tie.from);
                *(if tie.is_fork { &mut ties.forked_pages } else { &mut ties.linking_pages }) +=
                    tie.pages;
            }
        }
        let mut found = Vec::from_iter(found);
        found.sort_by_key(|(host, ties)| {
            (Reverse((ties.members.len(), ties.forked_pages + ties.linking_pages)), host.clone())
        });
        found.truncate(MOST_NEIGHBOURS);
        Ok(found)
    }
}
