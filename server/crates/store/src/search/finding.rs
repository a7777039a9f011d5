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
    if is_sqlite { sql!("search MATCH ?", for_fts5(clauses)) } else { for_postgres(clauses) }
}

fn quoted(terms: &[String], quote: char, between: &str) -> String {
    Vec::from_iter(terms.iter().map(|term| format!("{quote}{term}{quote}"))).join(between)
}

fn for_fts5(clauses: &[Clause]) -> String {
    let (mut wanted, mut excluded) = (Vec::new(), String::new());
    for clause in clauses {
        wanted.push(match clause {
            Clause::Phrase(terms) if terms.len() > 1 => format!("words : \"{}\"", terms.join(" ")),
            Clause::Phrase(terms) | Clause::AnyOf(terms) => {
                format!("({})", quoted(terms, '"', " OR "))
            }
            Clause::Prefix(start) => format!("\"{start}\"*"),
            Clause::Either(lists) => {
                format!("({})", Vec::from_iter(lists.iter().map(|it| for_fts5(it))).join(" OR "))
            }
            Clause::Not(list) => {
                excluded += &format!(" NOT {}", for_fts5(list));
                continue;
            }
        });
    }
    format!("({}){excluded}", wanted.join(" AND "))
}

/// A `tsvector` keeps too few positions for phrases, so those are looked for in `words`.
fn for_postgres(clauses: &[Clause]) -> Sql {
    let (mut terms, mut others) = (Vec::new(), Vec::new());
    for clause in clauses {
        match clause {
            Clause::Phrase(row) => {
                terms.push(quoted(row, '\'', " & "));
                others.extend(
                    (row.len() > 1)
                        .then(|| sql!("AND strpos(words, ?) > 0", format!(" {} ", row.join(" ")))),
                );
            }
            Clause::AnyOf(any) => terms.push(format!("({})", quoted(any, '\'', " | "))),
            Clause::Prefix(start) => terms.push(format!("'{start}':*")),
            Clause::Either(lists) => {
                let any = lists.iter().fold(sql!("AND (FALSE"), |all, list| {
                    all.then(sql!("OR")).then(for_postgres(list))
                });
                others.push(any.then(sql!(")")));
            }
            Clause::Not(list) => {
                others.push(sql!("AND NOT (").then(for_postgres(list)).then(sql!(")")))
            }
        }
    }
    let first = if terms.is_empty() {
        sql!("TRUE")
    } else {
        sql!("terms @@ CAST(? AS tsquery)", terms.join(" & "))
    };
    others.into_iter().fold(first, Sql::then)
}

/// A search's results, the best first. Each result holds a page and its copies
/// that also match.
#[derive(Debug, Default)]
pub struct Ranked {
    pub results: Vec<Vec<Hit>>,
    /// Whether more pages match than were gathered.
    pub is_partial: bool,
}

impl Ranked {
    /// Returns each wiki's id and how many of its pages match, the most first.
    pub fn by_wiki(&self) -> Vec<(i64, usize)> {
        let mut counts: HashMap<i64, usize> = HashMap::new();
        self.results.iter().flatten().for_each(|hit| *counts.entry(hit.site_id).or_default() += 1);
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|(id, count)| (std::cmp::Reverse(*count), *id));
        counts
    }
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
    pub async fn search_titles(&self, query: &Query, sites: Option<&[Host]>) -> Result<Ranked> {
        self.ranked(query, sites, MOST_FITS, &[Fit::IsTheTitle]).await
    }

    /// Returns the newest pages of `sites` that match all the clauses.
    pub async fn probe(
        &self,
        mut clauses: Vec<Clause>,
        sites: Option<&[Host]>,
        most: usize,
    ) -> Result<Vec<Hit>> {
        let on_sites = self.keep_to(sites, &mut clauses).await?;
        self.hits(&clauses, on_sites, 0, most).await
    }

    /// Keeps a search to `sites`, by one more clause or else by the condition that it returns.
    async fn keep_to(
        &self,
        sites: Option<&[Host]>,
        clauses: &mut Vec<Clause>,
    ) -> Result<Option<Sql>> {
        let Some(hosts) = sites else { return Ok(None) };
        let ids = self.ids_of_hosts(hosts).await?.into_values();
        if !(1..=MOST_SITE_TERMS).contains(&ids.len()) {
            return Ok(Some(
                sql!(formatcp!("AND pages.{SITE_ID_UNINDEXED} IN")).then(Sql::list(ids)),
            ));
        }
        clauses.push(Clause::AnyOf(ids.map(site_term).collect()));
        Ok(None)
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
        if clauses.is_empty() {
            return Ok(Ranked::default());
        }
        let on_sites = self.keep_to(sites, &mut clauses).await?;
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
            "SELECT search.rowid || ' ' || family || ' ' || length(pages.title) || ' ' || pages.site_id || CASE WHEN origin IS NULL THEN ' 1' ELSE ' 0' END AS hit FROM {tables}
             WHERE search_position = search.rowid AND position = search.rowid AND hidden = 0 AND search.rowid >= ? AND"
        ), from);
        let query = query.then(matching(clauses, self.is_sqlite())).then_some(on_sites);
        let numbers = self.newest_numbers(query, most).await?;
        let hits = numbers.as_chunks().0.iter();
        Ok(hits
            .map(|&[position, family, title_length, site_id, original]| Hit {
                position,
                family,
                title_length,
                site_id,
                is_original: original == 1,
            })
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
