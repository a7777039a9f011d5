//! A wiki's standing in the federation: which of its pages are forked and linked to, who its
//! neighbours are, and who lists it.

use std::{cmp::Reverse, collections::HashMap};

use protocol::{Concern, Host, PageName, Slug};
use sea_orm::FromQueryResult;

use super::{
    links::target,
    versions::{PageText, TEXT_COLUMNS},
};
use crate::db::{
    Result, Store,
    hints::{JOIN_IN_ORDER, NOT_CANDIDATE_UNINDEXED},
    sql::{BATCH, Sql, sql},
    words::{PAGE_IS_SHOWN, WITHHELD},
};

const MOST_PAGES: usize = 5;
const MOST_NEIGHBOURS: usize = 8;
const MOST_ROSTERS: usize = 10;
/// Links are counted only to the pages of this many of a wiki's latest items.
const MOST_LINKED: usize = 20_000;

#[derive(Clone, Debug)]
pub struct Counted {
    pub slug: Slug,
    pub title: String,
    pub count: i64,
}

#[derive(Clone, Debug, Default)]
pub struct Standing {
    pub most_forked: Vec<Counted>,
    pub most_linked: Vec<Counted>,
    /// The wikis that it shares forks with, and how many pages were forked in either direction.
    pub neighbours: Vec<(Host, i64)>,
    /// The pages of other wikis with a roster that lists this one, and their titles.
    pub rosters: Vec<(PageName, String)>,
}

/// A page that has put a wiki on a roster.
#[derive(FromQueryResult)]
struct Listing {
    host: Host,
    slug: Slug,
    title: String,
    #[sea_orm(nested)]
    text: PageText,
}

impl Store {
    /// Returns a wiki's standing. `names` are all of its host names.
    pub async fn standing(&self, site_id: i64, names: &[Host]) -> Result<Standing> {
        let forks = sql!(
            format!("FROM pages WHERE {PAGE_IS_SHOWN} AND site_id <> ? AND origin IN"),
            site_id
        )
        .then(Sql::list(names.to_vec()));
        let most_forked = sql!("SELECT pages.slug, title, forks FROM (SELECT slug, count(*) AS forks")
            .then(forks.clone())
            .then(sql!(
                format!("GROUP BY slug) AS forked {JOIN_IN_ORDER} pages WHERE site_id = ? AND pages.slug = forked.slug AND {PAGE_IS_SHOWN} ORDER BY forks DESC, title LIMIT {MOST_PAGES}"),
                site_id
            ));
        let neighbours = sql!("SELECT host, count(*) FROM (SELECT site_id AS other").then(forks).then(sql!(
            format!(
                "UNION ALL SELECT sites.id FROM pages {JOIN_IN_ORDER} sites WHERE site_id = ? AND origin IS NOT NULL AND host = origin AND {PAGE_IS_SHOWN})
                 AS forks {JOIN_IN_ORDER} sites WHERE sites.id = other AND other <> ? AND {NOT_CANDIDATE_UNINDEXED} AND alias_of IS NULL AND state NOT IN {WITHHELD}
                 GROUP BY host ORDER BY 2 DESC, host LIMIT {MOST_NEIGHBOURS}"
            ),
            site_id,
            site_id
        ));
        let most_forked = most_forked.tuples(&self.reader).await?.into_iter();
        Ok(Standing {
            most_forked: most_forked
                .map(|(slug, title, count)| Counted { slug, title, count })
                .collect(),
            most_linked: self.most_linked(site_id, names).await?,
            neighbours: neighbours.tuples(&self.reader).await?,
            rosters: self.rosters_listing(names).await?,
        })
    }

    /// Picks the likeliest pages from the index of links alone, and then counts their backlinks as
    /// their page views do.
    async fn most_linked(&self, site_id: i64, names: &[Host]) -> Result<Vec<Counted>> {
        let slugs = format!(
            "SELECT string_agg(slug, ' ') FROM (SELECT slug FROM items WHERE site_id = ? AND hidden = 0 ORDER BY position DESC LIMIT {MOST_LINKED}) AS latest"
        );
        let slugs = sql!(slugs, site_id)
            .column::<Option<String>>(&self.reader)
            .await?
            .pop()
            .flatten()
            .unwrap_or_default();
        let slugs = slugs.split(' ').filter_map(Slug::parse);
        let targets: HashMap<i64, Slug> = slugs
            .flat_map(|slug| names.iter().map(move |host| (target(host, &slug), slug.clone())))
            .collect();
        let mut links: HashMap<&Slug, i64> = HashMap::new();
        for batch in Vec::from_iter(targets.keys().copied()).chunks(BATCH) {
            let query = sql!("SELECT target, count(*) FROM links WHERE turn = 0 AND target IN")
                .then(Sql::list(batch.to_vec()));
            let query = query
                .then(sql!(format!("GROUP BY target ORDER BY 2 DESC LIMIT {}", 2 * MOST_PAGES)));
            for (target, count) in query.tuples::<(i64, i64)>(&self.reader).await? {
                *links.entry(&targets[&target]).or_default() += count;
            }
        }
        let mut likeliest = Vec::from_iter(links);
        likeliest.sort_by_key(|(slug, count)| (Reverse(*count), slug.as_str()));
        let mut linked = Vec::new();
        for (slug, _) in likeliest.into_iter().take(2 * MOST_PAGES) {
            let Some(page) = self.shown_page(site_id, slug).await? else { continue };
            let count = self.backlinks(page.id, names, slug).await?.pages.len() as i64;
            linked.extend((count > 0).then_some(Counted {
                slug: page.slug,
                title: page.title,
                count,
            }));
        }
        linked.sort_by_key(|page| Reverse(page.count));
        linked.truncate(MOST_PAGES);
        Ok(linked)
    }

    /// Returns the pages whose rosters once added the wiki, and that still name it.
    async fn rosters_listing(&self, names: &[Host]) -> Result<Vec<(PageName, String)>> {
        let mut rosters = Vec::new();
        for name in names {
            let query = format!(
                "SELECT host, slug, pages.title, {TEXT_COLUMNS} FROM pages {JOIN_IN_ORDER} sites {JOIN_IN_ORDER} versions
                  WHERE sites.id = pages.site_id AND versions.id = version_id AND pages.id IN
                  (SELECT page_id FROM concerns {JOIN_IN_ORDER} items WHERE items.id = item_id AND concerns.host = ? AND why = ?)
                  AND {PAGE_IS_SHOWN} ORDER BY updated_at DESC LIMIT {}",
                2 * MOST_ROSTERS
            );
            let pages: Vec<Listing> =
                sql!(query, name.clone(), Concern::Roster).rows(&self.reader).await?;
            let naming = pages
                .into_iter()
                .filter(|page| page.text.plain().to_lowercase().contains(name.as_str()));
            rosters.extend(
                naming.map(|page| (PageName { host: page.host, slug: page.slug }, page.title)),
            );
        }
        rosters.truncate(MOST_ROSTERS);
        Ok(rosters)
    }
}
