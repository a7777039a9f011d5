//! Derives everything that the indexes hold about a page. It uses only the stored page, so the
//! indexes can be rebuilt.

use std::time::Duration;

use super::{
    lineage::{Lineage, fingerprints_of_forks},
    links::Link,
    markup,
    page::{Page, drawn},
    sessions::EditSession,
    size::Size,
};
use crate::{Completeness, Host, PageName, Scheme, Slug, search};

/// A journal with more sessions than this has only its last ones indexed.
const MOST_SESSIONS: usize = 10_000;

#[derive(Clone, Debug, Default)]
pub struct Derived {
    /// The story without markup.
    pub text: String,
    pub entry: search::Entry,
    pub lineage: Lineage,
    pub links: Vec<Link>,
    pub sessions: Vec<(EditSession, Size)>,
    /// The addresses of the pictures that are to be fetched and kept, and the other wikis that may
    /// have them.
    pub assets: Vec<String>,
    pub other_holders: Vec<Host>,
}

/// What is known of a page besides its JSON.
pub struct Context<'a> {
    pub name: &'a PageName,
    pub title: &'a str,
    /// The wiki that the page was forked from. A page that has lost its journal no longer records
    /// this.
    pub origin: Option<&'a Host>,
    pub completeness: Completeness,
    /// The pause that ends an edit session.
    pub gap: Duration,
}

impl Derived {
    pub fn of(
        page: &Page,
        Context { name, title, origin, completeness, gap }: Context<'_>,
    ) -> Self {
        let lineage = match page.is_plain_text(completeness) {
            true => Lineage {
                fingerprints: fingerprints_of_forks(&name.slug, &name.host, origin),
                sources: Vec::from_iter(origin.cloned()),
                ..Lineage::default()
            },
            false => page.lineage(&name.host, &name.slug),
        };
        let mut sessions = page.own_sessions(&name.host, gap);
        sessions.drain(..sessions.len().saturating_sub(MOST_SESSIONS));
        let text = page.plain_text();
        let holders = page.holders(&name.host, Scheme::Http);
        Self {
            assets: page.assets(&holders),
            other_holders: holders.others,
            entry: page.search_entry(&name.slug, title, &text, completeness),
            links: markup::links(drawn(&page.story), &name.link(Scheme::Http)),
            text,
            lineage,
            sessions,
        }
    }
}

impl Page {
    /// Builds the page's entry in the search index. `text` is the page's plain text.
    pub fn search_entry(
        &self,
        slug: &Slug,
        title: &str,
        text: &str,
        completeness: Completeness,
    ) -> search::Entry {
        let has_keys = !self.is_plain_text(completeness);
        search::Entry::new(title, text).with_keys(slug, has_keys.then_some(self))
    }

    /// Whether this page holds only some of the real page's words, with none of its item ids or
    /// actions.
    pub fn is_plain_text(&self, completeness: Completeness) -> bool {
        !completeness.has_all_text()
            && self.journal.is_empty()
            && self.story.iter().all(|item| item.id.is_empty())
    }
}
