//! Ranked search, and title suggestions for what is being typed.

use std::collections::HashMap;

use fetch::off_thread;
use protocol::{SafeHtml, search::Query};
use store::FoundPage;

use super::Pages;
use crate::{base::Result, river::RiverQuery};

/// How many of a result's copies are named.
const MOST_COPIES: usize = 10;
const MOST_TITLES: usize = 6;

pub struct Results {
    pub results: Vec<SearchResult>,
    /// The number of results. A page and its copies count as one.
    pub total: usize,
    /// Whether older pages match too, beyond those counted in `total`.
    pub is_partial: bool,
    /// How many results to skip for the next page.
    pub next: Option<usize>,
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
    /// results to skip.
    pub async fn search(&self, query: &RiverQuery, limit: usize) -> Result<Results> {
        let store = &self.base.store;
        let words = Query::parse(query.q.as_deref().unwrap_or_default());
        let sites = self.rivers.scope(query).await?.filter.sites_shown();
        let ranked = store.search(&words, sites.as_deref()).await?;
        let total = ranked.results.len();
        let skip = query.before.and_then(|skip| skip.try_into().ok()).unwrap_or(0);
        let shown: Vec<Vec<i64>> = ranked.results.into_iter().skip(skip).take(limit).collect();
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
        Ok(Results { results, total, is_partial: ranked.is_partial, next })
    }

    /// Suggests pages by title. Titles that begin with the typed text come first, and shorter ones
    /// before longer, since those are nearest to it.
    pub async fn titles_like(&self, typed: &str) -> Result<Vec<FoundPage>> {
        let ranked = self.base.store.search_titles(&Query::for_titles(typed)).await?;
        let best: Vec<i64> =
            ranked.results.iter().take(10 * MOST_TITLES).map(|copies| copies[0]).collect();
        let mut pages = self.base.store.found_pages(&best, false).await?;
        let typed = typed.trim().to_lowercase();
        pages.sort_by_cached_key(|page| {
            (!page.title.to_lowercase().starts_with(&typed), page.title.len(), -page.position)
        });
        pages.truncate(MOST_TITLES);
        Ok(pages)
    }
}
