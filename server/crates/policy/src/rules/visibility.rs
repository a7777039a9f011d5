//! Who may see what of a site.
//!
//! The content of a private or blocked site is withheld, and only the operator can open its pages.
//! The store hides its items from everybody when its state changes, and [`shows_content`] decides
//! for the rest of its content.

use protocol::{SiteKind, SiteState};

use crate::site::{Facts, Pings, Site};

/// What the operator has left open to the public.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Openness {
    pub dashboard: bool,
    /// Whether the API's lists are open while the dashboard is.
    pub api: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    Operator,
    Public(Openness),
}

/// Where a site is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Area {
    /// Rivers, rosters and what a form suggests.
    Reading,
    /// The dashboard, including the lists of sites and incidents, and the metrics.
    Dashboard,
    /// The dashboard's page about one site.
    SitePage,
    InstanceList,
    InstancePage,
    /// The API's lists of sites and of incidents.
    ApiList,
    /// The API's answer about one site.
    ApiSite,
}

/// The sites that an area does not even name. No area names a candidate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unnamed {
    None,
    /// Withheld instances are left out, because an instance that opts out asks not to be named.
    /// Private wikis are named, because their owners need to see why they are missing.
    WithheldInstances,
    /// Withheld instances and private wikis are left out.
    AllButBlockedWikis,
    #[default]
    Withheld,
}

pub fn shows_content(state: SiteState) -> bool {
    !state.is_withheld()
}

impl Audience {
    pub fn may_enter(self, area: Area) -> bool {
        match (self, area) {
            (Self::Public(open), Area::Dashboard | Area::SitePage) => open.dashboard,
            (Self::Public(open), Area::ApiList) => open.dashboard && open.api,
            _ => true,
        }
    }

    pub fn unnamed(self, area: Area) -> Unnamed {
        match (self, area) {
            (_, Area::Reading) | (Self::Public(_), Area::InstanceList) => Unnamed::Withheld,
            // Scripts that use the API need to follow a site through every state.
            (Self::Operator, _) | (_, Area::ApiSite) => Unnamed::None,
            (Self::Public(_), Area::SitePage | Area::InstancePage) => Unnamed::WithheldInstances,
            (Self::Public(_), Area::Dashboard | Area::ApiList) => Unnamed::AllButBlockedWikis,
        }
    }

    /// Returns the site as this audience may see it in this area, if at all.
    pub fn view(self, area: Area, site: Site) -> Option<Site> {
        let is_unnamed = match self.unnamed(area) {
            Unnamed::None => false,
            Unnamed::WithheldInstances => {
                site.kind == SiteKind::Instance && site.health.state.is_withheld()
            }
            Unnamed::AllButBlockedWikis => {
                site.health.state.is_withheld()
                    && (site.kind, site.health.state) != (SiteKind::Wiki, SiteState::Blocked)
            }
            Unnamed::Withheld => site.health.state.is_withheld(),
        };
        (self.may_enter(area) && !site.candidate && !is_unnamed).then(|| self.redact(area, site))
    }

    /// Strips a withheld site down to its name, its schedule, its state and the cause of that
    /// state. A refused private address would reveal our own network, so only the operator sees it.
    pub fn redact(self, area: Area, mut site: Site) -> Site {
        let address = site.health.refused_address.take().filter(|_| self == Self::Operator);
        if let Some((error, address)) = site.health.check_error.as_mut().zip(address) {
            *error = format!("{error} (it is {address})");
        }
        let is_on_a_page = !matches!(area, Area::ApiList | Area::ApiSite);
        if !(shows_content(site.health.state) || self == Self::Operator && is_on_a_page) {
            site.facts = Facts::default();
            (site.health.page_error, site.health.recent_checks) = (None, String::new());
            (site.schedule.active, site.schedule.pings) = (false, Pings::default());
        }
        site
    }
}
