//! Writes a local roster as markup that a wiki's roster plugin sorts into the same categories as we
//! do.

use protocol::{
    PageName,
    roster::{Entry, Include, Line, Member, Outline, filing},
};

use super::{Resolved, Rosters};
use crate::base::Result;

impl Rosters {
    pub(crate) async fn markup_for_wikis(
        &self,
        Resolved { row, members, .. }: &Resolved,
    ) -> Result<String> {
        let own: std::collections::HashSet<_> = members
            .iter()
            .filter(|member| member.via.is_none())
            .map(|member| &member.host)
            .collect();
        let mut filed = Vec::new();
        for (category, entry) in Outline::read(&row.text).entries() {
            let line = match entry {
                Entry::Site(host) => {
                    filed.extend(own.contains(host).then(|| (category.cloned(), entry.clone())));
                    continue;
                }
                Entry::Unusable(_) => continue,
                Entry::Include(include) => self.as_local(Line::Include(include.clone())),
                Entry::Local(slug) => Line::Local(slug.clone()),
            };
            let (via, include) = match line {
                Line::Include(include) => {
                    (include.page().to_string(), self.if_uncategorised(include).await?)
                }
                Line::Local(slug) => {
                    let host = self.base.settings.own_host.clone();
                    (slug.to_string(), host.map(|host| Include::Roster(PageName { host, slug })))
                }
                _ => continue,
            };
            let included: Vec<&Member> =
                members.iter().filter(|member| member.via.as_ref() == Some(&via)).collect();
            // On a wiki, an included roster's last category runs on past its end, so a roster with
            // categories is written out site by site.
            let line = include.map(Entry::Include).filter(|line| {
                filing::is_understood(line)
                    && included.iter().all(|member| member.category.as_ref() == category)
            });
            match line {
                Some(line) => filed.push((category.cloned(), line)),
                None => filed.extend(
                    included
                        .iter()
                        .map(|member| (member.category.clone(), Entry::Site(member.host.clone()))),
                ),
            }
        }
        Ok(filing::for_a_wiki(&Outline::from_iter(filed)))
    }

    /// Returns the include only if its roster has no categories. A wiki would file the included
    /// sites under those categories, and a local roster does not.
    async fn if_uncategorised(&self, include: Include) -> Result<Option<Include>> {
        let members = self
            .base
            .store
            .wiki_roster(&include)
            .await?
            .map(|row| row.stored_members())
            .transpose()?;
        let is_uncategorised =
            members.iter().flatten().all(|member| member.categories().next().is_none());
        Ok(is_uncategorised.then_some(include))
    }
}
