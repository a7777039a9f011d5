//! Who may see what of a site.
//!
//! What a private or blocked site has written is withheld, and only the operator can open its pages.
//! The store hides its items from everybody as the state changes, and [`shows_content`] decides for all else that it wrote.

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
    /// With the lists of sites and incidents, and the metrics.
    Dashboard,
    /// The dashboard's page about one name.
    SitePage,
    InstanceList,
    InstancePage,
    /// The API's lists of sites and of incidents.
    ApiList,
    /// The API's answer about one name.
    ApiSite,
}

/// The sites that a place does not even name. No place names a candidate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unnamed {
    None,
    /// An instance that opts out asks not to be named. A private wiki's owner needs to see why it is missing.
    WithheldInstances,
    /// Those instances, and private wikis too.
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
            // Scripts follow a site into every state.
            (Self::Operator, _) | (_, Area::ApiSite) => Unnamed::None,
            (Self::Public(_), Area::SitePage | Area::InstancePage) => Unnamed::WithheldInstances,
            (Self::Public(_), Area::Dashboard | Area::ApiList) => Unnamed::AllButBlockedWikis,
        }
    }

    /// The site as this audience gets it in this place, if at all.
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

    /// Leaves of a withheld site its name, its schedule and its state, with the cause. A private
    /// address would tell of our own network, so only the operator gets it.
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
