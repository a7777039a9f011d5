//! What the editor's picker offers for a few typed letters, or for a pasted URL.

use app::data::rosters::Suggestion;
use protocol::{Host, PageName, SiteState, roster::Include, text::counted};
use service::{
    Services, Viewer,
    rosters::Rosters,
    sites::{Selection, Sites},
};

const MOST_SITES: u64 = 8;
const MOST_ROSTERS: usize = 3;
const LONGEST: usize = 500;

pub async fn suggestions(
    services: &Services,
    viewer: Viewer,
    typed: &str,
) -> service::Result<Vec<Suggestion>> {
    let typed = typed.trim().to_lowercase();
    if typed.is_empty() || typed.len() > LONGEST {
        return Ok(Vec::new());
    }
    let named = Host::parse(&typed).ok();
    let mut found = sites(&services.sites, viewer, &typed, named.as_ref()).await?;
    // A site named in full comes first if it is known. If not, it may be half typed, and comes last.
    if let Some(host) = named {
        match found.iter().position(|site| site.line == host.as_str()) {
            Some(index) => found[..=index].rotate_right(1),
            None => found.push(site(&host, "as typed".into())),
        }
    }
    found.extend(rosters(&services.rosters, viewer, &typed).await?);
    if let Ok(page) = typed.parse::<PageName>() {
        found.retain(|other| other.line != Include::Roster(page.clone()).to_string());
        found.push(include(&Include::Roster(page.clone()), "the roster on that page".into()));
        found.push(include(&Include::References(page), "the sites it refers to".into()));
    }
    Ok(found)
}

async fn sites(
    sites: &Sites,
    viewer: Viewer,
    typed: &str,
    named: Option<&Host>,
) -> service::Result<Vec<Suggestion>> {
    let like = Selection::wikis_like(named.map_or(typed, Host::as_str));
    let mut sites = sites.first(viewer, &like, MOST_SITES).await?;
    sites.sort_by_key(|site| !site.host.as_str().starts_with(typed));
    let suggestion = |found: policy::site::Site| match (found.health.state, found.facts.wiki.pages)
    {
        (SiteState::Up, pages) => site(&found.host, counted(pages as usize, "page")),
        (state, _) => site(&found.host, state.to_string()),
    };
    Ok(sites.into_iter().map(suggestion).collect())
}

async fn rosters(
    stored: &Rosters,
    viewer: Viewer,
    typed: &str,
) -> service::Result<Vec<Suggestion>> {
    let mut rosters = stored.all_local(viewer).await?;
    rosters.extend(stored.all_followed(viewer).await?.into_iter().map(|(_, roster)| roster));
    rosters.retain(|roster| roster.title.to_lowercase().contains(typed));
    let suggestion = |roster: store::Roster| match roster.include() {
        Some(line) => include(&line, roster.title),
        None => {
            Suggestion { line: format!("ROSTER {}", roster.name), host: None, note: roster.title }
        }
    };
    Ok(rosters.into_iter().take(MOST_ROSTERS).map(suggestion).collect())
}

fn site(host: &Host, note: String) -> Suggestion {
    Suggestion { line: host.to_string(), host: Some(host.to_string()), note }
}

fn include(include: &Include, note: String) -> Suggestion {
    Suggestion { line: include.to_string(), host: Some(include.page().host.to_string()), note }
}
