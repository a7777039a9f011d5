//! Finding and listing sites, as far as a viewer may see them.

use std::{collections::HashMap, sync::Arc};

use policy::{
    rules::visibility::{Area, shows_content},
    site::Site,
};
use protocol::{Host, SiteKind, SiteState, text::shorten};
use store::{Figures, ListedWiki, SiteFilter, SiteOrder, Space, StateChange};

use crate::base::{Base, Error, Result, Viewer};

const MOST_OFFERED: u64 = 12;
/// How similar a name must be, from 0 to 1, to be offered for a mistyped one.
const LIKENESS: f64 = 0.7;

/// Which sites are asked for, and in what order.
#[derive(Clone, Debug)]
pub struct Selection {
    pub area: Area,
    pub filter: SiteFilter,
    pub order: SiteOrder,
    pub descending: bool,
}

impl Selection {
    /// Selects the wikis whose names contain `text`, most recently edited first.
    pub fn wikis_like(text: &str) -> Self {
        let filter = SiteFilter {
            kind: Some(SiteKind::Wiki),
            text: Some(text.into()),
            ..SiteFilter::default()
        };
        Self { area: Area::Reading, filter, order: SiteOrder::Changed, descending: true }
    }

    pub(crate) fn filter_for(&self, viewer: Viewer) -> Result<SiteFilter> {
        viewer.enter(self.area)?;
        Ok(SiteFilter { unnamed: viewer.audience.unnamed(self.area), ..self.filter.clone() })
    }
}

/// One page of a list.
pub struct Listing {
    pub sites: Vec<Site>,
    pub total: u64,
    /// The page number, counted from 1 and never past the last page.
    pub page: u64,
}

/// A site with its history.
pub struct Profile {
    pub site: Site,
    pub state_changes: Vec<StateChange>,
    /// The history of an instance's figures, newest first.
    pub figures: Vec<Figures>,
    pub other_names: Vec<Host>,
    /// The space that a wiki uses in the archive. If the wiki is withheld, only the operator gets
    /// this.
    pub archive: Option<Space>,
    /// The id and title of each hidden item. Only the operator gets these.
    pub hidden_items: Vec<(i64, String)>,
}

pub struct Sites {
    pub(super) base: Arc<Base>,
}

impl Sites {
    pub(crate) fn new(base: Arc<Base>) -> Self {
        Self { base }
    }

    pub async fn find(&self, viewer: Viewer, area: Area, host: &Host) -> Result<Site> {
        viewer.enter(area)?;
        let site = self.base.store.site(host).await?.filter(|site| !site.candidate);
        let site =
            site.filter(|site| area != Area::InstancePage || site.kind == SiteKind::Instance);
        let unknown = if area == Area::ApiSite { "known here" } else { "among the sites" };
        let site = site.ok_or_else(|| Error::not_found(format!("{host} is not {unknown}")))?;
        let why =
            if site.health.state == SiteState::Private { "has opted out" } else { "is blocked" };
        let seen = viewer.audience.view(area, site);
        seen.ok_or_else(|| Error::not_found(format!("{host} {why}, so it is not listed")))
    }

    pub async fn profile(&self, viewer: Viewer, area: Area, host: &Host) -> Result<Profile> {
        let store = &self.base.store;
        let site = self.find(viewer, area, host).await?;
        let mut aliases = store.aliases(std::slice::from_ref(host)).await?;
        aliases.retain(|alias| alias.canonical == *host && shows_content(site.health.state));
        Ok(Profile {
            state_changes: store.state_changes(site.id).await?,
            figures: store.figures(site.id).await?,
            other_names: aliases.into_iter().map(|alias| alias.name).collect(),
            archive: match site.kind == SiteKind::Wiki
                && (shows_content(site.health.state) || viewer.is_operator())
            {
                true => Some(store.space(Some(site.id)).await?),
                false => None,
            },
            hidden_items: match viewer.is_operator() {
                true => store.hidden_items(site.id).await?,
                false => Vec::new(),
            },
            site,
        })
    }

    pub async fn first(
        &self,
        viewer: Viewer,
        selection: &Selection,
        limit: u64,
    ) -> Result<Vec<Site>> {
        self.range(viewer, selection, 0, limit).await
    }

    pub async fn page(
        &self,
        viewer: Viewer,
        selection: &Selection,
        page: u64,
        length: u64,
    ) -> Result<Listing> {
        let total =
            self.base.store.count_sites(&selection.filter_for(viewer)?).await?.unsigned_abs();
        let page = page.clamp(1, total.div_ceil(length).max(1));
        let sites = self.range(viewer, selection, (page - 1) * length, length).await?;
        Ok(Listing { sites, total, page })
    }

    async fn range(
        &self,
        viewer: Viewer,
        selection: &Selection,
        skip: u64,
        limit: u64,
    ) -> Result<Vec<Site>> {
        let Selection { area, order, descending, .. } = *selection;
        let sites = self
            .base
            .store
            .sites(&selection.filter_for(viewer)?, order, descending, skip, limit)
            .await?;
        Ok(seen_by(viewer, area, sites))
    }

    /// Returns those of `hosts` that are known wikis. A withheld wiki shows its state, but not its
    /// activity.
    pub async fn wikis(&self, hosts: &[Host]) -> Result<HashMap<Host, ListedWiki>> {
        let seen = |wiki: ListedWiki| match shows_content(wiki.state) {
            true => wiki,
            false => ListedWiki { active: false, changed_at: None, ..wiki },
        };
        let wikis = self.base.store.wikis_named(hosts).await?;
        Ok(wikis.into_iter().map(|wiki| (wiki.host.clone(), seen(wiki))).collect())
    }

    pub async fn flag(&self, host: &Host) -> Result<Option<Vec<u8>>> {
        Ok(self.base.store.flag(host).await?)
    }

    /// Returns the wikis whose names contain what was typed.
    async fn named_like(&self, viewer: Viewer, typed: &str) -> Result<Vec<Host>> {
        let mut found = self.first(viewer, &Selection::wikis_like(typed), MOST_OFFERED).await?;
        let hosts: Vec<Host> = found.iter().map(|site| site.host.clone()).collect();
        found.retain(|site| site.canonical().is_none_or(|canonical| !hosts.contains(canonical)));
        Ok(found.into_iter().map(|site| site.identity.host).collect())
    }

    /// Returns the wikis that may have been meant: those whose names contain what was typed, or
    /// else those with similar names.
    pub async fn choices(&self, viewer: Viewer, typed: &str) -> Result<Vec<Host>> {
        let typed = Host::parse(typed)
            .map_or_else(|_| shorten(typed.trim(), 80).to_lowercase(), |host| host.to_string());
        let holding = self.named_like(viewer, &typed).await?;
        if !holding.is_empty() {
            return Ok(holding);
        }
        let likeness = |host: &Host| {
            let parts = [host.as_str(), host.name()].into_iter().chain(host.name().split('.'));
            let near = parts.filter(|part| part.len().abs_diff(typed.len()) <= 3);
            near.map(|part| strsim::normalized_damerau_levenshtein(part, &typed))
                .fold(0.0, f64::max)
        };
        let wikis = self.base.store.listed_wikis().await?.into_iter();
        let mut near = Vec::from_iter(
            wikis
                .map(|wiki| (likeness(&wiki.host), wiki.host))
                .filter(|(like, _)| *like >= LIKENESS),
        );
        near.sort_by(|one, other| other.0.total_cmp(&one.0));
        Ok(near.into_iter().take(MOST_OFFERED as usize / 2).map(|(_, host)| host).collect())
    }

    /// Returns the typed host if it is a full name, or else the one known wiki whose name contains
    /// it.
    pub async fn complete(&self, viewer: Viewer, typed: &str) -> Result<Host> {
        if let Ok(host) = Host::parse(typed) {
            return Ok(host);
        }
        let mut found = self.named_like(viewer, typed).await?;
        let typed = shorten(typed, 80);
        match found.len() {
            1 => Ok(found.remove(0)),
            0 => Err(Error::invalid(format!("no wiki known here has “{typed}” in its name"))),
            _ => Err(Error::invalid(format!("several wikis have “{typed}” in their names"))),
        }
    }
}

pub(super) fn seen_by(viewer: Viewer, area: Area, sites: Vec<Site>) -> Vec<Site> {
    sites.into_iter().filter_map(|site| viewer.audience.view(area, site)).collect()
}
