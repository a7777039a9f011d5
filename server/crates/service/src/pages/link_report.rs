//! A wiki's links that lead nowhere, and its pages that nothing links to.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    sync::Arc,
};

use policy::site::Site;
use protocol::{Host, PageName, SiteState, Slug, lineage::is_built_in};
use serde::Serialize;
use store::Held;

use super::Pages;
use crate::base::Result;

/// How many wikis are named for each broken link.
const MOST_FOUND: usize = 10;

#[derive(Serialize)]
pub struct BrokenLink {
    /// The other wiki that it leads to, if it names one or that wiki is dead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub site: Option<Host>,
    pub slug: Slug,
    /// The slugs of the pages that have the link.
    pub from: BTreeSet<String>,
    /// The wikis that have a missing page's slug, or a copy of a dead wiki's page.
    pub found_on: Vec<String>,
}

#[derive(Serialize)]
pub struct LinkReport {
    pub missing: Vec<BrokenLink>,
    pub dead: Vec<BrokenLink>,
    pub orphans: Vec<Slug>,
}

/// A link that its own wiki does not satisfy.
struct Outward<'a> {
    from: &'a str,
    slug: Slug,
    /// The pages that it may mean, in order.
    meant: Vec<PageName>,
    /// Whether it names a wiki, as a reference does.
    is_named: bool,
}

/// Why a link is broken.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    Missing { on: Option<Host> },
    Dead(Host),
}

fn is_dead(site: &Site) -> bool {
    site.health.state.is_unreachable() || site.candidate && site.health.fault.is_some()
}

/// Whether we can tell which pages a reader would find on a wiki. We cannot if it is unread or
/// withheld.
pub(super) fn is_surveyed(host: &Host, sites: &HashMap<Host, Site>) -> bool {
    let is_read = |site: &Site| site.health.state == SiteState::Up || is_dead(site);
    sites.get(host).map_or(!host.is_on_the_web(), is_read)
}

impl Outward<'_> {
    /// Returns `None` unless the link is known to be broken.
    fn fault(&self, held: &HashMap<PageName, Held>, sites: &HashMap<Host, Site>) -> Option<Fault> {
        let holders = Vec::from_iter(self.meant.iter().filter_map(|name| held.get(name)));
        if let Some(first) = holders.first() {
            return holders
                .iter()
                .all(|it| it.state.is_unreachable())
                .then(|| Fault::Dead(first.host.clone()));
        }
        let named = self.meant.first().filter(|_| self.is_named).map(|name| name.host.clone());
        if let Some(host) = &named
            && is_dead(sites.get(host)?)
        {
            return Some(Fault::Dead(host.clone()));
        }
        let is_missing = !is_built_in(self.slug.as_str())
            && self.meant.iter().all(|name| is_surveyed(&name.host, sites));
        is_missing.then_some(Fault::Missing { on: named })
    }
}

impl Pages {
    pub async fn link_report(&self, host: &Host) -> Result<Arc<LinkReport>> {
        let site = self.admission.known_wiki(host).await?;
        let key =
            (site.host.clone(), site.facts.wiki.river_seq, self.base.store.versions().await?.lists);
        self.link_reports.get(&self.base, key, self.check_links(&site)).await
    }

    pub(super) async fn sites_by_host(&self, hosts: &[Host]) -> Result<HashMap<Host, Site>> {
        let sites = self.base.store.sites_in_order(hosts).await?;
        Ok(sites.into_iter().map(|site| (site.host.clone(), site)).collect())
    }

    async fn check_links(&self, site: &Site) -> Result<(LinkReport, usize)> {
        let store = &self.base.store;
        let pages = store.linking_pages(site.id).await?;
        let mut is_linked =
            HashMap::<_, _>::from_iter(pages.iter().map(|page| (page.0.as_str(), false)));
        let mut outward = Vec::new();
        for (from, sources, targets) in &pages {
            for target in targets.split_whitespace() {
                let (named, slug) = target.split_once('/').unwrap_or(("", target));
                let is_named = !["", site.host.as_str()].contains(&named);
                if let Some(is_linked) = is_linked.get_mut(slug).filter(|_| !is_named) {
                    *is_linked |= slug != from;
                } else if let Some(slug) = Slug::parse(slug) {
                    let hosts = if named.is_empty() { sources } else { named }
                        .split_whitespace()
                        .flat_map(Host::parse);
                    let meant = hosts.map(|host| PageName { host, slug: slug.clone() }).collect();
                    outward.push(Outward { from, slug, meant, is_named });
                }
            }
        }
        let meant = HashSet::<_>::from_iter(outward.iter().flat_map(|link| &link.meant));
        let hosts = HashSet::<_>::from_iter(meant.iter().map(|name| name.host.clone()));
        let held = store.held(meant.into_iter().cloned().collect()).await?;
        let sites = self.sites_by_host(&Vec::from_iter(hosts)).await?;
        let mut broken: BTreeMap<(Fault, &Slug), BTreeSet<String>> = BTreeMap::new();
        for link in &outward {
            if let Some(fault) = link.fault(&held, &sites) {
                broken.entry((fault, &link.slug)).or_default().insert(link.from.into());
            }
        }

        let slugs = BTreeSet::from_iter(broken.keys().map(|(_, slug)| slug.as_str()));
        let living = store.living_pages(&Vec::from_iter(slugs)).await?;
        let mut by_slug: HashMap<&str, Vec<_>> = HashMap::new();
        living.iter().for_each(|page| by_slug.entry(&page.0).or_default().push(page));
        let link = |((fault, slug), from): ((Fault, &Slug), _)| {
            let mut found = by_slug.get(slug.as_str()).cloned().unwrap_or_default();
            if let Fault::Dead(host) = &fault {
                let forks = found.iter().filter(|page| page.3.as_deref() == Some(host.as_str()));
                let own = held.get(&PageName { host: host.clone(), slug: slug.clone() });
                let families =
                    Vec::from_iter(forks.map(|page| page.2).chain(own.map(|it| it.family)));
                found.retain(|page| families.contains(&page.2));
            }
            let found_on = found.into_iter().take(MOST_FOUND).map(|page| page.1.clone()).collect();
            let site = match fault {
                Fault::Missing { on } => on,
                Fault::Dead(host) => Some(host),
            };
            BrokenLink { site, slug: slug.clone(), from, found_on }
        };
        let mut broken = Vec::from_iter(broken);
        broken.sort_by_key(|(_, from)| std::cmp::Reverse(from.len()));
        let (dead, missing): (Vec<_>, Vec<_>) =
            broken.into_iter().partition(|((fault, _), _)| matches!(fault, Fault::Dead(_)));
        let [dead, missing] = [dead, missing].map(|links| links.into_iter().map(link).collect());

        let unlinked =
            is_linked.into_iter().filter(|(slug, is_linked)| !is_linked && !is_built_in(slug));
        let mut orphans = Vec::from_iter(unlinked.filter_map(|(slug, _)| Slug::parse(slug)));
        let linked = store.linked_from_elsewhere(site.id, &site.host, &orphans).await?;
        orphans.retain(|slug| !linked.contains(slug));
        orphans.sort();
        Ok((LinkReport { missing, dead, orphans }, pages.len() + outward.len()))
    }
}
