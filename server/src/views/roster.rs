//! A roster's addresses, and the heading that its pages share.

use app::pages::rosters::{
    heading::{Heading, Origin},
    index::Following,
    members::Health,
};
use protocol::{PageName, Scheme, SiteState, roster::Include};
use service::{
    Services, Viewer,
    rosters::{Resolved, RosterName, Rosters},
    sites::Sites,
};
use store::ListedWiki;

const FORMATS: [(&str, &str); 7] = [
    ("RSS", "xml"),
    ("Daily digest", "xml?digest=daily"),
    ("Weekly digest", "xml?digest=weekly"),
    ("JSON", "json"),
    ("river.js", "js"),
    ("CSV of items", "csv"),
    ("OPML of members", "opml"),
];

fn folder(name: &RosterName) -> String {
    match name {
        RosterName::Local(slug) => format!("/rosters/{slug}"),
        RosterName::Wiki(page) => format!("/{page}"),
    }
}

pub fn river_path(name: &RosterName) -> String {
    match name {
        RosterName::Local(_) => folder(name),
        RosterName::Wiki(_) => format_path(name, "html"),
    }
}

pub fn members_path(name: &RosterName) -> String {
    format!("{}/members", folder(name))
}

pub fn format_path(name: &RosterName, extension: &str) -> String {
    format!("{}/roster.{extension}", folder(name))
}

pub fn following(
    rosters: &Rosters,
    row: &store::Roster,
    include: &Include,
    needed: &[Include],
) -> Following {
    let dropped_at = rosters.forgotten_at(row.asked_at);
    Following {
        page: match include {
            Include::Roster(page) => page.to_string(),
            Include::References(page) => format!("references on {page}"),
        },
        read_at: row.read_at.map(|at| at.0),
        dropped_at: (!needed.contains(include)).then_some(dropped_at.0),
        error: row.error.clone(),
    }
}

pub async fn heading(
    services: &Services,
    viewer: Viewer,
    name: &RosterName,
    Resolved { row, members, .. }: &Resolved,
) -> service::Result<Heading> {
    let mut formats = FORMATS.map(|(label, end)| (label.into(), format_path(name, end))).to_vec();
    let (action, origin) = match name {
        RosterName::Local(slug) => {
            formats.push(("Wiki page".into(), format!("/{slug}.json")));
            (("Edit", format!("/rosters/{slug}/edit")), None)
        }
        RosterName::Wiki(page) => {
            let needed = services.rosters.needed(viewer).await?;
            let origin = Origin {
                host: page.host.to_string(),
                link: page_link(&services.sites, viewer, page).await?,
                following: following(
                    &services.rosters,
                    row,
                    &Include::Roster(page.clone()),
                    &needed,
                ),
            };
            (("Copy to a local roster", format!("/rosters/new?roster={page}")), Some(origin))
        }
    };
    Ok(Heading {
        title: row.title.clone(),
        description: row.description.clone(),
        size: members.len(),
        river: river_path(name),
        members: members_path(name),
        action: viewer.is_operator().then_some(action),
        formats,
        origin,
        now: services.base.now().0,
    })
}

/// A page's address on its wiki.
pub async fn page_link(sites: &Sites, viewer: Viewer, page: &PageName) -> service::Result<String> {
    let wiki = sites.wikis(viewer, std::slice::from_ref(&page.host)).await?.remove(&page.host);
    Ok(page.link(wiki.map_or(Scheme::Http, |wiki| wiki.scheme)))
}

pub fn health(wiki: Option<&ListedWiki>) -> Health {
    match wiki.map(|wiki| wiki.state) {
        Some(SiteState::Up) => Health::Up,
        Some(SiteState::Down) => Health::Failing("down"),
        Some(SiteState::Unresolvable) => Health::Failing("name not found"),
        Some(SiteState::Private) => Health::Other("private"),
        Some(SiteState::Blocked) => Health::Other("blocked"),
        Some(SiteState::New) => Health::Other("not checked yet"),
        None => Health::Other("not a known wiki"),
    }
}
