//! Making and saving a local roster.

use futures::future::join_all;
use policy::rules::keeping::{Caps, MOST_VISITORS_ROSTERS};
use protocol::{
    Host, Slug,
    published::river_of,
    roster::{Entry, Include, Line, Outline},
};
use store::{Creation, Roster, RosterEdit};

use super::{Curator, Draft, Resolved, Rosters};
use crate::base::{Error, ErrorKind, Operator, Result, Secret, Viewer, without_permit};

/// How many times an edit is merged again when others keep saving meanwhile.
const MOST_MERGES: usize = 8;

pub struct Saved {
    pub roster: Resolved,
    /// The edit link's secret, if a visitor has just created the roster.
    pub secret: Option<Secret>,
    /// Whether somebody else's changes were merged in.
    pub was_merged: bool,
    /// The changes that a merge could not keep.
    pub lost: Vec<String>,
    /// Whether the version that the edit began from is no longer kept, so the merge could not tell
    /// what was removed.
    pub lacked_its_base: bool,
    /// How many unknown hosts will not be tried, because the visitor has reached the limit on new
    /// hosts.
    pub untried: usize,
}

impl Rosters {
    /// Creates a roster. Sending the same `form` and draft twice creates only one.
    pub async fn create(
        &self,
        viewer: Viewer,
        draft: &Draft,
        form: Option<&Secret>,
    ) -> Result<Saved> {
        self.require_keeping(viewer)?;
        let store = &self.base.store;
        let is_visitors = !viewer.is_operator();
        let draft = draft.checked(Caps::of(is_visitors))?;
        let purpose = format!("{is_visitors} {}\n{}", draft.title, draft.text);
        let secret = form.map_or_else(Secret::random, |form| form.derive(&purpose));
        let earlier = store.rosters_with_keys(&[secret.hash()]).await?;
        let (row, untried) = match earlier.into_iter().find(|roster| roster.deleted_at.is_none()) {
            Some(earlier) => (earlier, 0),
            None => {
                self.base.limits.allow_new_roster(viewer)?;
                let (candidates, untried) = self.candidates(viewer, is_visitors, &draft).await?;
                let slug = self.slug_for(&draft, is_visitors).await?;
                let edit = edit(viewer, &draft, &candidates);
                let row =
                    store.create_roster(&slug, Some(&secret.hash()), edit, self.base.now()).await?;
                let (Creation::Made(row) | Creation::Repeated(row)) = row else {
                    return Err(Error::too_many(format!(
                        "visitors keep {MOST_VISITORS_ROSTERS} rosters here, which is the limit: ask the operator to make room"
                    )));
                };
                (row, untried)
            }
        };
        Ok(Saved {
            roster: self.read_includes(viewer, row).await?,
            secret: is_visitors.then_some(secret),
            was_merged: false,
            lost: Vec::new(),
            lacked_its_base: false,
            untried,
        })
    }

    /// Chooses a slug that does not clash with the wiki page of another roster's river.
    async fn slug_for(&self, draft: &Draft, is_visitors: bool) -> Result<Slug> {
        let slug = draft.slug(is_visitors)?;
        match river_of(&slug) {
            Some(other) if self.base.store.local_roster(&other).await?.is_some() => {
                super::local_slug(&format!("{slug}-roster"))
            }
            _ => Ok(slug),
        }
    }

    /// Saves an edit that began at `revision`, merging it with any edits that were saved since.
    pub async fn save(
        &self,
        curator: &Curator,
        slug: &Slug,
        revision: Option<i64>,
        draft: &Draft,
    ) -> Result<Saved> {
        let viewer = curator.viewer;
        let mut current = self.open(curator, slug).await?;
        let caps = Caps::of(current.is_visitors);
        let draft = draft.checked(caps)?;
        self.base.limits.allow_save(viewer)?;
        let revision = revision.unwrap_or(current.revision);
        let (candidates, untried) = self.candidates(viewer, current.is_visitors, &draft).await?;
        let base = self.base.store.roster_version(slug, revision).await?;
        let base = base.map(|version| Draft { title: version.title, text: version.text });
        for _ in 0..MOST_MERGES {
            let theirs = Draft { title: current.title.clone(), text: current.text.clone() };
            let (merged, lost) = match current.revision == revision {
                true => (draft.clone(), Vec::new()),
                false => draft.merged(&base.clone().unwrap_or_default(), &theirs),
            };
            let merged = merged.checked(caps)?;
            let row = match merged == theirs && candidates.is_empty() {
                true => Some(current),
                false => {
                    let edit = edit(viewer, &merged, &candidates);
                    self.base
                        .store
                        .update_roster(slug, current.revision, edit, self.base.now())
                        .await?
                }
            };
            if let Some(row) = row {
                let roster = self.read_includes(viewer, row).await?;
                return Ok(Saved {
                    roster,
                    secret: None,
                    was_merged: merged != draft,
                    lost,
                    lacked_its_base: base.is_none() && merged != draft,
                    untried,
                });
            }
            current = self.open(curator, slug).await?;
        }
        Err(Error::new(
            ErrorKind::Conflict,
            "others keep saving this roster: try again in a moment",
        ))
    }

    /// Overwrites a roster. If `revision` is given and is no longer the latest, the edit is
    /// refused.
    pub async fn replace(
        &self,
        operator: Operator,
        slug: &Slug,
        revision: Option<i64>,
        draft: &Draft,
    ) -> Result<Resolved> {
        let viewer = operator.viewer();
        let current = self.open(&operator.into(), slug).await?;
        let draft = draft.checked(Caps::of(current.is_visitors))?;
        let (candidates, _) = self.candidates(viewer, current.is_visitors, &draft).await?;
        let revision = revision.unwrap_or(current.revision);
        let edit = edit(viewer, &draft, &candidates);
        let row = self.base.store.update_roster(slug, revision, edit, self.base.now()).await?;
        let why = "the roster was changed elsewhere after this edit began, so it was not saved";
        self.read_includes(viewer, row.ok_or_else(|| Error::new(ErrorKind::Conflict, why))?).await
    }

    pub async fn add_site(
        &self,
        curator: &Curator,
        slug: &Slug,
        host: &Host,
        category: Option<&str>,
    ) -> Result<Saved> {
        let row = self.open(curator, slug).await?;
        let mut outline = Outline::read(&row.text);
        outline.take_in(Outline::from_iter([(None, Entry::Site(host.clone()))]), category);
        let text = if row.lists(host) { row.text } else { outline.markup() };
        self.save(curator, slug, Some(row.revision), &Draft { title: row.title, text }).await
    }

    /// Returns the unknown hosts in a visitor's roster that may be tried, and how many others are
    /// over the limit.
    async fn candidates(
        &self,
        viewer: Viewer,
        is_visitors: bool,
        draft: &Draft,
    ) -> Result<(Vec<Host>, usize)> {
        if !is_visitors {
            return Ok((Vec::new(), 0));
        }
        let mut hosts = Outline::read(&draft.text).sites();
        let known = self.base.store.sites_in_order(&hosts).await?;
        let known = std::collections::HashSet::<_>::from_iter(known.iter().map(|site| &site.host));
        hosts.retain(|host| !known.contains(host));
        let allowed = self.base.limits.allow_new_hosts(viewer, hosts.len());
        let untried = hosts.split_off(allowed).len();
        Ok((hosts, untried))
    }

    /// Fetches the included wiki rosters that are new to us, and waits one timeout for them. Slower
    /// ones are added later.
    async fn read_includes(&self, viewer: Viewer, row: Roster) -> Result<Resolved> {
        let mut unread = Vec::new();
        for include in row.includes() {
            let is_remote =
                matches!(self.as_local(Line::Include(include.clone())), Line::Include(_));
            let known = self.base.store.wiki_roster(&include).await?;
            if is_remote && known.is_none_or(|known| known.read_at.is_none()) {
                unread.push(include);
            }
        }
        let reads = unread.iter().map(|include| self.read_include(viewer, include));
        let reads = tokio::time::timeout(self.base.crawling.crawl.timeout, join_all(reads));
        let outcomes = without_permit(reads).await.unwrap_or_default();
        outcomes.into_iter().collect::<Result<()>>()?;
        self.resolve_local(row).await
    }

    async fn read_include(&self, viewer: Viewer, include: &Include) -> Result<()> {
        let Err(error) = self.first_fetch(include, (!viewer.is_operator()).then_some(viewer)).await
        else {
            return Ok(());
        };
        // The roster is followed despite the error, so that it is retried and its line shows what
        // is wrong.
        if error.kind != ErrorKind::TooMany {
            self.follow(viewer, include).await?;
            self.base.store.wiki_roster_failed(include, &error.message).await?;
        }
        Ok(())
    }
}

fn edit<'a>(viewer: Viewer, draft: &'a Draft, candidates: &'a [Host]) -> RosterEdit<'a> {
    RosterEdit {
        title: &draft.title,
        text: &draft.text,
        by_operator: viewer.is_operator(),
        candidates,
    }
}
