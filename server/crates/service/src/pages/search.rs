//! Ranked search, and title suggestions for what is being typed.

use std::collections::HashMap;

use fetch::off_thread;
use protocol::{Host, SafeHtml, search::Query};
use store::FoundPage;

use super::Pages;
use crate::{base::Result, river::RiverQuery};

/// How many of a result's copies are named.
const MOST_COPIES: usize = 10;
const MOST_WIKIS: usize = 20;
const MOST_TITLES: usize = 6;

pub struct Results {
    pub results: Vec<SearchResult>,
    /// The number of results. A page and its copies count as one.
    pub total: usize,
    /// Whether older pages match too, beyond those counted in `total`.
    pub is_partial: bool,
    /// How many results to skip for the next page.
    pub next: Option<usize>,
    /// The query whose results these are, if the typed one has none.
    pub corrected: Option<String>,
    /// The wikis with the most pages that match, and how many wikis have any.
    pub wikis: Vec<(Host, usize)>,
    pub wiki_count: usize,
}

pub struct SearchResult {
    /// The page that matched, without its text.
    pub page: FoundPage,
    pub snippet: SafeHtml,
    /// The first few of the page's copies that also match.
    pub copies: Vec<FoundPage>,
    pub copy_count: usize,
}

impl Pages {
    /// Searches for the query's words in its wikis. Here the query's `before` is the number of
    /// results to skip. Unless `is_exact`, a query that finds nothing is corrected.
    pub async fn search(
        &self,
        query: &RiverQuery,
        limit: usize,
        is_exact: bool,
    ) -> Result<Results> {
        let store = &self.base.store;
        let typed = query.q.as_deref().unwrap_or_default();
        let sites = self.rivers.scope(query).await?.filter.sites_shown();
        let (mut ranked, mut corrected) =
            (store.search(&Query::parse(typed), sites.as_deref()).await?, None);
        if ranked.results.is_empty()
            && !is_exact
            && let Some((query, results)) = Box::pin(self.correct(typed, sites.as_deref())).await?
        {
            (ranked, corrected) = (results, Some(query));
        }
        let words = Query::parse(corrected.as_deref().unwrap_or(typed));
        let mut counts = ranked.by_wiki();
        let wiki_count = counts.len();
        counts.truncate(MOST_WIKIS);
        let mut hosts = store.hosts_numbered(&Vec::from_iter(counts.iter().map(|it| it.0))).await?;
        let wikis = counts
            .into_iter()
            .filter_map(|(id, count)| Some((hosts.remove(&id)?, count)))
            .collect();
        let total = ranked.results.len();
        let skip = query.before.and_then(|skip| skip.try_into().ok()).unwrap_or(0);
        let shown = ranked.results.iter().skip(skip).take(limit);
        let shown: Vec<Vec<i64>> =
            shown.map(|copies| copies.iter().map(|hit| hit.position).collect()).collect();
        let best: Vec<i64> = shown.iter().map(|copies| copies[0]).collect();
        let copies: Vec<i64> = shown
            .iter()
            .flat_map(|copies| copies.iter().skip(1).take(MOST_COPIES).copied())
            .collect();
        let pages = store
            .found_pages(&best, true)
            .await?
            .into_iter()
            .chain(store.found_pages(&copies, false).await?);
        let mut pages: HashMap<i64, FoundPage> = pages.map(|page| (page.position, page)).collect();
        let size = pages.values().map(|page| page.text.weight()).sum();
        let result = move |positions: Vec<i64>| {
            let mut page = pages.remove(&positions[0])?;
            let snippet = words.snippet_or_start(&std::mem::take(&mut page.text).plain());
            let copies =
                positions[1..].iter().filter_map(|position| pages.remove(position)).collect();
            Some(SearchResult { page, snippet, copies, copy_count: positions.len() - 1 })
        };
        let results =
            off_thread(size, move || shown.into_iter().filter_map(result).collect()).await;
        let next = Some(skip.saturating_add(limit)).filter(|next| *next < total);
        Ok(Results {
            results,
            total,
            is_partial: ranked.is_partial,
            next,
            corrected,
            wikis,
            wiki_count,
        })
    }

    /// Suggests pages by title. Titles that begin with the typed text come first, and shorter ones
    /// before longer, since those are nearest to it.
    pub async fn titles_like(&self, typed: &str, within: &RiverQuery) -> Result<Vec<FoundPage>> {
        let sites = self.rivers.scope(within).await?.filter.sites_shown();
        let ranked =
            self.base.store.search_titles(&Query::for_titles(typed), sites.as_deref()).await?;
        let best: Vec<i64> =
            ranked.results.iter().take(10 * MOST_TITLES).map(|copies| copies[0].position).collect();
        let mut pages = self.base.store.found_pages(&best, false).await?;
        let typed = typed.trim().to_lowercase();
        pages.sort_by_cached_key(|page| {
            (!page.title.to_lowercase().starts_with(&typed), page.title.len(), -page.position)
        });
        pages.truncate(MOST_TITLES);
        Ok(pages)
    }
}
