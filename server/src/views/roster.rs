//! A roster's addresses, and the heading that its pages share.

use app::{
    data::preferences::{address, joined},
    pages::export_links::ExportLinks,
    pages::rosters::{
        heading::{Heading, Origin},
        index::Following,
        members::Health,
    },
    ui::widgets::Tab,
};
use protocol::{PageName, Scheme, SiteState, roster::Include};
use service::{
    Services,
    river::RiverQuery,
    rosters::{Curator, Resolved, RosterName, Rosters},
    sites::{MemberStatus, Sites},
};

use super::export_links::in_wiki;

/// The label, extension and query of each format of a roster's river.
const RIVER_FORMATS: [(&str, &str, &str); 6] = [
    ("RSS", "xml", ""),
    ("Daily digest", "xml", "digest=daily"),
    ("Weekly digest", "xml", "digest=weekly"),
    ("JSON", "json", ""),
    ("river.js", "js", ""),
    ("CSV of items", "csv", ""),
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

pub fn category_path(name: &RosterName, category: &str) -> String {
    address(&river_path(name), &category_query(Some(category)))
}

fn category_query(category: Option<&str>) -> String {
    form_urlencoded::Serializer::new(String::new())
        .extend_pairs(category.map(|name| ("category", name)))
        .finish()
}

pub fn members_path(name: &RosterName) -> String {
    format!("{}/members", folder(name))
}

pub fn conversation_path(page: &PageName, roster: Option<&RosterName>) -> String {
    let query = RiverQuery { roster: roster.cloned(), ..RiverQuery::default() };
    address(&format!("{}/conversation", page.path()), &query.query_string())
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

fn formats(name: &RosterName, category: Option<&str>) -> Vec<(String, String)> {
    let narrowed = |extension, query| {
        address(&format_path(name, extension), &joined(&category_query(category), query))
    };
    let mut formats = RIVER_FORMATS
        .map(|(label, extension, query)| (label.into(), narrowed(extension, query)))
        .to_vec();
    let opml = match (name, category) {
        (RosterName::Wiki(_), None) => format!("{}.opml", members_path(name)),
        _ => narrowed("opml", ""),
    };
    formats.extend([
        ("OPML of members".into(), opml),
        (
            "Members down and back".into(),
            address("/changes.xml", &joined(&format!("roster={name}"), &category_query(category))),
        ),
        ("CSV of members".into(), format!("{}.csv", members_path(name))),
    ]);
    if let RosterName::Local(slug) = name {
        formats.push(("Wiki page".into(), format!("/{slug}.json")));
    }
    formats
}

fn categories(name: &RosterName, roster: &Resolved, current: Option<&str>) -> Vec<Tab> {
    let tab = |category: &String| Tab {
        label: category.clone(),
        href: category_path(name, category),
        is_current: current == Some(category),
    };
    let mut tabs = Vec::from_iter(roster.categories().into_iter().map(tab));
    if !tabs.is_empty() {
        tabs.insert(
            0,
            Tab { label: "All".into(), href: river_path(name), is_current: current.is_none() },
        );
    }
    tabs
}

/// Builds the heading of the whole roster, or of its river narrowed to a `category`.
pub async fn heading(
    services: &Services,
    curator: &Curator,
    name: &RosterName,
    roster @ Resolved { row, members, sources, .. }: &Resolved,
    category: Option<&str>,
) -> service::Result<Heading> {
    let viewer = curator.viewer;
    let copy = format!("/rosters/new?roster={name}");
    let (action, origin) = match name {
        RosterName::Local(slug) if services.rosters.may_change(curator, row) => {
            (("Edit", format!("/rosters/{slug}/edit")), None)
        }
        RosterName::Local(_) => (("Make a copy", copy), None),
        RosterName::Wiki(page) => {
            let needed = services.rosters.needed(viewer).await?;
            let origin = Origin {
                host: page.host.to_string(),
                link: page_link(&services.sites, page).await?,
                following: following(
                    &services.rosters,
                    row,
                    &Include::Roster(page.clone()),
                    &needed,
                ),
            };
            (("Copy to a local roster", copy), Some(origin))
        }
    };
    let river = RiverQuery { roster: Some(name.clone()), ..RiverQuery::default() };
    Ok(Heading {
        title: row.title.clone(),
        description: row.description.clone(),
        size: members.len(),
        river: river_path(name),
        members: members_path(name),
        report: address(
            "/report",
            &RiverQuery { category: category.map(String::from), ..river.clone() }.query_string(),
        ),
        action: services.rosters.may_create_rosters(viewer).then_some(action),
        export_links: ExportLinks {
            feeds: formats(name, category),
            in_wiki: in_wiki(services, &river),
        },
        is_unlisted: !row.is_listed,
        deleted_parts: sources.deleted.iter().take(3).map(ToString::to_string).collect(),
        categories: categories(name, roster, category),
        origin,
        now: services.base.now().0,
    })
}

/// Returns a page's address on its own wiki.
pub async fn page_link(sites: &Sites, page: &PageName) -> service::Result<String> {
    let wiki = sites.wikis(std::slice::from_ref(&page.host)).await?.remove(&page.host);
    Ok(page.link(wiki.map_or(Scheme::Http, |wiki| wiki.scheme)))
}

pub fn health(status: Option<&MemberStatus>) -> Health {
    match status {
        Some(MemberStatus::Wiki(wiki, _)) => match wiki.state {
            SiteState::Up => Health::Up,
            SiteState::Down => Health::Failing("down"),
            SiteState::Unresolvable => Health::Failing("name not found"),
            SiteState::Private => Health::Other("private"),
            SiteState::Blocked => Health::Other("blocked"),
            SiteState::New => Health::Other("not checked yet"),
        },
        Some(MemberStatus::Untried) => Health::Other("not checked yet"),
        Some(MemberStatus::Empty) => Health::Other("no pages yet"),
        Some(MemberStatus::Failed) => Health::Failing("no wiki answers"),
        None => Health::Other("not a known wiki"),
    }
}
