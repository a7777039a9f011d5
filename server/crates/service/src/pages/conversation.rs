//! A page as a conversation: its original, and what each wiki went on to do to its copy.

use std::{collections::HashSet, sync::Arc};

use fetch::off_thread;
use policy::pages::family::tree;
use protocol::{
    Host, PageName,
    changes::{Change, MOST_CHANGES, between},
    diff::Diff,
    page::Page,
    sessions::EditSession,
};

use super::{Pages, ShownPage, page_view::story_in};
use crate::base::{Result, Viewer};

/// The limits on the copies that are read, on their size in bytes, and on each one's turns.
const MOST_COPIES: usize = 60;
const MOST_BYTES: i64 = 16 << 20;
const MOST_TURNS: usize = 10;

/// One edit session on one wiki.
pub struct Turn {
    pub page: PageName,
    pub session: EditSession,
    pub changes: Vec<Change>,
    pub diffs: Arc<[Diff]>,
}

pub struct PageConversation {
    /// The original, as it stood when the first fork was made.
    pub original: ShownPage,
    /// The turns since then, the earliest first.
    pub turns: Vec<Turn>,
    /// Whether some copies or turns were left out.
    pub is_partial: bool,
}

type Session = (EditSession, Vec<Change>);

/// Returns the last few sessions that happened on `host` after the first `skipped`, each with its
/// changes, and whether there were more.
fn own_turns(
    page: &Page,
    history: &[EditSession],
    host: &Host,
    skipped: usize,
) -> Result<(Vec<Session>, bool)> {
    let mut own =
        history.iter().enumerate().skip(skipped).rev().filter(|(_, session)| session.site == *host);
    let mut turns = Vec::new();
    for (index, session) in own.by_ref().take(MOST_TURNS) {
        let (before, after) =
            (story_in(Some(page), history, index)?, story_in(Some(page), history, index + 1)?);
        let changes = between(&before, &after, MOST_CHANGES).list;
        if session.forked_from.is_some() || !changes.is_empty() {
            turns.push((session.clone(), changes));
        }
    }
    Ok((turns, own.next().is_some()))
}

impl Pages {
    /// Tells a page's conversation, or with `among` only those wikis' part in it. Links to
    /// Tributary's own pages begin with `origin`.
    pub async fn conversation(
        &self,
        viewer: Viewer,
        name: &PageName,
        among: Option<&HashSet<Host>>,
        origin: &str,
    ) -> Result<PageConversation> {
        let (_, page) = self.shown(name).await?;
        let family = self.base.store.family(page.item_id.unwrap_or_default()).await?;
        let root =
            tree(&family.members).first().map_or(&name.host, |root| &family.members[root.0].host);
        let forks = family.members.iter().map(|copy| &copy.host);
        let forks =
            forks.filter(|host| *host != root && among.is_none_or(|among| among.contains(*host)));
        let named = |host: &Host| PageName { host: host.clone(), slug: name.slug.clone() };
        let hosts = Vec::from_iter(forks);
        let mut is_partial = family.left_out > 0 || hosts.len() > MOST_COPIES;
        let (mut turns, mut bytes, mut version): (Vec<Turn>, _, _) = (Vec::new(), 0, None);
        // The original comes last, since its turns are those after the first fork.
        for host in hosts.into_iter().take(MOST_COPIES).chain([root]) {
            if bytes > MOST_BYTES && host != root {
                is_partial = true;
                continue;
            }
            let stored = self.stored(viewer, &named(host), None).await?;
            let size = stored.version.as_ref().map_or(0, |version| version.length);
            bytes += size;
            let Some(content) = stored.content().await? else { continue };
            let history = self.history(Some(&content), &stored.site);
            if host == root && !history.is_empty() {
                let first_fork = turns.iter().map(|turn| turn.session.began_at).min();
                let is_earlier =
                    |session: &&EditSession| first_fork.is_none_or(|at| session.began_at <= at);
                version = Some(history.iter().take_while(is_earlier).count().max(1));
            }
            let (own, skipped) = (host.clone(), version.unwrap_or(0));
            let work = move || own_turns(&content, &history, &own, skipped);
            let (found, has_more) = off_thread(MOST_TURNS * size as usize, work).await?;
            is_partial |= has_more;
            for (session, changes) in found {
                turns.push(Turn {
                    page: named(host),
                    diffs: self.rivers.diffs(&changes).await?,
                    session,
                    changes,
                });
            }
        }
        turns.sort_by_key(|turn| turn.session.at);
        let original =
            Box::pin(self.page_view(viewer, &named(root), version, None, origin)).await?;
        Ok(PageConversation { original, turns, is_partial })
    }
}
