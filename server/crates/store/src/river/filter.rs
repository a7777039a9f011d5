//! Which items a river holds.

use policy::river::noise::{SMALL_BELOW, is_small};
use protocol::{Host, ItemKind, Noise, Slug, Span, lineage::DEFAULT_PAGES, search::Query};

use super::{items::position_before, row::RiverItem};
use crate::{
    db::sql::{Sql, sql},
    sites::aliases::Alias,
};

#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// The sites whose items are wanted, or `None` for all sites.
    pub sites: Option<Vec<Host>>,
    pub kind: Option<ItemKind>,
    pub forked_from: Option<Host>,
    /// Items that fork or reference this wiki's pages.
    pub mentions: Option<Host>,
    /// Items of other wikis that have a [`protocol::Concern`] for this one.
    pub concerning: Option<Host>,
    /// A search. Each page that matches gives its latest item or, if one of the four filters above
    /// is set, the items that pass it.
    pub query: Option<Query>,
    pub span: Span,
    pub slug: Option<Slug>,
    pub not_sites: Vec<Host>,
    pub hidden: Vec<Noise>,
    /// Only items whose position is higher than this one pass.
    pub above: Option<i64>,
    /// Only items at exactly these positions pass.
    pub positions: Option<Vec<i64>>,
    pub feeds_only: bool,
    /// The aliases of the wikis that the other fields name.
    pub aliases: Vec<Alias>,
}

impl Filter {
    /// Returns whether the filter can pass some of a page's items and reject others.
    pub fn picks_among_items(&self) -> bool {
        self.kind.is_some()
            || self.forked_from.is_some()
            || self.mentions.is_some()
            || self.concerning.is_some()
    }

    pub fn canonical_of<'a>(&'a self, host: &'a Host) -> &'a Host {
        self.aliases.iter().find(|alias| alias.name == *host).map_or(host, |alias| &alias.canonical)
    }

    /// Returns the sites whose items pass. Naming an alias includes its canonical host, but not the
    /// other way round.
    pub fn sites_shown(&self) -> Option<Vec<Host>> {
        let named = self.sites.as_ref()?;
        let canonicals = self.aliases.iter().filter(|alias| named.contains(&alias.name));
        Some(named.iter().chain(canonicals.map(|alias| &alias.canonical)).cloned().collect())
    }

    /// Returns the position that every item must be above.
    pub(super) fn floor(&self) -> Option<i64> {
        self.span.start().map(position_before).max(self.above)
    }

    fn muted(&self) -> impl Iterator<Item = &Host> {
        self.not_sites.iter().flat_map(|host| [host, self.canonical_of(host)])
    }

    /// Returns [`Filter::lets_through`] as SQL, plus the condition on sites and minus the floor.
    pub(crate) fn conditions(&self) -> Sql {
        // Each filter is named, so that a new one cannot be forgotten here.
        let Self {
            kind,
            forked_from,
            mentions,
            span,
            slug,
            hidden,
            positions,
            feeds_only,
            sites: _,
            not_sites: _,
            concerning: _,
            query: _,
            above: _,
            aliases: _,
        } = self;
        let among =
            |start: &str, hosts: Vec<Host>| sql!(start).then(Sql::list(hosts)).then(sql!(")"));
        let muted = Some(Vec::from_iter(self.muted().cloned())).filter(|muted| !muted.is_empty());
        let unless = |noise: &Noise| match noise {
            Noise::Small => sql!(
                format!(
                    "AND NOT (kind = ? AND coalesce(words_added + words_removed, {SMALL_BELOW}) < {SMALL_BELOW})"
                ),
                ItemKind::Edited
            ),
            Noise::Untouched => sql!("AND untouched IS NULL"),
            Noise::Default => sql!("AND slug NOT IN").then(Sql::list(DEFAULT_PAGES)),
        };
        let conditions = [
            self.sites_shown()
                .map(|hosts| among("AND site_id IN (SELECT id FROM sites WHERE host IN", hosts)),
            muted.map(|hosts| {
                among("AND site_id NOT IN (SELECT id FROM sites WHERE host IN", hosts)
            }),
            kind.map(|kind| sql!("AND kind = ?", kind)),
            slug.clone().map(|slug| sql!("AND slug = ?", slug)),
            span.own_times().map(|(first, last)| sql!("AND at BETWEEN ? AND ?", first, last)),
            positions.clone().map(|positions| sql!("AND position IN").then(Sql::list(positions))),
            forked_from
                .as_ref()
                .map(|host| sql!("AND forked_from IN").then(Sql::list(self.names_of(host)))),
            mentions.as_ref().map(|host| {
                among(
                    "AND items.id IN (SELECT item_id FROM mentions WHERE host IN",
                    self.names_of(host),
                )
            }),
            feeds_only.then(|| sql!("AND in_feeds")),
        ];
        conditions
            .into_iter()
            .flatten()
            .chain(hidden.iter().map(unless))
            .fold(Sql::default(), Sql::then)
    }

    /// Returns whether a live item passes the conditions that can be checked from the item alone.
    /// It does not check `sites`.
    pub fn lets_through(&self, item: &RiverItem) -> bool {
        // Each filter is named, so that a new one cannot be forgotten here.
        let Self {
            kind,
            forked_from,
            mentions,
            span,
            slug,
            hidden,
            sites: _,
            not_sites: _,
            concerning: _,
            query: _,
            above: _,
            positions: _,
            feeds_only: _,
            aliases: _,
        } = self;
        let is = |noise: &Noise| match noise {
            Noise::Small => item.kind == ItemKind::Edited && is_small(item.size()),
            Noise::Untouched => item.untouched.is_some(),
            Noise::Default => DEFAULT_PAGES.contains(&item.slug.as_str()),
        };
        let is_source = |host| {
            item.forked_from.as_ref().is_some_and(|source| self.names_of(host).contains(source))
        };
        let is_mentioned = |host| {
            self.names_of(host)
                .iter()
                .any(|name| item.mentioned.split(' ').any(|word| word == name.as_str()))
        };
        self.muted().all(|host| *host != item.host)
            && kind.is_none_or(|kind| kind == item.kind)
            && slug.as_ref().is_none_or(|slug| *slug == item.slug)
            && span.own_times().is_none_or(|(first, last)| (first..=last).contains(&item.at))
            && self.floor().is_none_or(|floor| item.position > floor)
            && forked_from.as_ref().is_none_or(is_source)
            && mentions.as_ref().is_none_or(is_mentioned)
            && !hidden.iter().any(is)
    }

    /// Returns every name of a wiki, since journals and references may use any of them.
    pub fn names_of(&self, host: &Host) -> Vec<Host> {
        let canonical = self.canonical_of(host);
        let aliases = self.aliases.iter().filter(|alias| alias.canonical == *canonical);
        aliases.map(|alias| &alias.name).chain([canonical]).cloned().collect()
    }
}
