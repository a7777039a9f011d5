//! Works out which roster a pasted address refers to.

use protocol::{
    Host, PageName, Slug,
    roster::{Include, Line},
    text::shorten,
};

use super::{RosterName, Rosters};

impl Rosters {
    /// Returns whether `host` is this server. `reached_as` is the host that the browser used, which
    /// may differ from the public one.
    pub fn is_ours(&self, host: &Host, reached_as: Option<&Host>) -> bool {
        let settings = &self.base.settings;
        settings.base_path.is_root()
            && [settings.own_host.as_ref(), reached_as].contains(&Some(host))
    }

    /// Parses a wiki page's URL, a `ROSTER` line, or any address of a roster here or at another
    /// aggregator.
    pub fn named_by(&self, pasted: &str, reached_as: Option<&Host>) -> Result<RosterName, String> {
        let pasted = pasted.trim();
        let settings = &self.base.settings;
        let under_us =
            pasted.strip_prefix(&settings.public_url).filter(|rest| rest.starts_with('/'));
        let pasted = under_us.filter(|_| !settings.base_path.is_root()).unwrap_or(pasted);
        let page = match Line::parse(pasted) {
            Line::Local(slug) => return Ok(RosterName::Local(slug)),
            Line::Include(Include::Roster(page)) => Ok(page),
            _ => pasted.parse::<PageName>(),
        };
        let host = Host::parse(pasted).ok();
        let is_ours =
            host.as_ref().map_or(pasted.starts_with('/'), |host| self.is_ours(host, reached_as));
        let address = pasted.split('#').next().unwrap_or_default();
        let (path, query) = address.split_once('?').unwrap_or((address, ""));
        let path = path.split_once("://").map_or(path, |(_, rest)| rest).to_ascii_lowercase();
        let steps: Vec<&str> = path.split('/').skip(1).filter(|step| !step.is_empty()).collect();
        let is_a_view = |step: &str| matches!(step.split('.').next(), Some("roster" | "members"));
        let on_wiki = |wiki: &str, slug: &str| {
            Some(RosterName::Wiki(PageName {
                host: Host::parse(wiki).ok()?,
                slug: Slug::parse(slug)?,
            }))
        };
        let named = match steps[..] {
            ["rosters", slug, ..] if is_ours => Slug::parse(slug).map(RosterName::Local),
            ["rosters", slug, ..] => host.and_then(|host| on_wiki(host.as_str(), slug)),
            ["pages", wiki, slug, ..] if is_ours => on_wiki(wiki, slug),
            [wiki, slug, view] if is_a_view(view) => on_wiki(wiki, slug),
            _ if is_ours => crate::river::parameter(query, "roster").ok().flatten(),
            _ => None,
        };
        match (named, page) {
            (Some(name), _) => Ok(name),
            (None, Ok(page)) if !self.is_ours(&page.host, reached_as) => Ok(RosterName::Wiki(page)),
            (None, Ok(page)) if !is_ours || path.ends_with(".json") || steps.contains(&"view") => {
                Ok(RosterName::Local(page.slug))
            }
            (None, Err(why)) if !is_ours => Err(why),
            (None, _) => Err(format!(
                "{:?} is a page of this service, but not a roster's",
                shorten(pasted, 80)
            )),
        }
    }
}
