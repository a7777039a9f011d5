//! What is worth reading: the pages that wikis took up, the wikis that began or came back, and the
//! rosters on wiki pages.

use std::{cmp::Reverse, collections::HashMap, hash::Hash, time::Duration};

use policy::{
    pages::popularity::{MOST_OF_A_FARM, Takers},
    rules::visibility::shows_content,
    settings::DAY,
};
use protocol::{Host, PageName, Timestamp, lineage::DEFAULT_PAGES, search::Query};
use store::{Filter, FoundPage, Taken};

use super::Pages;
use crate::{base::Result, river::RiverQuery};

const LISTED: usize = 20;
/// This many are ranked exactly, once the wiki that holds each is known.
const SHORTLISTED: usize = 200;
/// Without a span, a wiki is new or back if it became so in this time.
const LATELY: Duration = DAY.saturating_mul(30);
/// A wiki is back if it had not been edited for this long.
const LONG_REST: Duration = DAY.saturating_mul(180);

pub struct Popular {
    pub name: PageName,
    pub title: String,
    /// How many other wikis took it up.
    pub wikis: usize,
}

#[derive(Clone)]
pub struct Arrival {
    pub host: Host,
    pub at: Timestamp,
    /// Its last edit before that, unless it is new.
    pub rested_since: Option<Timestamp>,
}

pub struct Explored {
    pub forked: Vec<Popular>,
    pub linked: Vec<Popular>,
    /// The pages whose forks the most wikis added to.
    pub discussed: Vec<Popular>,
}

/// The three lists of [`Explored`], each page with its count of wikis.
pub(super) struct Rankings([Vec<(PageName, usize)>; 3]);

fn best<K: Ord + Clone>(
    pages: HashMap<K, Takers<'_>>,
    are_chosen: bool,
    most: usize,
) -> Vec<(K, Takers<'_>)> {
    let mut pages = Vec::from_iter(pages.into_iter().filter(|(_, takers)| !takers.0.is_empty()));
    pages.sort_by_cached_key(|(key, takers)| (Reverse(takers.score(are_chosen)), key.clone()));
    pages.truncate(most);
    pages
}

fn gathered<'a, K: Hash + Eq>(
    votes: impl Iterator<Item = (K, &'a str, &'a str)>,
) -> HashMap<K, Takers<'a>> {
    let mut pages: HashMap<K, Takers<'_>> = HashMap::new();
    votes
        .for_each(|(key, host, domain)| _ = pages.entry(key).or_default().0.insert((host, domain)));
    pages
}

/// Ranks pages that are named as `HOST/SLUG`. A page's own wiki does not count for it.
fn ranked<'a>(
    pages: impl Iterator<Item = (String, Takers<'a>)>,
    are_chosen: bool,
) -> Vec<(PageName, usize)> {
    let votes = pages.flat_map(|(name, takers)| {
        takers.0.into_iter().map(move |(host, domain)| (name.clone(), host, domain))
    });
    let pages = gathered(votes.filter(|(name, host, _)| name.split('/').next() != Some(host)));
    best(pages, are_chosen, LISTED)
        .into_iter()
        .filter_map(|(name, takers)| Some((name.parse().ok()?, takers.0.len())))
        .collect()
}

impl Pages {
    /// Ranks pages by what the wikis that pass the query's filters did with them.
    pub async fn explore(&self, query: &RiverQuery) -> Result<Explored> {
        let (store, filter) = (&self.base.store, self.rivers.scope(query).await?.filter);
        let work = async {
            let (taken, links) =
                (store.taken(&filter).await?, store.links_leading_out(&filter).await?);
            let forked =
                self.rank_families(taken.iter().filter(|it| it.forked == 1), &filter).await?;
            let discussed =
                self.rank_families(taken.iter().filter(|it| it.wrote == 1), &filter).await?;
            Ok((
                Rankings([forked, self.rank_targets(&links, &filter).await?, discussed]),
                taken.len() + links.len(),
            ))
        };
        let rankings = self.rankings.get(&self.base, self.key(query, &filter).await?, work).await?;
        // A ranking may be some minutes old, and a page may have been withheld since.
        let held = store.held(rankings.0.iter().flatten().map(|it| it.0.clone()).collect()).await?;
        let popular = |(name, wikis): &(PageName, usize)| {
            Some(Popular {
                title: held.get(name)?.title.clone(),
                name: name.clone(),
                wikis: *wikis,
            })
        };
        let [forked, linked, discussed] =
            rankings.0.each_ref().map(|list| list.iter().filter_map(popular).collect());
        Ok(Explored { forked, linked, discussed })
    }

    async fn key(&self, query: &RiverQuery, filter: &Filter) -> Result<(RiverQuery, i64)> {
        // Other lists, such as the active wikis, change all the time, and only a roster's matter here.
        let lists =
            if filter.sites.is_some() { self.base.store.versions().await?.lists } else { 0 };
        Ok((RiverQuery { before: None, ..query.clone() }, lists))
    }

    /// Each family is named by its original, or else by the copy that was forked most.
    async fn rank_families(
        &self,
        taken: impl Iterator<Item = &Taken>,
        filter: &Filter,
    ) -> Result<Vec<(PageName, usize)>> {
        let families = gathered(taken.map(|it| (it.family, it.host.as_str(), it.domain.as_str())));
        let families = best(families, filter.sites.is_some(), 3 * LISTED);
        let copies =
            self.base.store.copies_in(&Vec::from_iter(families.iter().map(|it| it.0))).await?;
        let mut forks: HashMap<(i64, &String), usize> = HashMap::new();
        copies
            .iter()
            .filter_map(|it| Some((it.0, it.3.as_ref()?)))
            .for_each(|key| *forks.entry(key).or_default() += 1);
        let named = families.into_iter().filter_map(|(family, takers)| {
            let own = copies.iter().filter(|copy| copy.0 == family);
            let (_, host, slug, _) = own.max_by_key(|(_, host, _, origin)| {
                (origin.is_none(), forks.get(&(family, host)), Reverse(host))
            })?;
            Some((format!("{host}/{slug}"), takers))
        });
        Ok(ranked(named, filter.sites.is_some()))
    }

    async fn rank_targets(
        &self,
        links: &[(String, String, String)],
        filter: &Filter,
    ) -> Result<Vec<(PageName, usize)>> {
        let votes = links.iter().flat_map(|(host, domain, targets)| {
            let counts = move |target: &&str| {
                target
                    .split_once('/')
                    .is_some_and(|(to, slug)| to != host && !DEFAULT_PAGES.contains(&slug))
            };
            targets
                .split(' ')
                .filter(counts)
                .map(move |target| (target, host.as_str(), domain.as_str()))
        });
        let targets = best(gathered(votes), filter.sites.is_some(), SHORTLISTED).into_iter();
        let targets: Vec<(PageName, _)> =
            targets.filter_map(|(name, takers)| Some((name.parse().ok()?, takers))).collect();
        let held = self.base.store.held(targets.iter().map(|it| it.0.clone()).collect()).await?;
        let named = targets.into_iter().filter_map(|(name, takers)| {
            Some((format!("{}/{}", held.get(&name)?.host, name.slug), takers))
        });
        Ok(ranked(named, filter.sites.is_some()))
    }

    /// Returns the wikis that began in the query's span, and those that came back in it.
    pub async fn arrivals(&self, query: &RiverQuery) -> Result<[Vec<Arrival>; 2]> {
        let filter = self.rivers.scope(query).await?.filter;
        let work = self.find_arrivals(query, &filter);
        let found = self.arrivals.get(&self.base, self.key(query, &filter).await?, work).await?;
        // The lists may be some minutes old, and a wiki may have been withheld or removed since.
        let hosts = Vec::from_iter(found.iter().flatten().map(|wiki| wiki.host.clone()));
        let sites = self.sites_by_host(&hosts).await?;
        let is_shown = |wiki: &&Arrival| {
            sites.get(&wiki.host).is_some_and(|site| shows_content(site.health.state))
        };
        Ok(found.each_ref().map(|list| list.iter().filter(is_shown).cloned().collect()))
    }

    async fn find_arrivals(
        &self,
        query: &RiverQuery,
        filter: &Filter,
    ) -> Result<([Vec<Arrival>; 2], usize)> {
        let end = query.span.until.map_or(self.base.now(), |until| until.0);
        let edited = self
            .base
            .store
            .first_edits(filter, (query.span.start().unwrap_or(end - LATELY), end))
            .await?;
        let edited = Vec::from_iter(edited.into_iter().map(|(host, at, rested_since)| Arrival {
            host,
            at,
            rested_since,
        }));
        let listed = |is_meant: fn(&Arrival) -> bool| {
            let mut farms: HashMap<&str, usize> = HashMap::new();
            let mut listed = Vec::new();
            for wiki in edited.iter().filter(|wiki| is_meant(wiki)) {
                let count = farms.entry(wiki.host.domain()).or_default();
                *count += 1;
                if listed.len() < LISTED && (*count <= MOST_OF_A_FARM || filter.sites.is_some()) {
                    listed.push(wiki.clone());
                }
            }
            listed
        };
        let new = listed(|it| it.rested_since.is_none());
        let returning =
            listed(|it| it.rested_since.is_some_and(|last| it.at.since(last) >= LONG_REST));
        Ok(([new, returning], edited.len()))
    }

    /// Returns the pages with rosters on the query's wikis, among those last edited in its span.
    pub async fn roster_pages(&self, query: &RiverQuery) -> Result<Vec<FoundPage>> {
        let (store, filter) = (&self.base.store, self.rivers.scope(query).await?.filter);
        let ranked = store
            .search_titles(&Query::for_plugin("roster"), filter.sites_shown().as_deref())
            .await?;
        let positions = Vec::from_iter(
            ranked.results.iter().take(SHORTLISTED).map(|copies| copies[0].position),
        );
        let mut pages = store.found_pages(&positions, false).await?;
        let (first, last) = (
            query.span.start().unwrap_or_default(),
            query.span.until.map_or(Timestamp::NEVER, |it| it.0),
        );
        pages.retain(|page| {
            (first..=last).contains(&page.updated_at)
                && !DEFAULT_PAGES.contains(&page.slug.as_str())
                && !filter.not_sites.contains(&page.host)
        });
        pages.sort_by_cached_key(|page| positions.iter().position(|it| *it == page.position));
        pages.truncate(LISTED);
        Ok(pages)
    }
}
