//! Querying the search index.

use std::collections::{BTreeSet, HashMap};

use const_format::formatcp;
use policy::pages::ranking::{self, FITS, Hit, MOST_FITS, MOST_MATCHES};
use protocol::{
    Host, Slug, Timestamp,
    search::{Clause, Fit, Query, site_term},
};
use sea_orm::FromQueryResult;

use crate::db::{
    Result, Store,
    hints::{JOIN_IN_ORDER, SITE_ID_UNINDEXED},
    sql::{BATCH, Sql, sql},
};
use crate::pages::versions::{NO_TEXT, PageText, TEXT_COLUMNS};

/// A search of more wikis than this filters by site after the index has answered, instead of in the
/// index.
const MOST_SITE_TERMS: usize = 200;

/// Returns the condition that a row of the `search` table matches all the clauses.
pub(crate) fn matching(clauses: &[Clause], is_sqlite: bool) -> Sql {
    let joined = |terms: &[String], quote: char, between: &str| {
        terms.iter().map(|term| format!("{quote}{term}{quote}")).collect::<Vec<_>>().join(between)
    };
    let written = |clause: &Clause| match (clause, is_sqlite) {
        (Clause::Phrase(terms), true) if terms.len() > 1 => {
            format!("words : \"{}\"", terms.join(" "))
        }
        (Clause::Phrase(terms) | Clause::AnyOf(terms), true) => {
            format!("({})", joined(terms, '"', " OR "))
        }
        (Clause::Prefix(start), true) => format!("\"{start}\"*"),
        (Clause::Phrase(terms), false) => joined(terms, '\'', " & "),
        (Clause::AnyOf(terms), false) => format!("({})", joined(terms, '\'', " | ")),
        (Clause::Prefix(start), false) => format!("'{start}':*"),
    };
    let written: Vec<String> = clauses.iter().map(written).collect();
    if is_sqlite {
        return sql!("search MATCH ?", written.join(" AND "));
    }
    let in_a_row = clauses.iter().filter_map(|clause| match clause {
        Clause::Phrase(terms) if terms.len() > 1 => {
            Some(sql!("AND strpos(words, ?) > 0", format!(" {} ", terms.join(" "))))
        }
        _ => None,
    });
    in_a_row.fold(sql!("terms @@ CAST(? AS tsquery)", written.join(" & ")), Sql::then)
}

/// A search's results, the best first. Each result holds the positions of a page and of its copies
/// that also match.
#[derive(Debug, Default)]
pub struct Ranked {
    pub results: Vec<Vec<i64>>,
    /// Whether more pages match than were gathered.
    pub is_partial: bool,
}

#[derive(Clone, Debug, FromQueryResult)]
pub struct FoundPage {
    pub position: i64,
    pub host: Host,
    pub slug: Slug,
    pub title: String,
    pub updated_at: Timestamp,
    /// The page's text, which is empty unless it was asked for.
    #[sea_orm(nested)]
    pub text: PageText,
}

impl Store {
    /// Searches the pages of `sites`, or of all wikis if that is `None`.
    pub async fn search(&self, query: &Query, sites: Option<&[Host]>) -> Result<Ranked> {
        self.ranked(query, sites, MOST_MATCHES, &FITS).await
    }

    /// Searches the titles, with a query made by [`Query::for_titles`].
    pub async fn search_titles(&self, query: &Query) -> Result<Ranked> {
        self.ranked(query, None, MOST_FITS, &[Fit::IsTheTitle]).await
    }

    /// Returns the positions of the newest pages that match all the clauses of any of the
    /// `alternatives`.
    pub async fn matches(&self, alternatives: &[Vec<Clause>], most: usize) -> Result<Vec<i64>> {
        let mut positions = BTreeSet::new();
        for clauses in alternatives {
            positions
                .extend(self.hits(clauses, None, 0, most).await?.iter().map(|hit| hit.position));
        }
        Ok(positions.into_iter().rev().take(most).collect())
    }

    async fn ranked(
        &self,
        query: &Query,
        sites: Option<&[Host]>,
        most: usize,
        fits: &[Fit],
    ) -> Result<Ranked> {
        let mut clauses = query.clauses().to_vec();
        let mut on_sites = None;
        if clauses.is_empty() {
            return Ok(Ranked::default());
        }
        if let Some(hosts) = sites {
            let ids: Vec<i64> = sql!("SELECT id FROM sites WHERE host IN")
                .then(Sql::list(hosts.to_vec()))
                .column(&self.reader)
                .await?;
            match ids.len() {
                1..=MOST_SITE_TERMS => {
                    clauses.push(Clause::AnyOf(ids.into_iter().map(site_term).collect()))
                }
                _ => {
                    on_sites = Some(
                        sql!(formatcp!("AND pages.{SITE_ID_UNINDEXED} IN")).then(Sql::list(ids)),
                    )
                }
            }
        }
        let matches = self.hits(&clauses, on_sites.clone(), 0, most).await?;
        let is_partial = matches.len() == most;
        let oldest = matches.iter().map(|hit| hit.position).min().unwrap_or_default();
        let known: HashMap<i64, Hit> = matches.iter().map(|hit| (hit.position, *hit)).collect();
        let mut fitting = Vec::new();
        for &fit in fits.iter().filter(|_| matches.len() > 1) {
            let Some(mut wanted) = query.clauses_for(fit) else { continue };
            let reaches_further = is_partial && ranking::is_sought_everywhere(fit);
            let hits = if reaches_further || on_sites.is_some() {
                wanted.extend_from_slice(&clauses);
                let from = if reaches_further { 0 } else { oldest };
                self.hits(&wanted, on_sites.clone(), from, MOST_FITS).await?
            } else {
                wanted.extend(clauses.iter().filter(|clause| !fit.implies(clause)).cloned());
                let positions = self.indexed_positions(&wanted, oldest).await?;
                positions.iter().filter_map(|position| known.get(position).copied()).collect()
            };
            fitting.push((fit, hits));
        }
        Ok(Ranked { results: ranking::rank(matches, fitting), is_partial })
    }

    /// Returns the newest matching pages that are shown, from the position `from` up.
    async fn hits(
        &self,
        clauses: &[Clause],
        on_sites: Option<Sql>,
        from: i64,
        most: usize,
    ) -> Result<Vec<Hit>> {
        // `search` comes first in the join, because it finds the matches and gives them in order.
        // The two named indexes hold every column that is needed, so SQLite reads neither table.
        let tables = match self.is_sqlite() {
            true => {
                "search CROSS JOIN pages INDEXED BY pages_found CROSS JOIN items INDEXED BY items_river"
            }
            false => "search, pages, items",
        };
        let query = sql!(format!(
            "SELECT search.rowid || ' ' || family || ' ' || length(pages.title) AS hit FROM {tables}
             WHERE search_position = search.rowid AND position = search.rowid AND hidden = 0 AND search.rowid >= ? AND"
        ), from);
        let query = query.then(matching(clauses, self.is_sqlite())).then_some(on_sites);
        let numbers = self.newest_numbers(query, most).await?;
        let hits = numbers.as_chunks().0.iter();
        Ok(hits
            .map(|&[position, family, title_length]| Hit { position, family, title_length })
            .collect())
    }

    /// Returns the positions of matching pages from the index alone. That is quicker, but includes
    /// withheld pages.
    async fn indexed_positions(&self, clauses: &[Clause], from: i64) -> Result<Vec<i64>> {
        let query =
            sql!("SELECT CAST(rowid AS text) AS hit FROM search WHERE rowid >= ? AND", from);
        self.newest_numbers(query.then(matching(clauses, self.is_sqlite())), MOST_FITS).await
    }

    /// Returns the numbers in the newest hits. They are fetched as one string, since rows would
    /// cost more than finding them does.
    async fn newest_numbers(&self, hits: Sql, most: usize) -> Result<Vec<i64>> {
        let query = sql!("SELECT string_agg(hit, ' ') FROM (").then(hits);
        let query = query.then(sql!(format!("ORDER BY search.rowid DESC LIMIT {most}) AS hits")));
        let all = query.column::<Option<String>>(&self.reader).await?.pop().flatten();
        Ok(all.unwrap_or_default().split(' ').filter_map(|number| number.parse().ok()).collect())
    }

    /// Returns the pages at these positions, in no particular order.
    pub async fn found_pages(&self, positions: &[i64], with_text: bool) -> Result<Vec<FoundPage>> {
        let mut pages = Vec::new();
        let text = if with_text { TEXT_COLUMNS } else { NO_TEXT };
        for batch in positions.chunks(BATCH) {
            let query = sql!(format!(
                "SELECT search_position AS position, host, slug, pages.title, updated_at, {text}
                 FROM pages {JOIN_IN_ORDER} sites LEFT JOIN versions ON versions.id = version_id WHERE sites.id = pages.site_id AND search_position IN"
            ));
            pages.extend(query.then(Sql::list(batch.to_vec())).rows(&self.reader).await?);
        }
        Ok(pages)
    }
}
