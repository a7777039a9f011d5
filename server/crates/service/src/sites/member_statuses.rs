//! What is known of the hosts that a roster names.

use std::collections::HashMap;

use protocol::{Host, SiteKind, Timestamp};
use store::ListedWiki;

use super::Sites;
use crate::base::Result;

pub enum MemberStatus {
    /// A known wiki, with its canonical host if this name is an alias.
    Wiki(ListedWiki, Option<Host>),
    /// A candidate, before its first check.
    Untried,
    /// A candidate that answered, with no pages.
    Empty,
    /// A candidate at which no wiki answered.
    Failed,
}

impl MemberStatus {
    pub fn changed_at(&self) -> Option<Timestamp> {
        if let Self::Wiki(wiki, _) = self { wiki.changed_at } else { None }
    }

    pub fn new_name(&self) -> Option<&Host> {
        if let Self::Wiki(_, canonical) = self { canonical.as_ref() } else { None }
    }
}

impl Sites {
    /// Returns the status of each host. A host that is neither a wiki nor a candidate has no entry.
    pub async fn member_statuses(&self, hosts: &[Host]) -> Result<HashMap<Host, MemberStatus>> {
        let store = &self.base.store;
        let wikis = self.wikis(hosts).await?;
        let unknown_hosts =
            Vec::from_iter(hosts.iter().filter(|host| !wikis.contains_key(host)).cloned());
        let candidates = store.sites_in_order(&unknown_hosts).await?.into_iter();
        let candidates =
            candidates.filter(|site| site.candidate && site.kind == SiteKind::Wiki).map(|site| {
                let status = match site.health.checked_at {
                    None => MemberStatus::Untried,
                    Some(_) if site.awaits_its_first_page() => MemberStatus::Empty,
                    Some(_) => MemberStatus::Failed,
                };
                (site.identity.host, status)
            });
        let mut canonical_hosts: HashMap<Host, Host> = store
            .aliases(hosts)
            .await?
            .into_iter()
            .map(|alias| (alias.name, alias.canonical))
            .collect();
        let wikis = wikis.into_iter().map(|(host, wiki)| {
            (host.clone(), MemberStatus::Wiki(wiki, canonical_hosts.remove(&host)))
        });
        Ok(wikis.chain(candidates).collect())
    }
}
