//! What a changed sitemap means: pages to fetch, pages for the archive, and pages that have left.

use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
    time::Duration,
};

use protocol::{Slug, Timestamp, sitemap::Entry};

use super::intake::Intake;
use crate::{archive::room::is_named_by_strangers, settings::DAY, site::Site};

/// More changes than this at once mean that a wiki is being moved or restored, not edited.
const FLOOD: usize = 50;
/// A date in the future counts as now, which is the top of the river. At most this many of a wiki's
/// old pages may go there.
const MOST_FROM_THE_FUTURE: usize = 10;

/// An editor's clock may be this much ahead of ours.
const CLOCK_SLACK: Duration = Duration::from_secs(600);

/// How a sitemap differs from the stored one.
#[derive(Debug, Default)]
pub struct SitemapChanges {
    /// Entries that join the archive at their own dates, the newest first.
    pub archive: Vec<Entry>,
    /// Entries that join the archive at the river's end, whatever their dates.
    pub undated: Vec<Entry>,
    /// Entries that are new, changed or listed again, the newest first. Fetching their pages shows
    /// what is news.
    pub changed: Vec<Entry>,
    pub removed: Vec<Slug>,
    /// The slugs of the entries that already have a row.
    known: HashSet<Slug>,
}

impl SitemapChanges {
    /// Compares a sitemap's `entries` with `stored`, which maps each known slug to its entry's
    /// fingerprint and whether it is still listed.
    pub fn between(
        mut stored: HashMap<&str, (Option<i64>, bool)>,
        entries: Vec<Entry>,
        site: &Site,
        now: Timestamp,
    ) -> Self {
        let first_fetched_at = site.facts.first_fetched_at;
        let listed = stored.values().filter(|(_, is_listed)| *is_listed).count();
        let had_no_room =
            is_named_by_strangers(site.found_by) && site.facts.wiki.pages as usize > listed;
        let mut changes = Self::default();
        let mut unknown = Vec::new();
        for entry in entries {
            let row = stored.remove(entry.slug.as_str());
            if row == Some((Some(entry.fingerprint), true)) {
                continue;
            }
            changes.known.extend(row.map(|_| entry.slug.clone()));
            let is_since =
                |first| entry.date.is_some_and(|date| (first..now + CLOCK_SLACK).contains(&date));
            match first_fetched_at {
                None => changes.archive.push(entry),
                Some(_) if row.is_some() => changes.changed.push(entry),
                Some(first) if had_no_room && !is_since(first) => changes.archive.push(entry),
                Some(_) => unknown.push(entry),
            }
        }
        let is_flood = had_no_room || unknown.len() + changes.changed.len() > FLOOD;
        let quiet_before = site.health.answered_at.or(first_fetched_at).map(|at| at - DAY);
        let is_no_news =
            |entry: &Entry| entry.date < quiet_before || entry.date > Some(now + CLOCK_SLACK);
        let (old, new): (Vec<_>, Vec<_>) =
            unknown.into_iter().partition(|entry| is_flood && is_no_news(entry));
        changes.archive.extend(old);
        changes.changed.extend(new);
        changes.changed.sort_by_key(|entry| Reverse(entry.date));
        changes.archive.sort_by_key(|entry| Reverse(entry.date));
        let from_the_future = changes.archive.partition_point(|entry| entry.date > Some(now));
        let on_top = if first_fetched_at.is_none() { MOST_FROM_THE_FUTURE } else { 0 };
        changes.undated =
            changes.archive.drain(on_top.min(from_the_future)..from_the_future).collect();
        changes.removed = stored
            .into_iter()
            .filter(|(_, (_, listed))| *listed)
            .filter_map(|(slug, _)| Slug::parse(slug))
            .collect();
        changes
    }

    /// Whether any of the entries would need a new row.
    pub fn adds_pages(&self) -> bool {
        self.entries().count() > self.known.len()
    }

    /// Drops the entries that there is no room for. An entry whose page was `just_served` needs no
    /// room.
    pub fn keep_within(&mut self, intake: &Intake, just_served: &HashSet<&Slug>) {
        let mut room = intake.room();
        for entries in [&mut self.changed, &mut self.archive, &mut self.undated] {
            entries.retain(|Entry { slug, .. }| {
                let is_free = self.known.contains(slug)
                    || just_served.contains(slug)
                    || intake.inherited.contains(slug);
                is_free || room.checked_sub(1).inspect(|left| room = *left).is_some()
            });
        }
        if intake.is_on_trial() {
            self.undated.append(&mut self.archive);
        }
    }

    fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.archive.iter().chain(&self.undated).chain(&self.changed)
    }

    /// Whether this slug is among the added, changed or removed entries.
    pub fn includes(&self, slug: &Slug) -> bool {
        let entries = self.entries().map(|entry| &entry.slug);
        entries.chain(&self.removed).any(|other| other == slug)
    }

    pub fn count(&self) -> usize {
        self.entries().count() + self.removed.len()
    }
}
