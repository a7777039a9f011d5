//! All that the store needs in order to apply a decision. It is worked out beforehand, since
//! the store works under the write lock.

use std::{collections::HashSet, io, time::Duration};

use protocol::{
    Completeness, Host, ItemKind, PageName, SafeHtml, Timestamp,
    changes::Change,
    derived::{Context, Derived},
    journal::Edit,
    links::Link,
    markup,
    page::{Page, drawn},
    roster::{self, Line},
    source::{self, Pictures, Source},
    text::shorten,
};

use super::{
    known::Known,
    meaning::{Decision, ItemPlan},
    room::Room,
    spec::{ItemSpec, Placement},
};
use crate::site::Identity;

/// How many of a page's references become candidates and mentions.
const MOST_REFERENCES: usize = 50;
/// The most wikis that one item can report as added to a roster.
const MOST_NEW_MEMBERS: usize = 1000;
/// How many characters are kept of a page that the archive has no room for.
const LONGEST_REMNANT: usize = 600;

/// A page as its wiki served it, or the synopsis that stands in for it.
pub struct Served {
    pub name: PageName,
    /// The page's own title, or else the one in its sitemap.
    pub title: String,
    pub source: Source,
    pub pictures: Pictures,
    pub page: Page,
    pub completeness: Completeness,
}

#[derive(Clone, Debug)]
pub struct Update {
    pub decision: Decision,
    pub title: String,
    pub origin: Option<Host>,
    pub referenced: Vec<Host>,
    /// The date that the sitemap will give for the page. A new item's guid contains it.
    pub date: Option<Timestamp>,
    /// The version to store, or `None` if the stored one stays.
    pub version: Option<NewVersion>,
    /// The item's text, or `None` if the decision writes no item.
    pub text: Option<ItemText>,
    /// The id of the previous latest item, and its changes. They can no longer be derived once the
    /// page is replaced, so they must now be stored.
    pub former_changes: Option<(i64, Vec<Change>)>,
}

#[derive(Clone, Debug)]
pub struct NewVersion {
    pub completeness: Completeness,
    pub packed: Vec<u8>,
    /// The length in bytes of the page's JSON without pictures.
    pub length: usize,
    /// The words of a page that is too long to parse for a snippet.
    pub text: Option<String>,
    pub base: Option<Vec<u8>>,
    pub pictures: Pictures,
    pub derived: Derived,
    /// The trace of the replaced page, in the form of `EarlierPage::trace`.
    pub replaced_trace: Vec<i64>,
}

/// What an item quotes of its page, and whom it concerns.
#[derive(Clone, Debug)]
pub struct ItemText {
    pub opening: SafeHtml,
    pub excerpt: Option<SafeHtml>,
    pub picture: Option<String>,
    pub changes: Vec<Change>,
    /// Whether `changes` can be derived quickly from the stored journal, and so need not be stored.
    /// Most pages never get a second item, and the changes of their first would repeat much of
    /// their text.
    pub are_changes_derived: bool,
    /// For a fork with no edits of its own, this is the edition that it copied.
    pub untouched: Option<i64>,
    pub new_references: Vec<Host>,
    pub new_links: Vec<Link>,
    pub new_members: Vec<Host>,
}

impl Served {
    pub fn of_synopsis(name: PageName, title: String, synopsis: &str) -> Self {
        let source = Source::of_paragraphs(&title, [synopsis]);
        let page = source.page().unwrap_or_default();
        let completeness = Completeness::Synopsis;
        Self { name, title, source, pictures: Pictures::new(), page, completeness }
    }

    fn derive(&self, page: &Page, completeness: Completeness, gap: Duration) -> Derived {
        let origin = self.page.origin(&self.name.host);
        Derived::of(
            page,
            Context { name: &self.name, title: &self.title, origin, completeness, gap },
        )
    }
}

impl NewVersion {
    /// Returns the bytes that this version takes in the archive, apart from its pictures.
    pub fn size(&self) -> u64 {
        (self.packed.len()
            + self.base.as_ref().map_or(0, Vec::len)
            + self.text.as_ref().map_or(0, String::len)) as u64
    }

    /// Estimates the bytes that this version takes in memory.
    pub fn weight(&self) -> usize {
        self.size() as usize
            + 3 * self.derived.text.len()
            + self.pictures.values().map(Vec::len).sum::<usize>()
    }
}

impl Update {
    /// Prepares the update, and takes the page's size out of `room`. `gap` is the pause that ends
    /// an edit session.
    pub fn new(
        mut served: Served,
        known: &Known,
        mut decision: Decision,
        site: &Identity,
        gap: Duration,
        room: &mut Room,
    ) -> io::Result<Self> {
        let is_stored = known.stored.as_ref().is_some_and(|stored| {
            stored.completeness == Completeness::Whole && stored.source == served.source
        });
        // A page that was withheld under an alias has left the indexes, so it is stored anew.
        let stands = is_stored
            && !known.is_withheld
            && known.latest.is_some_and(|id| decision.item == ItemPlan::Keep(id));
        let version = (!stands).then(|| version(&mut served, known, &decision, site, gap, room));
        let version = version.transpose()?;
        if version.as_ref().is_some_and(|it| it.completeness == Completeness::LeftOut) {
            // Only the page's first paragraph is stored, which makes no stored page redundant.
            decision.dropped_pages.clear();
            decision.keeps_stored = known
                .completeness()
                .is_some_and(|it| !matches!(it, Completeness::Synopsis | Completeness::LeftOut));
        }
        let page = &served.page;
        let link = served.name.link(site.scheme);
        let text = match (&decision.item, &version) {
            (ItemPlan::Write(spec), Some(version)) => {
                let before = page_before(page, known, spec, &decision);
                let mut text = ItemText::new(page, &before, spec, &version.derived, &link);
                text.are_changes_derived = known.stored.is_none()
                    && spec.placement == Placement::OwnTime
                    && version.completeness.has_all_text()
                    && version.text.is_none();
                Some(text)
            }
            _ => None,
        };
        let edits = page.journal.iter().filter(|action| !matches!(action.edit, Edit::Fork));
        let former_changes = known.latest().zip(known.whole()).filter(|_| version.is_some());
        let former_changes = former_changes
            .and_then(|(item, stored)| Some((item.id, stored.changes(item.first_action?).list)));
        Ok(Self {
            former_changes,
            origin: page.origin(&site.host).cloned(),
            referenced: references(page),
            date: edits.rev().find_map(|action| action.date),
            title: served.title,
            decision,
            version,
            text,
        })
    }
}

/// Returns the version to store, with as much of the page as there is room for.
fn version(
    served: &mut Served,
    known: &Known,
    decision: &Decision,
    site: &Identity,
    gap: Duration,
    room: &mut Room,
) -> io::Result<NewVersion> {
    let stored = known.stored.as_ref();
    let base = match &decision.item {
        ItemPlan::Write(spec) => spec.base.as_ref(),
        ItemPlan::Keep(id) if Some(*id) == known.latest => stored.and_then(|it| it.base.as_ref()),
        ItemPlan::Keep(_) => None,
    };
    let derived = served.derive(&served.page, served.completeness, gap);
    let mut version = NewVersion {
        completeness: served.completeness,
        packed: served.source.pack()?,
        base: base.map(|story| source::pack_story(story)).transpose()?,
        pictures: std::mem::take(&mut served.pictures),
        length: served.source.as_str().len(),
        text: served.source.is_long().then(|| derived.text.clone()),
        derived,
        replaced_trace: stored
            .map(|stored| super::history::trace(&stored.page))
            .unwrap_or_default(),
    };
    let is_held = |stored: &&super::StoredPage| stored.completeness != Completeness::LeftOut;
    let freed =
        stored.filter(is_held).map(|stored| if decision.keeps_stored { 0 } else { stored.size });
    let is_a_synopsis = served.completeness == Completeness::Synopsis;
    if is_a_synopsis || room.take_for_page(version.size(), freed, site.found_by) {
        let count = version.pictures.len();
        version.pictures.retain(|hash, picture| room.take_for_picture(hash, picture.len() as u64));
        if version.pictures.len() < count {
            version.completeness = Completeness::LacksPictures;
        }
        return Ok(version);
    }
    let first_line = version.derived.text.lines().next().unwrap_or_default();
    let remnant =
        Source::of_paragraphs(&served.title, [shorten(first_line, LONGEST_REMNANT).as_str()]);
    Ok(NewVersion {
        completeness: Completeness::LeftOut,
        packed: remnant.pack()?,
        length: remnant.as_str().len(),
        text: None,
        base: None,
        pictures: Pictures::new(),
        derived: served.derive(&remnant.page().unwrap_or_default(), Completeness::LeftOut, gap),
        ..version
    })
}

/// Returns the page as it was before, whose links and references are not news. It is empty on a
/// first fetch.
fn page_before(page: &Page, known: &Known, spec: &ItemSpec, decision: &Decision) -> Page {
    let is_an_edit = spec.placement == Placement::Top && spec.kind == ItemKind::Edited;
    let story = match known.whole().filter(|_| !decision.starts_afresh) {
        Some(stored) => stored.story.clone(),
        None if is_an_edit => page.story_after(spec.first_action).into_iter().cloned().collect(),
        None => Vec::new(),
    };
    Page { story, ..Page::default() }
}

impl ItemText {
    fn new(page: &Page, before: &Page, spec: &ItemSpec, derived: &Derived, link: &str) -> Self {
        let is_untouched =
            spec.kind == ItemKind::Forked && page.changes(spec.first_action).list.is_empty();
        let changes = spec.changes(page);
        let opening = page.opening(link);
        let changed = changes.last_written.filter(|changed| {
            spec.kind != ItemKind::Created && !is_untouched && Some(*changed) != opening.first
        });
        let excerpt = changed.map(|changed| page.excerpt(changed, link));

        let old_links = markup::links(drawn(&before.story), link);
        // The `[[links]]` of a fresh fork lead back to its sources, and say no more than the fork does.
        let is_new = |link: &&Link| {
            !(old_links.contains(link) || is_untouched && matches!(link, Link::Title(_)))
        };
        let old_members: HashSet<Host> = members(before).collect();
        let new_members = members(page).filter(|host| !old_members.contains(host));
        let mut new_references = references(page);
        new_references.retain(|host| before.referenced_sites().all(|old| old != host));
        Self {
            picture: excerpt.as_ref().unwrap_or(&opening).picture.map(|item| item.id.clone()),
            opening: opening.html,
            excerpt: excerpt.map(|excerpt| excerpt.html),
            changes: changes.list,
            are_changes_derived: false,
            untouched: derived.lineage.edition.or(Some(0)).filter(|_| is_untouched),
            new_references,
            new_links: derived.links.iter().filter(is_new).cloned().collect(),
            new_members: new_members.take(MOST_NEW_MEMBERS).collect(),
        }
    }
}

fn references(page: &Page) -> Vec<Host> {
    let mut hosts: Vec<Host> = page.referenced_sites().cloned().collect();
    hosts.sort();
    hosts.dedup();
    hosts.truncate(MOST_REFERENCES);
    hosts
}

fn members(page: &Page) -> impl Iterator<Item = Host> {
    page.rosters().flat_map(roster::parse).flat_map(|line| match line {
        Line::Sites(hosts, _) => hosts,
        _ => Vec::new(),
    })
}
