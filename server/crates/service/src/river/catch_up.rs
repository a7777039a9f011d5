//! A span of a river, summed up by wiki and by page.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashSet},
};

use policy::settings::DAY;
use protocol::{Edge, Host, ItemKind, PageName, Span, Timestamp, Zone, size::Size, text::counted};
use store::{Brief, Filter};

use super::{RiverQuery, Rivers, Scope};
use crate::base::Result;

const MOST_CHANGES: usize = 20_000;

pub struct CatchUp {
    /// The changed wikis: new wikis first, then those with new pages, and the busiest first within
    /// each group.
    pub wikis: Vec<WikiChanges>,
    /// The number of changes on each day, keyed by the start of the same date in UTC.
    pub days: BTreeMap<Timestamp, usize>,
    /// Whether the span has older changes that were left out.
    pub is_partial: bool,
}

pub struct WikiChanges {
    pub host: Host,
    /// Whether the wiki has nothing older than the span.
    pub is_new: bool,
    /// The changed pages: new pages first, then the most recently changed.
    pub pages: Vec<PageChanges>,
}

pub struct PageChanges {
    pub name: PageName,
    pub title: String,
    /// The kind of the page's first change in the span.
    pub kind: ItemKind,
    pub forked_from: Option<Host>,
    pub size: Size,
    /// How many edit sessions the page had in the span.
    pub changes: usize,
    /// The positions of the page's items, newest first. An edit session from before the first crawl
    /// has no item.
    pub positions: Vec<i64>,
    pub last_item: i64,
    family: Option<i64>,
    pub first_at: Timestamp,
    pub last_at: Timestamp,
}

impl CatchUp {
    pub fn pages(&self) -> impl Iterator<Item = &PageChanges> {
        self.wikis.iter().flat_map(|wiki| &wiki.pages)
    }

    /// Returns the copies of each page that changed on several wikis, the earliest first. The page
    /// that changed on the most wikis comes first.
    pub fn conversations(&self) -> Vec<Vec<&PageChanges>> {
        let mut pages = Vec::from_iter(self.pages().filter(|page| page.family.is_some()));
        pages.sort_by_key(|page| (page.family, page.first_at));
        let families = pages.chunk_by(|one, next| one.family == next.family);
        let mut families =
            Vec::from_iter(families.filter(|copies| copies.len() > 1).map(<[_]>::to_vec));
        families.sort_by_key(|copies| {
            Reverse((copies.len(), copies.iter().map(|copy| copy.last_at).max()))
        });
        families
    }

    /// Returns a summary such as "300 changes to 212 pages on 25 wikis".
    pub fn headline(&self) -> String {
        format!(
            "{}{} to {} on {}",
            if self.is_partial { "The last " } else { "" },
            counted(self.days.values().sum(), "change"),
            counted(self.pages().count(), "page"),
            counted(self.wikis.len(), "wiki")
        )
    }

    /// Returns how many pages each wiki may list, so that `most` are listed in all. It is at least
    /// one.
    pub fn allowance(&self, most: usize) -> usize {
        let listed =
            |each: usize| self.wikis.iter().map(|wiki| wiki.pages.len().min(each)).sum::<usize>();
        Vec::from_iter(1..=most).partition_point(|each| listed(*each) <= most).max(1)
    }
}

impl WikiChanges {
    pub fn changes(&self) -> usize {
        self.pages.iter().map(|page| page.changes).sum()
    }
}

/// Returns a page's edit sessions, plus its items that report none of those sessions, as when the
/// page has no journal.
fn changes_among(briefs: &[Brief]) -> Vec<&Brief> {
    let sessions = briefs.iter().filter(|brief| brief.position.is_none());
    let spans: BTreeMap<Timestamp, Timestamp> =
        sessions.map(|it| (it.at, it.action_at.min(it.at))).collect();
    let is_in_a_session = |item: &Brief| {
        spans
            .range(item.action_at..)
            .next()
            .is_some_and(|(_, began_at)| *began_at <= item.action_at)
    };
    briefs.iter().filter(|brief| brief.position.is_none() || !is_in_a_session(brief)).collect()
}

fn positions_among(briefs: &[Brief]) -> Vec<i64> {
    let mut positions: Vec<i64> = briefs.iter().filter_map(|brief| brief.position).collect();
    positions.sort_by_key(|position| Reverse(*position));
    positions
}

impl PageChanges {
    /// Sums up one page's items and edit sessions, which are given newest first.
    fn of(briefs: &[Brief]) -> Self {
        let items = changes_among(briefs);
        let (last, first) = (&items[0], &items[items.len() - 1]);
        let size =
            |item: &&Brief| Some(Size { added: item.words_added?, removed: item.words_removed? });
        Self {
            name: PageName { host: last.host.clone(), slug: last.slug.clone() },
            title: last.title.clone(),
            kind: first.kind,
            forked_from: first.forked_from.clone(),
            size: items.iter().filter_map(size).sum(),
            changes: items.len(),
            positions: positions_among(briefs),
            last_item: last.id,
            family: briefs.iter().find_map(|brief| brief.family),
            first_at: first.at,
            last_at: last.at,
        }
    }

    pub fn is_new(&self) -> bool {
        self.kind != ItemKind::Edited
    }

    /// Describes what happened, such as "Edited 3 times" or "Forked from a.example, then edited".
    pub fn description(&self) -> String {
        let times = |count: usize| match count {
            1 => String::new(),
            2 => " twice".into(),
            count => format!(" {count} times"),
        };
        let first = match (self.kind, &self.forked_from) {
            (ItemKind::Edited, _) => return format!("Edited{}", times(self.changes)),
            (ItemKind::Created, _) => "Created".into(),
            (ItemKind::Forked, Some(source)) => format!("Forked from {source}"),
            (ItemKind::Forked, None) => "Forked".into(),
        };
        match self.changes - 1 {
            0 => first,
            edits => format!("{first}, then edited{}", times(edits)),
        }
    }

    /// Returns where to link: to a new page itself, or else to one diff of all that changed in the
    /// span.
    pub fn path(&self, start: Timestamp, end: Option<Timestamp>, zone: Zone) -> String {
        if self.is_new() {
            return self.name.path();
        }
        // A change that was found late is older than the span in which it arrived.
        let since = Some(Edge(start.min(self.first_at)));
        let span = Span { since, until: end.map(|_| Edge(self.last_at)), arrived: None, zone };
        format!(
            "{}/diff?{}",
            self.name.path(),
            RiverQuery { span, ..RiverQuery::default() }.query_string()
        )
    }
}

impl Rivers {
    /// Sums up a river's span. It counts edit sessions, whether or not they became items.
    pub async fn catch_up(&self, scope: &Scope) -> Result<CatchUp> {
        let store = &self.base.store;
        let filter = &scope.filter;
        let mut briefs = store.briefs(filter, None, MOST_CHANGES as u64 + 1).await?;
        let mut is_partial = briefs.len() > MOST_CHANGES;
        briefs.truncate(MOST_CHANGES);
        // A mention or a concern belongs to an item, and not to the page's other sessions.
        if filter.mentions.is_none() && filter.concerning.is_none() {
            let oldest = briefs.last().filter(|_| is_partial).map(|brief| brief.at);
            let start = filter.span.start().max(oldest).unwrap_or_default();
            // An edit session dated far in the future is counted through its item, at the time when
            // it was found.
            let span = (start, self.base.now() + DAY);
            let mut sessions = store.session_briefs(filter, span, MOST_CHANGES as u64 + 1).await?;
            is_partial |= sessions.len() > MOST_CHANGES;
            sessions.truncate(MOST_CHANGES);
            if filter.query.is_some() {
                let found: HashSet<_> = briefs.iter().map(|it| (it.site_id, &it.slug)).collect();
                sessions.retain(|session| found.contains(&(session.site_id, &session.slug)));
            }
            briefs.extend(sessions);
        }
        self.sum_up(filter, briefs, is_partial).await
    }

    /// Sums up the items that entered the river below the position `before`.
    pub(crate) async fn sum_up_items(&self, filter: &Filter, before: i64) -> Result<CatchUp> {
        let mut items =
            self.base.store.briefs(filter, Some(before), MOST_CHANGES as u64 + 1).await?;
        let is_partial = items.len() > MOST_CHANGES;
        items.truncate(MOST_CHANGES);
        self.sum_up(filter, items, is_partial).await
    }

    async fn sum_up(
        &self,
        filter: &Filter,
        mut items: Vec<Brief>,
        is_partial: bool,
    ) -> Result<CatchUp> {
        let store = &self.base.store;
        items.sort_by(|one, other| {
            (one.site_id, &one.slug, other.at).cmp(&(other.site_id, &other.slug, one.at))
        });
        let start = filter.span.start().unwrap_or_default();
        let mut days = BTreeMap::new();
        let by_page =
            items.chunk_by(|one, other| (one.site_id, &one.slug) == (other.site_id, &other.slug));
        for change in by_page.flat_map(changes_among) {
            *days.entry(filter.span.zone.shift(change.at.max(start)).floor(DAY)).or_default() += 1;
        }
        let by_wiki = || items.chunk_by(|one, other| one.site_id == other.site_id);
        let new = match filter.span.start() {
            Some(start) => {
                store
                    .sites_begun_since(
                        &Vec::from_iter(by_wiki().map(|items| items[0].site_id)),
                        start,
                    )
                    .await?
            }
            None => Default::default(),
        };
        let wiki = |items: &[Brief]| {
            let mut pages = Vec::from_iter(
                items.chunk_by(|one, other| one.slug == other.slug).map(PageChanges::of),
            );
            pages.sort_by_key(|page| {
                (page.kind != ItemKind::Created, !page.is_new(), Reverse(page.last_at))
            });
            WikiChanges {
                host: items[0].host.clone(),
                is_new: new.contains(&items[0].site_id),
                pages,
            }
        };
        let mut wikis = Vec::from_iter(by_wiki().map(wiki));
        wikis.sort_by_cached_key(|wiki| {
            (!wiki.is_new, !wiki.pages[0].is_new(), Reverse(wiki.changes()))
        });
        Ok(CatchUp { wikis, days, is_partial })
    }
}
