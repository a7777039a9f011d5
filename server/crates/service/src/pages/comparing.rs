//! The difference between two versions of a page, or between it and a copy.

use std::sync::Arc;

use protocol::{
    Host, PageName, Timestamp,
    changes::{Change, between},
    diff::Diff,
    page::Page,
    sessions::EditSession,
    story::StoryItem,
};

use store::Asset;

use super::{
    Pages,
    page_view::{date_of, story_in},
};
use crate::base::{Error, Result, Viewer};

const MOST_CHANGES: usize = 300;

pub enum Comparison {
    /// Compares two version numbers, given in either order.
    Versions(usize, usize),
    /// Shows everything that changed between two times.
    Span(Timestamp, Timestamp),
    /// Compares the page with its copy on this wiki.
    With(Host),
}

pub struct Compared {
    pub name: PageName,
    pub title: String,
    pub history: Vec<EditSession>,
    pub is_withheld: bool,
    /// The numbers of the two versions that were compared, the older first.
    pub versions: Option<(usize, usize)>,
    pub changes: Vec<Change>,
    pub diffs: Arc<[Diff]>,
}

impl Pages {
    pub async fn compare(
        &self,
        viewer: Viewer,
        name: &PageName,
        earlier: Option<usize>,
        comparison: &Comparison,
    ) -> Result<Compared> {
        let shown = self.stored(viewer, name, earlier).await?;
        let content = shown.content().await?;
        let history = self.history(content.as_ref(), &shown.site);
        let mut is_withheld = shown.is_withheld;
        let done_by = |time: Timestamp| {
            history.iter().rposition(|session| session.at <= time).map_or(0, |index| index + 1)
        };
        let versions = match *comparison {
            Comparison::Versions(one, other) => Some((one.min(other), one.max(other))),
            Comparison::Span(first, last) => Some((done_by(Timestamp(first.0 - 1)), done_by(last))),
            Comparison::With(_) => None,
        };
        let mut changes = match (comparison, versions) {
            (Comparison::With(host), _) => {
                let other = PageName { host: host.clone(), slug: name.slug.clone() };
                let other = self.stored(viewer, &other, None).await?;
                is_withheld |= other.is_withheld;
                let other = other.content().await?;
                between(&story(&content, &name.host)?, &story(&other, host)?, MOST_CHANGES).list
            }
            (Comparison::Span(..), _) if content.is_none() => Vec::new(),
            (_, versions) => {
                let (from, to) = versions.unwrap_or_default();
                let before = story_in(content.as_ref(), &history, from)?;
                let after = story_in(content.as_ref(), &history, to)?;
                let dates = [from, to].map(|number| date_of(&history, Some(number)));
                let assets = self.assets(&shown).await?;
                let mut changes = overwritten(&assets, [&before, &after], dates);
                changes.extend(between(&before, &after, MOST_CHANGES).list);
                changes
            }
        };
        // If the journal does not show the changes, as after a save from the browser's storage, the
        // latest item may have them.
        if let Comparison::Span(first, last) = *comparison
            && versions.is_some_and(|(from, to)| from == to || to - from == 1 && changes.is_empty())
            && (first..=last).contains(&shown.page.updated_at)
        {
            changes = self.base.store.changes(shown.page.item_id.unwrap_or_default()).await?;
        }
        let name = PageName { host: shown.site.host.clone(), slug: name.slug.clone() };
        Ok(Compared {
            name,
            title: shown.page.title,
            history,
            is_withheld,
            versions,
            diffs: self.rivers.diffs(&changes).await?,
            changes,
        })
    }
}

/// Returns the pictures that two versions show at one address, but which its wiki replaced between
/// their dates.
fn overwritten(
    assets: &[Asset],
    stories: [&[&StoryItem]; 2],
    dates: [Timestamp; 2],
) -> Vec<Change> {
    let replaced =
        Vec::from_iter(assets.iter().filter(|it| it.hash_at(dates[0]) != it.hash_at(dates[1])));
    if replaced.is_empty() {
        return Vec::new();
    }
    let shown =
        stories.map(|story| Vec::from_iter(story.iter().flat_map(|item| item.picture_addresses())));
    let in_both =
        replaced.into_iter().filter(|it| shown.iter().all(|all| all.contains(&it.address)));
    let change = |asset: &Asset| {
        let [before, after] = dates.map(|date| asset.hash_at(date).map(String::from));
        Change::Picture { before, after }
    };
    in_both.map(change).collect()
}

fn story<'a>(content: &'a Option<Page>, host: &Host) -> Result<Vec<&'a StoryItem>> {
    let unread = || Error::not_found(format!("the copy on {host} has not been read in full yet"));
    Ok(content.as_ref().ok_or_else(unread)?.story.iter().collect())
}
