//! The difference between two versions of a page, or between it and a copy.

use std::sync::Arc;

use protocol::{
    Host, PageName, Timestamp,
    changes::{Change, between},
    diff::Diff,
    history::Sitting,
    story::StoryItem,
};

use super::{Pages, Shown};
use crate::base::{Error, Result, Viewer};

const MOST_CHANGES: usize = 300;

pub enum Comparison {
    /// In either order.
    Versions(usize, usize),
    /// All that was done from the first moment to the last.
    Span(Timestamp, Timestamp),
    /// What the page on this wiki has that ours has not.
    With(Host),
}

pub struct Compared {
    pub name: PageName,
    pub title: String,
    pub history: Vec<Sitting>,
    /// The two that were compared, the older first.
    pub versions: Option<(usize, usize)>,
    pub changes: Vec<Change>,
    pub diffs: Arc<[Diff]>,
}

impl Pages {
    pub async fn compare(
        &self,
        _: Viewer,
        name: &PageName,
        comparison: &Comparison,
    ) -> Result<Compared> {
        let shown = self.shown(name).await?;
        let history = self.history(&shown);
        let done_by = |time: Timestamp| {
            history.iter().rposition(|sitting| sitting.at <= time).map_or(0, |index| index + 1)
        };
        let versions = match *comparison {
            Comparison::Versions(one, other) => Some((one.min(other), one.max(other))),
            Comparison::Span(first, last) => Some((done_by(Timestamp(first.0 - 1)), done_by(last))),
            Comparison::With(_) => None,
        };
        let mut changes = match (comparison, versions) {
            (Comparison::With(host), _) => {
                let other =
                    self.shown(&PageName { host: host.clone(), slug: name.slug.clone() }).await?;
                between(&story(&shown)?, &story(&other)?, MOST_CHANGES).list
            }
            (Comparison::Span(..), _) if shown.kept.is_none() => Vec::new(),
            (_, versions) => {
                let (from, to) = versions.unwrap_or_default();
                between(
                    &shown.version(&history, from)?,
                    &shown.version(&history, to)?,
                    MOST_CHANGES,
                )
                .list
            }
        };
        // What the journal cannot tell, as after a save from the browser's storage, the latest item may.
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
            versions,
            diffs: self.rivers.diffs(&changes).await?,
            changes,
        })
    }
}

fn story(shown: &Shown) -> Result<Vec<&StoryItem>> {
    let unread = || {
        Error::not_found(format!("the copy on {} has not been read in full yet", shown.site.host))
    };
    Ok(shown.kept.as_ref().ok_or_else(unread)?.page.story.iter().collect())
}
