//! A page's copies on other wikis.

use std::collections::HashMap;

use policy::pages::family::{Edits, Member};
use protocol::{Host, Scheme, Slug, Timestamp, text::fingerprint};
use sea_orm::FromQueryResult;

use super::versions::hosts;
use crate::{
    db::{
        Result, Store, Tx,
        hints::JOIN_IN_ORDER,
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
             FROM pages LEFT JOIN versions ON versions.id = version_id {JOIN_IN_ORDER} sites WHERE sites.id = pages.site_id AND {PAGE_IS_SHOWN} AND"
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
    /// The page and its copies. The page itself comes first.
    pub members: Vec<Member>,
    /// How many more copies there are.
    pub left_out: usize,
}

/// A wiki's copy of a page, with that page's other copies.
#[derive(Debug)]
pub struct Fork {
    pub slug: Slug,
    pub title: String,
    pub own: Member,
    pub others: Vec<Member>,
}

impl Store {
    /// Returns the family of this item's page. If it is too large, the originals, the page's
    /// sources and the most recently edited copies are kept.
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

    /// Returns the wiki's latest forks.
    pub async fn forks(&self, site_id: i64) -> Result<Vec<Fork>> {
        let which = format!(
            "pages.site_id = ? AND origin IS NOT NULL ORDER BY forked_at DESC LIMIT {MOST_FORKS}"
        );
        self.with_copies(site_id, sql!(which, site_id)).await
    }

    /// Returns the wiki's pages that others have forked from it, the last edited first.
    pub async fn forked_pages(&self, site_id: i64, host: &Host) -> Result<Vec<Fork>> {
        let which = format!(
            "pages.site_id = ? AND slug IN (SELECT slug FROM pages WHERE origin = ?) ORDER BY updated_at DESC LIMIT {MOST_FORKS}"
        );
        self.with_copies(site_id, sql!(which, site_id, host.clone())).await
    }

    async fn with_copies(&self, site_id: i64, which: Sql) -> Result<Vec<Fork>> {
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
    /// Stores each page's fingerprints, and returns each page's family. If a page matches several
    /// families, they are merged.
    pub(super) async fn join_families(&self, pages: Vec<(i64, &[i64])>) -> Result<Vec<i64>> {
        let fingerprints: Vec<i64> =
            pages.iter().flat_map(|(_, fingerprints)| *fingerprints).copied().collect();
        let mut family_of: HashMap<i64, i64> = HashMap::new();
        for batch in fingerprints.chunks(BATCH) {
            // All pages with a fingerprint are in one family, so any one of them gives its id.
            // `family_fingerprints` comes first in the join, so that only that page is looked up.
            let query = sql!("SELECT column1 AS family_fingerprint, (SELECT family FROM family_fingerprints CROSS JOIN pages WHERE family_fingerprint = column1 AND pages.id = page_id LIMIT 1) AS family FROM (")
                .then(Sql::values(batch.iter().map(|key| Sql::list([*key]))))
                .then(sql!(") AS wanted"));
            let found: Vec<(i64, Option<i64>)> =
                query.packed("family_fingerprint, family", &self.db).await?;
            family_of.extend(found.into_iter().filter_map(|(key, family)| Some((key, family?))));
        }
        for (_, fingerprints) in &pages {
            let mut joined =
                Vec::from_iter(fingerprints.iter().filter_map(|key| family_of.get(key).copied()));
            let family =
                joined.pop().unwrap_or_else(|| fingerprint([format!("{fingerprints:?}").as_str()]));
            joined.retain(|other| *other != family);
            if !joined.is_empty() {
                family_of.values_mut().filter(|it| joined.contains(it)).for_each(|it| *it = family);
                let update = sql!("UPDATE pages SET family = ? WHERE family IN", family);
                update.then(Sql::list(joined)).run(&self.db).await?;
            }
            family_of.extend(fingerprints.iter().map(|key| (*key, family)));
        }
        let rows = pages.iter().flat_map(|&(page_id, fingerprints)| {
            fingerprints.iter().map(move |&family_fingerprint| family_fingerprint::Model {
                family_fingerprint,
                page_id,
            })
        });
        self.put(Vec::from_iter(rows)).await?;
        // Every page has at least one fingerprint, the one made from its own wiki.
        Ok(pages
            .iter()
            .map(|(_, fingerprints)| fingerprints.first().map_or(0, |key| family_of[key]))
            .collect())
    }
}
