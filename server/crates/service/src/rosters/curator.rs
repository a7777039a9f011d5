//! Who may change a roster: the operator, or whoever holds the secret of a visitor's.

use protocol::Slug;
use store::Roster;

use super::{Rosters, no_such};
use crate::base::{Error, ErrorKind, Operator, Result, Secret, Viewer};

/// A browser keeps about this many cookies for one site.
const MOST_SECRETS: usize = 200;

/// A viewer, with the secrets of the edit links that they presented.
#[derive(Clone, Debug)]
pub struct Curator {
    pub viewer: Viewer,
    secrets: Vec<Secret>,
}

impl Curator {
    pub fn new(viewer: Viewer, secrets: impl IntoIterator<Item = Secret>) -> Self {
        Self { viewer, secrets: secrets.into_iter().take(MOST_SECRETS).collect() }
    }

    /// Returns the secret of this roster's edit link, if the curator holds it.
    pub fn secret_of(&self, roster: &Roster) -> Option<&Secret> {
        let wanted = roster.key_hash.as_ref().filter(|_| roster.is_visitors)?;
        self.secrets.iter().find(|secret| secret.hash() == *wanted)
    }

    pub fn has_secrets(&self) -> bool {
        !self.secrets.is_empty()
    }
}

impl From<Operator> for Curator {
    fn from(operator: Operator) -> Self {
        Self::new(operator.viewer(), [])
    }
}

impl Rosters {
    pub fn may_create_rosters(&self, viewer: Viewer) -> bool {
        viewer.is_operator() || self.base.crawling.rosters.visitors
    }

    pub fn require_keeping(&self, viewer: Viewer) -> Result<()> {
        let why = "only the operator keeps rosters here: sign in to make or change one";
        self.may_create_rosters(viewer)
            .then_some(())
            .ok_or_else(|| Error::new(ErrorKind::NeedsOperator, why))
    }

    pub fn may_change(&self, curator: &Curator, roster: &Roster) -> bool {
        self.require_changing(curator, roster).is_ok()
    }

    fn require_changing(&self, curator: &Curator, roster: &Roster) -> Result<()> {
        if !roster.is_visitors || curator.viewer.is_operator() {
            return curator.viewer.operator().map(drop);
        }
        self.require_keeping(curator.viewer)?;
        let why = match curator.secret_of(roster) {
            None => {
                "this roster is changed through its edit link: open that link, or ask its keeper for the current one"
            }
            Some(_) if roster.deleted_by_operator => "the operator has removed this roster",
            Some(_) => return Ok(()),
        };
        Err(Error::new(ErrorKind::NeedsOperator, why))
    }

    /// Loads a roster that the curator may change, even if it is deleted.
    pub(super) async fn changeable_roster(&self, curator: &Curator, slug: &Slug) -> Result<Roster> {
        let Some(roster) = self.base.store.local_roster_even_deleted(slug).await? else {
            curator.viewer.operator().map(drop).or_else(|refusal| match curator.has_secrets() {
                true => Ok(()),
                false => Err(refusal),
            })?;
            return Err(no_such(slug));
        };
        self.require_changing(curator, &roster).map(|()| roster)
    }

    /// Loads a roster that the curator may edit, unless it is deleted.
    pub async fn open(&self, curator: &Curator, slug: &Slug) -> Result<Roster> {
        let roster = self.changeable_roster(curator, slug).await?;
        roster.deleted_at.map_or(Ok(roster), |_| Err(no_such(slug)))
    }

    /// Lists the visitors' rosters whose secrets the curator holds, including deleted ones.
    pub async fn held_by(&self, curator: &Curator) -> Result<Vec<Roster>> {
        let hashes = Vec::from_iter(curator.secrets.iter().map(Secret::hash));
        let mut held = self.base.store.rosters_with_keys(&hashes).await?;
        held.retain(|roster| roster.is_visitors && self.may_change(curator, roster));
        Ok(held)
    }

    /// Returns whether an edit link could open or restore this roster.
    pub async fn has_edit_link(&self, viewer: Viewer, slug: &Slug) -> Result<bool> {
        let roster = self.base.store.local_roster_even_deleted(slug).await?;
        Ok(self.may_create_rosters(viewer)
            && roster.is_some_and(|roster| roster.is_visitors && !roster.deleted_by_operator))
    }

    /// Checks an edit link's secret.
    pub async fn unlock(&self, viewer: Viewer, slug: &Slug, secret: &Secret) -> Result<()> {
        let roster =
            self.base.store.local_roster_even_deleted(slug).await?.ok_or_else(|| no_such(slug))?;
        let curator = Curator::new(viewer, [secret.clone()]);
        if curator.secret_of(&roster).is_none() {
            let why =
                "that link does not open this roster: it is cut short, or it has been replaced";
            return Err(Error::new(ErrorKind::NeedsOperator, why));
        }
        self.require_changing(&curator, &roster)
    }

    /// Gives a roster a new edit link, and the old link stops working at once. A second call with
    /// the same `form` returns the same secret.
    pub async fn replace_secret(
        &self,
        curator: &Curator,
        slug: &Slug,
        form: &Secret,
    ) -> Result<Secret> {
        let new = form.derive(slug.as_str());
        let repeating =
            Curator::new(curator.viewer, curator.secrets.iter().cloned().chain([new.clone()]));
        if !self.open(&repeating, slug).await?.is_visitors {
            return Err(Error::invalid("the operator's own rosters have no edit link"));
        }
        self.base.limits.allow_save(curator.viewer)?;
        self.base.store.set_roster_key(slug, &new.hash()).await?;
        Ok(new)
    }
}
