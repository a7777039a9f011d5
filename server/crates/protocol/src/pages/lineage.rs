//! Fingerprints that tell a page's copies from unrelated pages with the same slug, and a newer copy
//! from an older one. They are stored, so a change to them needs a migration that rebuilds the
//! indexes.

use super::{
    journal::{Action, Edit},
    markup,
    page::Page,
};
use crate::{
    Host, Slug, Timestamp,
    text::{fingerprint, grouped_fingerprint, one_line, shorten},
};

/// Every wiki begins with these pages, so their item ids and early forks do not show that two
/// copies are related.
pub const DEFAULT_PAGES: [&str; 4] =
    ["welcome-visitors", "how-to-wiki", "federated-wiki", "smallest-federated-wiki"];
/// The pages that come with the usual plugins, besides each one's "About … Plugin".
const PLUGIN_PAGES: [&str; 2] = ["recent-changes", "local-changes"];
/// The wikis on which the default pages were written.
const DEFAULT_SOURCES: [&str; 2] = ["fed.wiki.org", "new.fed.wiki.org"];
/// The time of the last action in the default pages.
pub const DEFAULTS_WRITTEN: Timestamp = Timestamp(1_488_473_254_245);

const MOST_SOURCES: usize = 20;
const MOST_EDITS: usize = 1000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lineage {
    /// Pages that share one of these are copies of each other.
    pub fingerprints: Vec<i64>,
    /// The wikis that the page was forked from, oldest first.
    pub sources: Vec<Host>,
    /// The time of the last fork from another wiki.
    pub forked_at: Option<Timestamp>,
    /// A hash that is equal for stories that read the same. It is `None` if only the page's words
    /// are known.
    pub edition: Option<i64>,
    /// A four-byte hash of each of the page's last edits, oldest first. Forks do not count as
    /// edits.
    pub trail: Vec<u8>,
}

/// Returns the fingerprints that follow from a page's wikis alone: the `site` that has it, and the
/// `sources` that it was forked from.
pub fn fingerprints_of_forks<'a>(
    slug: &Slug,
    site: &'a Host,
    sources: impl IntoIterator<Item = &'a Host>,
) -> Vec<i64> {
    let is_default = |host: &Host| is_default(slug) && DEFAULT_SOURCES.contains(&host.as_str());
    let sources = sources.into_iter().filter(|host| host.is_on_the_web() && !is_default(host));
    [site].into_iter().chain(sources).map(|host| site_fingerprint(slug, host)).collect()
}

/// The fingerprints of one slug sort together, so storing a page touches only one block of their
/// index.
fn family_fingerprint(slug: &Slug, kind: &str, value: &str) -> i64 {
    grouped_fingerprint(slug.as_str(), [kind, value])
}

fn site_fingerprint(slug: &Slug, site: &Host) -> i64 {
    family_fingerprint(slug, "site", site.as_str())
}

/// Whether every wiki serves this page, whether or not its sitemap lists it.
pub fn is_built_in(slug: &str) -> bool {
    DEFAULT_PAGES.contains(&slug)
        || PLUGIN_PAGES.contains(&slug)
        || slug.starts_with("about-") && slug.ends_with("-plugin")
}

fn is_default(slug: &Slug) -> bool {
    DEFAULT_PAGES.contains(&slug.as_str())
}

impl Page {
    pub fn lineage(&self, site: &Host, slug: &Slug) -> Lineage {
        let forks = || {
            self.journal
                .iter()
                .filter_map(|action| Some((action.forked_from.as_ref()?, action.date)))
        };
        let mut sources: Vec<Host> = forks().map(|(source, _)| source.clone()).collect();
        sources.dedup();
        sources.drain(..sources.len().saturating_sub(MOST_SOURCES));

        let mut fingerprints = fingerprints_of_forks(slug, site, &sources);
        let last_deliberate_fork = forks()
            .rfind(|(source, date)| source.is_on_the_web() && *date > Some(DEFAULTS_WRITTEN));
        fingerprints.extend(last_deliberate_fork.map(|(source, _)| site_fingerprint(slug, source)));
        fingerprints.extend(
            self.distinctive_ids(slug).into_iter().map(|id| family_fingerprint(slug, "item", id)),
        );
        fingerprints.sort_unstable();
        fingerprints.dedup();

        let edits: Vec<i64> =
            self.journal.iter().rev().filter_map(edit_fingerprint).take(MOST_EDITS).collect();
        Lineage {
            fingerprints,
            sources,
            forked_at: forks()
                .rfind(|(source, _)| *source != site)
                .map(|(_, date)| date.unwrap_or_default()),
            edition: Some(fingerprint(self.shown().flatten())),
            trail: edits
                .into_iter()
                .rev()
                .flat_map(|edit| ((edit >> 16) as u32).to_le_bytes())
                .collect(),
        }
    }

    /// Returns what a Welcome Visitors says, without the paragraphs that every new wiki has.
    pub fn own_words(&self) -> String {
        let mut is_own = std::collections::HashMap::new();
        for action in &self.journal {
            let by_owner = action.date > Some(DEFAULTS_WRITTEN);
            is_own.extend(action.edit.items().iter().map(|item| (&item.id, by_owner)));
        }
        let is_prose = |kind: &str| ["paragraph", "markdown", "html"].contains(&kind);
        let own = self
            .story
            .iter()
            .filter(|item| is_prose(&item.kind) && is_own.get(&item.id) != Some(&false));
        let lines =
            own.map(|item| one_line(&markup::plain_text(item))).filter(|line| !line.is_empty());
        shorten(&Vec::from_iter(lines.take(8)).join(" · "), 180)
    }

    /// Returns a few item ids that copies are likely to share: the first in the journal, and the
    /// three lowest in the story.
    fn distinctive_ids(&self, slug: &Slug) -> Vec<&str> {
        let is_its_own = |action: &&Action| {
            !is_default(slug)
                || matches!(action.edit, Edit::Write { after: Some(_), .. })
                    && action.date > Some(DEFAULTS_WRITTEN)
        };
        let written = self.journal.iter().filter(is_its_own).flat_map(|action| action.edit.items());
        let first = written.map(|item| item.id.as_str()).find(|id| !id.is_empty());
        let mut lowest: Vec<&str> = self
            .story
            .iter()
            .map(|item| item.id.as_str())
            .filter(|id| !id.is_empty() && !is_default(slug))
            .collect();
        lowest.sort_unstable();
        first.into_iter().chain(lowest.into_iter().take(3)).collect()
    }
}

fn edit_fingerprint(action: &Action) -> Option<i64> {
    let [verb, id, text] = match &action.edit {
        Edit::Create { .. } => ["create", "", ""],
        Edit::Write { item, .. } => ["write", &item.id, &item.text],
        Edit::Remove { id } => ["remove", id, ""],
        Edit::Move { id, after } => ["move", id, after],
        Edit::Fork | Edit::Nothing => return None,
    };
    Some(fingerprint([&action.date.unwrap_or_default().0.to_string(), verb, id, text]))
}
