//! Where a page's links lead, and which pages link to it.

use std::collections::{BTreeSet, HashMap, HashSet};

use const_format::formatcp;
use policy::archive::ItemText;
use protocol::{
    Concern, Host, PageName, SiteState, Slug,
    links::{Link, lookup_sites},
    text::grouped_fingerprint,
};
use sea_orm::ConnectionTrait;

use super::versions::{hosts, spaced};
use crate::{
    db::{
        Result, Store, Tx,
        hints::JOIN_IN_ORDER,
        sql::{BATCH, Sql, sql},
        words::{PAGE_IS_SHOWN, UP},
    },
    entities::{concern, link, page_link},
};

/// How many pages that may link to one are looked at.
const MOST_BACKLINKS: i64 = 300;

/// A linking page's host, slug and title, the link's `turn`, the page's sources, and the total
/// number of such links.
type Row = (Host, Slug, String, i32, String, i64);

/// Returns the key of a link's target. Most of a wiki's links lead to its own pages, so the keys of
/// one host are made to lie side by side in the index.
pub(super) fn target(host: &Host, slug: &Slug) -> i64 {
    grouped_fingerprint(host.as_str(), [slug.as_str()])
}

#[derive(Debug, Default)]
pub struct Backlinks {
    /// The linking pages and their titles, the most recently edited first.
    pub pages: Vec<(PageName, String)>,
    pub is_partial: bool,
}

/// A page that may be shown.
#[derive(Clone, Debug)]
pub struct Held {
    /// The wiki that holds it. For an alias, that is its canonical host.
    pub host: Host,
    pub state: SiteState,
    pub title: String,
    pub family: Option<i64>,
}

/// A page's slug, the other wikis on which its `[[links]]` are looked for, and its links, as in
/// `page_links`.
pub type LinkingPage = (String, String, String);

/// A page on a wiki that is up: its slug, its host, its family and where it was forked from.
pub type LivingPage = (String, String, Option<i64>, Option<String>);

/// Returns those of `names` that may be shown.
async fn holders(
    db: &impl ConnectionTrait,
    names: Vec<PageName>,
) -> Result<HashMap<PageName, Held>> {
    let mut holders = HashMap::new();
    for batch in names.chunks(BATCH) {
        let rows = batch.iter().map(|name| Sql::list([name.host.as_str(), name.slug.as_str()]));
        let query = sql!(
            "SELECT named.host, slug, canonical.host, canonical.state, pages.title, family FROM ("
        )
        .then(Sql::values(rows));
        let query = query.then(sql!(format!(
            ") AS wanted {JOIN_IN_ORDER} sites AS named {JOIN_IN_ORDER} sites AS canonical {JOIN_IN_ORDER} pages
             WHERE named.host = wanted.column1 AND canonical.host = coalesce(named.alias_of, named.host)
             AND pages.site_id = canonical.id AND slug = wanted.column2 AND {PAGE_IS_SHOWN}"
        )));
        holders.extend(query.tuples(db).await?.into_iter().map(
            |(named, slug, host, state, title, family)| {
                (PageName { host: named, slug }, Held { host, state, title, family })
            },
        ));
    }
    Ok(holders)
}

async fn resolve(
    db: &impl ConnectionTrait,
    links: &[Link],
    lookup_sites: &[Host],
) -> Result<HashMap<Link, PageName>> {
    let holders =
        holders(db, links.iter().flat_map(|link| link.candidates(lookup_sites)).collect()).await?;
    let held = |name: PageName| Some(PageName { host: holders.get(&name)?.host.clone(), ..name });
    Ok(links
        .iter()
        .filter_map(|link| {
            Some((link.clone(), link.candidates(lookup_sites).into_iter().find_map(held)?))
        })
        .collect())
}

impl Store {
    /// Returns the known page that each link leads to, for a page with these [`lookup_sites`].
    pub async fn resolve_links(
        &self,
        links: &[Link],
        lookup_sites: &[Host],
    ) -> Result<HashMap<Link, PageName>> {
        resolve(&self.reader, links, lookup_sites).await
    }

    pub async fn held(&self, names: Vec<PageName>) -> Result<HashMap<PageName, Held>> {
        holders(&self.reader, names).await
    }

    /// Returns each of a wiki's pages that is shown, with its links.
    pub async fn linking_pages(&self, site_id: i64) -> Result<Vec<LinkingPage>> {
        let query = formatcp!(
            "SELECT slug, coalesce(sources, '') AS sources, coalesce(targets, '') AS targets FROM pages LEFT JOIN page_links ON page_id = pages.id
             WHERE site_id = ? AND {PAGE_IS_SHOWN}"
        );
        sql!(query, site_id).packed("slug, sources, targets", &self.reader).await
    }

    /// Returns the pages with these slugs on wikis that are up, the last edited first.
    pub async fn living_pages(&self, slugs: &[&str]) -> Result<Vec<LivingPage>> {
        let mut pages = Vec::new();
        for batch in slugs.chunks(BATCH) {
            let query = sql!(formatcp!(
                "SELECT slug, host, family, origin FROM pages {JOIN_IN_ORDER} sites WHERE sites.id = site_id AND state = {UP} AND {PAGE_IS_SHOWN} AND slug IN"
            ));
            let query = query
                .then(Sql::list(batch.to_vec()))
                .then(sql!("ORDER BY updated_at DESC, pages.id"));
            pages.extend(query.packed("slug, host, family, origin", &self.reader).await?);
        }
        Ok(pages)
    }

    /// Returns those of a wiki's slugs that a page of another wiki names.
    pub async fn linked_from_elsewhere(
        &self,
        site_id: i64,
        host: &Host,
        slugs: &[Slug],
    ) -> Result<HashSet<Slug>> {
        let targets =
            HashMap::<_, _>::from_iter(slugs.iter().map(|slug| (target(host, slug), slug)));
        let mut linked = HashSet::new();
        for batch in Vec::from_iter(targets.keys().copied()).chunks(BATCH) {
            let query = formatcp!(
                "SELECT DISTINCT target FROM links {JOIN_IN_ORDER} pages WHERE pages.id = page_id AND turn = 0 AND site_id <> ? AND {PAGE_IS_SHOWN} AND target IN"
            );
            let found: Vec<i64> =
                sql!(query, site_id).then(Sql::list(batch.to_vec())).column(&self.reader).await?;
            linked.extend(found.iter().map(|target| targets[target].clone()));
        }
        Ok(linked)
    }

    /// Returns the slug, title and date of a wiki's pages, in the order of their slugs after `last`.
    pub async fn listed_pages(
        &self,
        site_id: i64,
        last: &str,
        limit: u64,
    ) -> Result<Vec<(Slug, String, protocol::Timestamp)>> {
        let query = formatcp!(
            "SELECT slug, title, updated_at FROM pages WHERE site_id = ? AND slug > ? AND {PAGE_IS_SHOWN} ORDER BY slug LIMIT ?"
        );
        sql!(query, site_id, last, limit as i64).tuples(&self.reader).await
    }

    /// Returns the pages that link to a page. `names` are all the host names of that page's wiki.
    pub async fn backlinks(&self, page_id: i64, names: &[Host], slug: &Slug) -> Result<Backlinks> {
        let query = sql!(
            "SELECT host, slug, pages.title, turn, sources, linking.all_links FROM (SELECT page_id, turn, count(*) OVER () AS all_links FROM links WHERE page_id <> ? AND target IN",
            page_id
        );
        let query = query.then(Sql::list(names.iter().map(|host| target(host, slug)))).then(sql!(format!(
            "ORDER BY turn, page_id DESC LIMIT {MOST_BACKLINKS}) AS linking {JOIN_IN_ORDER} pages {JOIN_IN_ORDER} versions {JOIN_IN_ORDER} sites
             WHERE pages.id = linking.page_id AND versions.id = version_id AND sites.id = pages.site_id AND {PAGE_IS_SHOWN}
             ORDER BY updated_at DESC, pages.id"
        )));
        let rows: Vec<Row> = query.tuples(&self.reader).await?;
        let tried_first = |(host, _, _, turn, sources, _): &Row| -> Vec<PageName> {
            let lookup_sites =
                if *turn == 0 { Vec::new() } else { lookup_sites(host, &hosts(sources)) };
            lookup_sites
                .into_iter()
                .take(*turn as usize)
                .map(|host| PageName { host, slug: slug.clone() })
                .collect()
        };
        let rivals = holders(&self.reader, rows.iter().flat_map(tried_first).collect()).await?;
        let is_partial = rows.first().is_some_and(|(.., all)| *all > MOST_BACKLINKS);
        let leading_here = rows
            .into_iter()
            .filter(|row| !tried_first(row).iter().any(|name| rivals.contains_key(name)));
        let mut pages: Vec<_> =
            leading_here.map(|(host, slug, title, ..)| (PageName { host, slug }, title)).collect();
        pages.dedup();
        Ok(Backlinks { pages, is_partial })
    }
}

/// Returns a row for every page that a link may lead to, since the actual target changes as pages
/// come and go.
pub(super) fn link_rows(page_id: i64, links: &[Link], lookup_sites: &[Host]) -> Vec<link::Model> {
    let mut turns: HashMap<i64, i32> = HashMap::new();
    for (name, turn) in
        links.iter().flat_map(|link| link.candidates(lookup_sites).into_iter().zip(0..))
    {
        let earliest = turns.entry(target(&name.host, &name.slug)).or_insert(turn);
        *earliest = turn.min(*earliest);
    }
    turns.into_iter().map(|(target, turn)| link::Model { target, page_id, turn }).collect()
}

pub(super) fn as_written(
    page_id: i64,
    links: &[Link],
    lookup_sites: &[Host],
) -> Option<page_link::Model> {
    let (own, sources) = lookup_sites.split_first().filter(|_| !links.is_empty())?;
    let written = links.iter().map(|link| match link {
        Link::Title(slug) => slug.to_string(),
        Link::Page(name) => name.to_string(),
    });
    Some(page_link::Model {
        page_id,
        leads_out: links.iter().any(|link| matches!(link, Link::Page(name) if name.host != *own)),
        sources: spaced(sources),
        targets: Vec::from_iter(written).join(" "),
    })
}

impl Tx {
    /// Returns the other wikis that an item newly links to or puts on a roster. The item's page is
    /// on `host`, and was forked through `sources`.
    pub(super) async fn concerns_of(
        &self,
        item_id: i64,
        text: &ItemText,
        host: &Host,
        sources: &[Host],
    ) -> Result<Vec<concern::Model>> {
        let lookup_sites = lookup_sites(host, sources);
        let mut concerned = BTreeSet::new();
        let mut titles = Vec::new();
        for link in &text.new_links {
            match link {
                Link::Page(name) => _ = concerned.insert((name.host.clone(), Concern::Link)),
                Link::Title(_) if lookup_sites.len() > 1 => titles.push(link.clone()),
                Link::Title(_) => {}
            }
        }
        let targets = resolve(&self.db, &titles, &lookup_sites).await?;
        concerned.extend(targets.into_values().map(|name| (name.host, Concern::Link)));
        concerned.extend(text.new_members.iter().map(|host| (host.clone(), Concern::Roster)));
        let others = concerned.into_iter().filter(|(other, _)| other != host);
        Ok(others
            .map(|(host, why)| concern::Model {
                host: host.to_string(),
                item_id,
                why: why.to_string(),
            })
            .collect())
    }
}
