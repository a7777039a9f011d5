//! What is kept of a page that was read, and what in it is new.

use std::collections::HashSet;

use protocol::{
    Host, PageName,
    kept::Kept,
    links::Link,
    markup,
    page::Page,
    roster::{self, Line},
    story::StoryItem,
};
use store::Content;

/// How many wikis one reading can tell that they were put on a roster.
const MOST_NEW_MEMBERS: usize = 1000;

/// `before` is the story before what the latest item tells.
pub(super) fn content(
    page: &Page,
    name: &PageName,
    link: &str,
    before: Vec<StoryItem>,
    base: Option<&[StoryItem]>,
    is_untouched_fork: bool,
) -> Option<Content> {
    let (kept, had) =
        (Kept::new(page, base.map(<[_]>::to_vec)), Page { story: before, ..Page::default() });
    let (links, old_links) =
        (markup::links(&kept.page.story, link), markup::links(&had.story, link));
    // The `[[links]]` of a fresh fork lead back to its sources, and say no more than the fork does.
    let is_new = |link: &&Link| {
        !(old_links.contains(link) || is_untouched_fork && matches!(link, Link::Title(_)))
    };
    let old_members: HashSet<Host> = members(&had).collect();
    Some(Content {
        packed: kept.pack().ok()?,
        lineage: page.lineage(&name.host, &name.slug),
        new_links: links.iter().filter(is_new).cloned().collect(),
        new_members: members(&kept.page)
            .filter(|host| !old_members.contains(host))
            .take(MOST_NEW_MEMBERS)
            .collect(),
        links,
    })
}

fn members(page: &Page) -> impl Iterator<Item = Host> {
    page.rosters().flat_map(roster::parse).flat_map(|line| match line {
        Line::Sites(hosts, _) => hosts,
        _ => Vec::new(),
    })
}
