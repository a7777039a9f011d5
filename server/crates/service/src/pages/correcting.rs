//! Finds what a query that has no results may have meant. Only pages that are shown, on the wikis
//! that are searched, are consulted, so a correction reveals nothing else.

use std::collections::BTreeMap;

use fetch::off_thread;
use protocol::{
    Host,
    search::{Query, Typed},
};
use store::Ranked;

use super::Pages;
use crate::base::Result;

/// The most words that are respelled at once, since each has hundreds of neighbours.
const MOST_UNKNOWN: usize = 2;
/// A longer query of real words is only loosened.
const MOST_SUSPECTED: usize = 3;
/// How many pages are gathered, and how many of their titles or texts are read.
const MOST_PROBED: usize = 200;
const MOST_TITLES: usize = 40;
const MOST_TEXTS: usize = 8;

type Sites<'a> = Option<&'a [Host]>;

impl Pages {
    /// Returns another query and its results: one that is respelled, or else one with a word less.
    pub(super) async fn correct(
        &self,
        typed: &str,
        sites: Sites<'_>,
    ) -> Result<Option<(String, Ranked)>> {
        let store = &self.base.store;
        let Some(typed) = Typed::new(typed) else { return Ok(None) };
        let words = typed.clauses();
        let mut unknown = Vec::new();
        for (index, word) in words.iter().enumerate() {
            unknown.extend(
                store.probe(vec![word.clone()], sites, 1).await?.is_empty().then_some(index),
            );
        }
        let suspects = match unknown.len() {
            0 if words.len() <= MOST_SUSPECTED => {
                Vec::from_iter((0..words.len()).map(|index| vec![index]))
            }
            1..=MOST_UNKNOWN => vec![unknown.clone()],
            _ => Vec::new(),
        };
        let with_results = async |query: Option<String>| {
            let Some(query) = query else { return Result::Ok(None) };
            let ranked = store.search(&Query::parse(&query), sites).await?;
            Ok((!ranked.results.is_empty()).then_some((query, ranked)))
        };
        // A real word is taken for a slip only where that gives a title.
        for in_titles in [true, false].into_iter().take(if unknown.is_empty() { 1 } else { 2 }) {
            if let Some(found) =
                with_results(self.respelled(&typed, &suspects, in_titles, sites).await?).await?
            {
                return Ok(Some(found));
            }
        }
        let dropped = match unknown[..] {
            [only] if words.len() > 1 => Some(only),
            [] if words.len() > 2 => {
                // The wrong word is the one without which the rest still point at few pages.
                let mut counts = Vec::new();
                for index in (0..words.len()).rev() {
                    let rest = [&words[..index], &words[index + 1..]].concat();
                    counts.push((store.probe(rest, sites, MOST_TITLES).await?.len(), index));
                }
                counts.into_iter().filter(|it| it.0 > 0).min_by_key(|it| it.0).map(|it| it.1)
            }
            _ => None,
        };
        with_results(dropped.map(|index| typed.without(index))).await
    }

    /// Returns the respelling that is a page's whole title, or else the one that the most pages have.
    async fn respelled(
        &self,
        typed: &Typed<'_>,
        suspects: &[Vec<usize>],
        in_titles: bool,
        sites: Sites<'_>,
    ) -> Result<Option<String>> {
        let store = &self.base.store;
        let mut votes: BTreeMap<String, (bool, usize)> = BTreeMap::new();
        for suspects in suspects {
            let Some(clauses) = typed.varying(suspects, in_titles) else { continue };
            let mut hits = store
                .probe(clauses, sites, if in_titles { MOST_PROBED } else { MOST_TEXTS })
                .await?;
            hits.sort_by_key(|hit| hit.title_length);
            let positions = Vec::from_iter(hits.iter().take(MOST_TITLES).map(|hit| hit.position));
            let pages = store.found_pages(&positions, !in_titles).await?;
            let size = pages.iter().map(|page| page.text.weight()).sum();
            let read = |page: store::FoundPage| format!("{} {}", page.title, page.text.plain());
            let texts = off_thread(size, move || Vec::from_iter(pages.into_iter().map(read))).await;
            for (query, is_a_title) in typed.as_in(suspects, &texts) {
                let vote = votes.entry(query).or_default();
                *vote = (vote.0 || is_a_title, vote.1 + 1);
            }
        }
        Ok(votes.into_iter().max_by_key(|(_, vote)| *vote).map(|(query, _)| query))
    }
}
