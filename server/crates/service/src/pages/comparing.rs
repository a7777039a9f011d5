//! The difference between two versions of a page, or between it and a copy.

use std::sync::Arc;

use protocol::{
    Host, PageName,
    changes::{Change, between},
    diff::Diff,
    history::Sitting,
    page::StoryItem,
};

use super::{Pages, Shown};
use crate::base::{Error, Result, Viewer};

const MOST_CHANGES: usize = 300;

pub enum Comparison {
    /// In either order.
    Versions(usize, usize),
    /// What the page on this wiki has that ours has not.
    With(Host),
}

pub struct Compared {
    pub name: PageName,
    pub title: String,
    pub history: Vec<Sitting>,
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
        let changes = match comparison {
            Comparison::Versions(one, other) => {
                between(
                    &shown.version(&history, *one.min(other))?,
                    &shown.version(&history, *one.max(other))?,
                    MOST_CHANGES,
                )
                .list
            }
            Comparison::With(host) => {
                let other =
                    self.shown(&PageName { host: host.clone(), slug: name.slug.clone() }).await?;
                between(&story(&shown)?, &story(&other)?, MOST_CHANGES).list
            }
        };
        let name = PageName { host: shown.site.host.clone(), slug: name.slug.clone() };
        Ok(Compared {
            name,
            title: shown.page.title,
            history,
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
