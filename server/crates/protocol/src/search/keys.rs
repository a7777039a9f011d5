//! The keys by which the federation's search finds a page, besides its words. The terms are a
//! storage format.

use std::collections::BTreeSet;

use crate::{
    Find, Host, Slug,
    pages::{links::titles, page::Page},
    roster::{self, Line},
    text::fingerprint,
};

/// The most keys of each kind that are indexed for one page.
const MOST_KEYS: usize = 2000;

/// Returns the term for a key. It begins with `◊`, which no word can contain.
pub(super) fn term(find: Find, key: &str) -> String {
    format!("◊{:x}", fingerprint([find.as_str(), &key.to_lowercase()]) as u64 >> 12)
}

/// Returns the terms for a page's keys. `page` is `None` if only its slug is known.
pub(super) fn terms(slug: &Slug, page: Option<&Page>) -> BTreeSet<String> {
    let mut terms = BTreeSet::from([term(Find::Slugs, slug.as_str())]);
    let Some(page) = page else { return terms };
    let mut file = |find, keys: &mut dyn Iterator<Item = String>| {
        let keys: BTreeSet<String> = keys.filter(|key| !key.is_empty()).collect();
        terms.extend(keys.iter().take(MOST_KEYS).map(|key| term(find, key)));
    };
    let items = || page.story.iter();
    file(Find::Plugins, &mut items().map(|item| item.kind.clone()));
    file(Find::Items, &mut items().map(|item| item.alias.as_ref().unwrap_or(&item.id).clone()));
    let referenced = items().filter(|item| item.kind == "reference").filter_map(|item| {
        item.slug.clone().or_else(|| Some(Slug::from_title(item.title.as_ref()?)?.to_string()))
    });
    let linked = items().flat_map(|item| titles(&item.text)).map(|slug| slug.to_string());
    file(Find::Links, &mut linked.chain(referenced));
    file(Find::Sites, &mut sites(page).map(|host| host.to_string()));
    terms
}

fn sites(page: &Page) -> impl Iterator<Item = Host> {
    let on_rosters = page.rosters().flat_map(roster::parse).flat_map(|line| match line {
        Line::Sites(hosts, _) => hosts,
        Line::Include(include) => vec![include.page().host.clone()],
        _ => Vec::new(),
    });
    let in_items = page.story.iter().filter_map(|item| item.site.clone());
    let in_journal = page.journal.iter().filter_map(|action| action.forked_from.clone());
    in_items.chain(in_journal).chain(on_rosters)
}
