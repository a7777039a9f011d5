//! A page's copies on other wikis.

use std::collections::HashMap;

use policy::pages::family::{Edits, Member};
use protocol::{Host, Scheme, Slug, Timestamp, text::fingerprint};
use sea_orm::FromQueryResult;

use super::versions::hosts;
use crate::{
    db::{
        Result, Store, Tx,
        sql::{BATCH, Sql, sql},
        words::PAGE_IS_SHOWN,
    },
    entities::family_fingerprint,
};

/// How many copies are compared with a page.
const MOST_COPIES: usize = 300;
/// How many of a wiki's latest forks, and how many of their copies in all, are looked at.
const MOST_FORKS: usize = 1000;
const MOST_COPIES_OF_FORKS: usize = 5000;

#[derive(FromQueryResult)]
struct Row {
    family: Option<i64>,
    slug: Slug,
    title: String,
    host: Host,
    scheme: Scheme,
    updated_at: Timestamp,
    sources: Option<String>,
    edition: Option<i64>,
    trail: Option<Vec<u8>>,
}

impl Row {
    fn select(which: Sql) -> Sql {
        let select = format!(
            "SELECT family, slug, pages.title, host, scheme, updated_at, coalesce(sources, origin) AS sources, edition, trail
             FROM pages LEFT JOIN versions ON versions.id = version_id CROSS JOIN sites WHERE sites.id = pages.site_id AND {PAGE_IS_SHOWN} AND"
        );
        sql!(select).then(which)
    }

    fn member(self) -> Member {
        let Self { host, scheme, updated_at, .. } = self;
        let edits = self.edition.zip(self.trail).map(|(edition, trail)| Edits { edition, trail });
        Member {
            host,
            scheme,
            updated_at,
            sources: hosts(&self.sources.unwrap_or_default()),
            edits,
        }
    }
}

#[derive(Debug, Default)]
pub struct Family {
    /// The page itself comes first.
    pub members: Vec<Member>,
    /// How many more copies there are.
    pub left_out: usize,
}

/// A wiki's fork of a page, with that page's other copies.
#[derive(Debug)]
pub struct Fork {
    pub slug: Slug,
    pub title: String,
    pub own: Member,
    pub others: Vec<Member>,
}

impl Store {
    /// Of the page that this item tells of. Its source and the last edited copies are in it.
    pub async fn family(&self, item_id: i64) -> Result<Family> {
        let own = sql!("pages.id = (SELECT page_id FROM items WHERE id = ?)", item_id);
        let Some(own) = Row::select(own).row::<Row>(&self.reader).await? else {
            return Ok(Family::default());
        };
        let (family, own) = (own.family, own.member());
        let others = sql!("family = ? AND host <> ?", family, own.host.clone());
        let order = sql!("ORDER BY origin IS NULL OR host IN")
            .then(Sql::list(own.sources.iter().chain([&own.host]).cloned()));
        let order = order.then(sql!(format!("DESC, updated_at DESC LIMIT {MOST_COPIES}")));
        let rows: Vec<Row> = Row::select(others.clone()).then(order).rows(&self.reader).await?;
        let count =
            sql!("SELECT count(*) FROM (").then(Row::select(others)).then(sql!(") AS copies"));
        let all = if rows.len() < MOST_COPIES {
            rows.len()
        } else {
            count.number(&self.reader).await? as usize
        };
        Ok(Family {
            left_out: all.saturating_sub(rows.len()),
            members: [own].into_iter().chain(rows.into_iter().map(Row::member)).collect(),
        })
    }

    /// The wiki's latest forks.
    pub async fn forks(&self, site_id: i64) -> Result<Vec<Fork>> {
        let which = sql!(
            format!(
                "pages.site_id = ? AND origin IS NOT NULL ORDER BY forked_at DESC LIMIT {MOST_FORKS}"
            ),
            site_id
        );
        let own: Vec<Row> = Row::select(which).rows(&self.reader).await?;
        let copies = sql!("pages.site_id <> ? AND family IN", site_id)
            .then(Sql::list(own.iter().filter_map(|row| row.family)));
        let copies =
            copies.then(sql!(format!("ORDER BY updated_at DESC LIMIT {MOST_COPIES_OF_FORKS}")));
        let mut others: HashMap<Option<i64>, Vec<Member>> = HashMap::new();
        for row in Row::select(copies).rows::<Row>(&self.reader).await? {
            others.entry(row.family).or_default().push(row.member());
        }
        let fork = |row: Row| Fork {
            slug: row.slug.clone(),
            title: row.title.clone(),
            others: others.remove(&row.family).unwrap_or_default(),
            own: row.member(),
        };
        Ok(own.into_iter().map(fork).collect())
    }
}

impl Tx {
    /// Gives each page its marks, and returns their families. Families that a page turns out to join become one.
    pub(super) async fn join_families(&self, pages: Vec<(i64, &[i64])>) -> Result<Vec<i64>> {
        let fingerprints: Vec<i64> =
            pages.iter().flat_map(|(_, fingerprints)| *fingerprints).copied().collect();
        let mut family_of: HashMap<i64, i64> = HashMap::new();
        for batch in fingerprints.chunks(BATCH) {
            // All who bear a mark are of one family, so one of them tells it.
            let query = sql!("SELECT column1 AS family_fingerprint, (SELECT family FROM family_fingerprints CROSS JOIN pages WHERE family_fingerprint = column1 AND pages.id = page_id LIMIT 1) AS family FROM (")
                .then(Sql::values(batch.iter().map(|family_fingerprint| Sql::list([*family_fingerprint]))))
                .then(sql!(") AS wanted"));
            let found: Vec<(i64, Option<i64>)> =
                query.packed("family_fingerprint, family", &self.db).await?;
            family_of.extend(
                found
                    .into_iter()
                    .filter_map(|(family_fingerprint, family)| Some((family_fingerprint, family?))),
            );
        }
        for (_, fingerprints) in &pages {
            let mut joined = Vec::from_iter(
                fingerprints
                    .iter()
                    .filter_map(|family_fingerprint| family_of.get(family_fingerprint).copied()),
            );
            let family =
                joined.pop().unwrap_or_else(|| fingerprint([format!("{fingerprints:?}").as_str()]));
            joined.retain(|other| *other != family);
            if !joined.is_empty() {
                family_of.values_mut().filter(|it| joined.contains(it)).for_each(|it| *it = family);
                let update = sql!("UPDATE pages SET family = ? WHERE family IN", family);
                update.then(Sql::list(joined)).run(&self.db).await?;
            }
            family_of.extend(
                fingerprints.iter().map(|family_fingerprint| (*family_fingerprint, family)),
            );
        }
        let rows = pages.iter().flat_map(|&(page_id, fingerprints)| {
            fingerprints.iter().map(move |&family_fingerprint| family_fingerprint::Model {
                family_fingerprint,
                page_id,
            })
        });
        self.put(Vec::from_iter(rows)).await?;
        // Every page has the mark of its own wiki.
        Ok(pages
            .iter()
            .map(|(_, fingerprints)| {
                fingerprints.first().map_or(0, |family_fingerprint| family_of[family_fingerprint])
            })
            .collect())
    }
}
