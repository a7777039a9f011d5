//! Which items a river holds.

use protocol::{Host, ItemKind, search::Query};

use crate::sites::aliases::Alias;

#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// `None` for all sites.
    pub sites: Option<Vec<Host>>,
    pub kind: Option<ItemKind>,
    pub forked_from: Option<Host>,
    /// Items that fork or reference this wiki's pages.
    pub mentions: Option<Host>,
    /// Items of other wikis that have a [`protocol::Concern`] for this one.
    pub concerning: Option<Host>,
    /// Each page that matches gives its latest item, or with one of the filters above those that pass it.
    pub query: Option<Query>,
    pub feeds_only: bool,
    /// Of the wikis that are named above.
    pub aliases: Vec<Alias>,
}

impl Filter {
    /// Whether it tells one item of a page from another.
    pub fn picks_among_items(&self) -> bool {
        self.kind.is_some()
            || self.forked_from.is_some()
            || self.mentions.is_some()
            || self.concerning.is_some()
    }

    pub fn home_of<'a>(&'a self, host: &'a Host) -> &'a Host {
        self.aliases.iter().find(|alias| alias.name == *host).map_or(host, |alias| &alias.home)
    }

    /// The sites whose items pass. An alias stands for its home too, but not the other way round.
    pub fn sites_shown(&self) -> Option<Vec<Host>> {
        let named = self.sites.as_ref()?;
        let homes = self.aliases.iter().filter(|alias| named.contains(&alias.name));
        Some(named.iter().chain(homes.map(|alias| &alias.home)).cloned().collect())
    }

    /// Every name of a wiki, since journals and references use them all.
    pub fn names_of(&self, host: &Host) -> Vec<Host> {
        let home = self.home_of(host);
        let aliases = self.aliases.iter().filter(|alias| alias.home == *home);
        aliases.map(|alias| &alias.name).chain([home]).cloned().collect()
    }
}
