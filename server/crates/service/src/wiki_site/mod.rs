//! Tributary as a read-only wiki site, and as the federation's search.

mod matching;
mod standing_pages;
mod summary;

use std::{collections::HashSet, sync::Arc};

use protocol::{
    OwnPage, Slug, Timestamp,
    published::{self, Published, inert, river_slug, rosters_behind, title_leading_to},
    text::one_line,
};
use store::{Filter, Roster};

use crate::{
    base::{Base, Error, Result},
    river::{RiverQuery, Rivers},
    rosters::{RosterName, Rosters},
};

pub use matching::{Matches, Question};
pub use summary::summary_slug;

/// How many of a river's latest items its page is made from.
const RIVER_LENGTH: u64 = 50;
/// The date of a page whose words never change, and of an empty river's.
const WRITTEN: Timestamp = Timestamp(1_767_225_600_000);

pub struct WikiSite {
    base: Arc<Base>,
    rosters: Arc<Rosters>,
    rivers: Arc<Rivers>,
}

/// What a slug on our wiki site refers to.
enum Subject {
    Own(OwnPage),
    Roster(Roster),
    RiverOf(Roster),
}

/// How much of a page to build. A sitemap needs only each page's title, date and first item.
#[derive(Clone, Copy, PartialEq)]
enum Depth {
    Whole,
    Opening,
}

impl WikiSite {
    pub(crate) fn new(base: Arc<Base>, rosters: Arc<Rosters>, rivers: Arc<Rivers>) -> Self {
        Self { base, rosters, rivers }
    }

    /// Returns one of our wiki pages. An unlisted roster has pages too, for those who know its
    /// address.
    pub async fn page(&self, slug: &Slug) -> Result<Published> {
        match self.subject(slug).await {
            Ok(subject) => self.compose(slug.clone(), subject, Depth::Whole).await,
            Err(lacking) => Box::pin(self.summary(slug)).await?.ok_or(lacking),
        }
    }

    /// Resolves a slug. A roster wins over any other page with the same slug.
    async fn subject(&self, slug: &Slug) -> Result<Subject> {
        for name in rosters_behind(slug) {
            match self.base.store.local_roster(&name).await? {
                Some(roster) if name == *slug => return Ok(Subject::Roster(roster)),
                Some(roster) => return Ok(Subject::RiverOf(roster)),
                None => {}
            }
        }
        let lacking = |_| Error::not_found(format!("there is no roster or page {slug}"));
        slug.as_str().parse().map(Subject::Own).map_err(lacking)
    }

    pub(crate) async fn sitemap(&self) -> Result<Vec<u8>> {
        let listed = self.base.store.local_rosters().await?;
        let own = OwnPage::ALL.iter().map(|page| Slug::parse(page.as_str()));
        let of_rosters =
            listed.iter().flat_map(|roster| [Slug::parse(&roster.name), river_slug(&roster.name)]);
        let mut slugs = Vec::from_iter(own.chain(of_rosters).flatten());
        let mut pages = Vec::new();
        let mut seen = HashSet::new();
        slugs.retain(|slug| seen.insert(slug.clone()));
        for slug in slugs {
            match self.subject(&slug).await? {
                Subject::Roster(roster) if !roster.is_listed => {}
                subject => pages.push(self.compose(slug, subject, Depth::Opening).await?),
            }
        }
        Ok(published::sitemap(&pages)?)
    }

    async fn compose(&self, slug: Slug, subject: Subject, depth: Depth) -> Result<Published> {
        match subject {
            Subject::Own(page) => self.standing_page(slug, page, depth).await,
            Subject::Roster(roster) => self.roster_page(slug, roster, depth).await,
            Subject::RiverOf(roster) => {
                let name = RosterName::Local(crate::rosters::local_slug(&roster.name)?);
                let query = RiverQuery { roster: Some(name), ..RiverQuery::default() };
                let about = format!(
                    "The latest pages of the wikis on the roster [{}/rosters/{} {}], the newest first.",
                    self.base.settings.public_url,
                    roster.name,
                    inert(&roster.title)
                );
                let title = title_leading_to(&slug, &format!("{} River", roster.title));
                let page = Published::new(slug, &title, roster.read_at.unwrap_or(WRITTEN));
                let filter = self.rivers.scope(&query).await?.filter;
                self.with_river(page.with("about", "paragraph", about), &filter, depth).await
            }
        }
    }

    async fn roster_page(&self, slug: Slug, roster: Roster, depth: Depth) -> Result<Published> {
        let public_url = &self.base.settings.public_url;
        let ours = self.rosters.own_address();
        let about = format!("A roster kept at [{public_url}/rosters/{slug} {ours}].");
        let mut page = Published::new(
            slug.clone(),
            &roster.title,
            roster.read_at.unwrap_or(WRITTEN),
        )
        .with("about", "paragraph", about);
        if depth == Depth::Whole {
            let resolved = self.rosters.stored(&RosterName::Local(slug)).await?;
            page = page.with("roster", "roster", self.rosters.markup_for_wikis(&resolved).await?);
        }
        Ok(page)
    }

    /// Adds a reference to each page among the river's latest items.
    async fn with_river(
        &self,
        mut page: Published,
        filter: &Filter,
        depth: Depth,
    ) -> Result<Published> {
        let length = if depth == Depth::Whole { RIVER_LENGTH } else { 1 };
        let items = self.base.store.river(filter, None, length).await?;
        let mut seen = HashSet::new();
        page.date = items.first().map_or(page.date, |newest| newest.positioned_at().max(page.date));
        for item in items.iter().filter(|item| seen.insert(item.page_name())) {
            let words = one_line(&item.opening.text());
            let words =
                if words.is_empty() { format!("{} on {}", item.kind, item.host) } else { words };
            page = page.with_reference(&item.page_name(), &item.title, &words);
        }
        Ok(page)
    }
}
