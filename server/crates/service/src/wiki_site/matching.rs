//! Answering a wiki's `search` item.

use std::collections::BTreeMap;

use protocol::{Find, Host, Match, Slug, search::alternatives};

use super::WikiSite;
use crate::{
    base::{Error, Result},
    river::parameter,
};

const MOST_TOKENS: usize = 200;
/// The most pages in an answer. The wiki's client draws a flag for each.
const MOST_PAGES: usize = 1000;

pub struct Question {
    pub query: String,
    pub find: Find,
    pub how: Match,
}

pub struct Matches {
    pub sites: BTreeMap<Slug, Vec<Host>>,
    /// Whether older pages match too.
    pub is_partial: bool,
}

impl Question {
    /// Parses the search plugin's form. Unknown fields are ignored.
    pub fn parse(form: &str) -> Result<Self> {
        let find = parameter(form, "find")?;
        let how = parameter(form, "match")?;
        let query: String = parameter(form, "query")?
            .ok_or_else(|| Error::invalid("query: send what to look for, between spaces"))?;
        if query.split_whitespace().count() > MOST_TOKENS {
            return Err(Error::invalid(format!(
                "query: at most {MOST_TOKENS} tokens can be looked for"
            )));
        }
        Ok(Self { query, find: find.unwrap_or(Find::Words), how: how.unwrap_or(Match::And) })
    }
}

impl WikiSite {
    pub async fn matches(&self, Question { query, find, how }: &Question) -> Result<Matches> {
        let store = &self.base.store;
        let mut positions =
            store.matches(&alternatives(*find, *how, query), MOST_PAGES + 1).await?;
        let is_partial = positions.drain(positions.len().min(MOST_PAGES)..).count() > 0;
        let mut sites = BTreeMap::<Slug, Vec<Host>>::new();
        for page in store.found_pages(&positions, false).await? {
            sites.entry(page.slug).or_default().push(page.host);
        }
        sites.values_mut().for_each(|hosts| hosts.sort());
        Ok(Matches { sites, is_partial })
    }
}
