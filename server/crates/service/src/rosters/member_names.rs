//! The names of the people who keep a roster's members. Only its editors see them, unless one
//! publishes them.

use std::collections::{BTreeMap, HashSet};

use protocol::{Host, Slug, text};
use store::Roster;

use super::{Curator, Rosters};
use crate::base::Result;

const LONGEST_NAME: usize = 100;
/// The names of removed members are kept up to this number, since a removal can be undone.
const MOST_SPARE_NAMES: usize = 200;

pub type Names = BTreeMap<Host, String>;

impl Rosters {
    /// Returns the names that this curator may see. They must not go into a cached answer.
    pub fn names(&self, curator: &Curator, roster: &Roster) -> Result<Names> {
        let may_see = roster.are_names_public || self.may_change(curator, roster);
        Ok(if may_see { roster.member_names()? } else { Names::new() })
    }

    /// Sets these members' names, and removes those that are given as empty.
    pub async fn name_members(
        &self,
        curator: &Curator,
        slug: &Slug,
        changes: &Names,
        are_public: Option<bool>,
    ) -> Result<()> {
        let members = self.resolve_local(self.open(curator, slug).await?).await?.members;
        let members = HashSet::<_>::from_iter(members.iter().map(|member| &member.host));
        self.base.limits.allow_save(curator.viewer)?;
        let edit = |names: &mut Names, is_public: &mut bool| {
            for (host, name) in changes.iter().filter(|(host, _)| members.contains(host)) {
                names.insert(
                    host.clone(),
                    text::shorten(&text::one_line(&text::printable(name)), LONGEST_NAME),
                );
            }
            let keeps_spares = names.len() <= members.len() + MOST_SPARE_NAMES;
            names.retain(|host, name| !name.is_empty() && (keeps_spares || members.contains(host)));
            *is_public = are_public.unwrap_or(*is_public);
        };
        Ok(self.base.store.edit_member_names(slug, edit).await?)
    }
}
