//! The roster editor's suggestions, for a few typed letters, a pasted URL, or the current members.

use app::data::rosters::Suggestion;
use protocol::{
    Host, PageName, SiteState,
    import::{SiteList, named_wiki},
    roster::{Include, MOST_MEMBERS},
    text::counted,
};
use service::{
    Services, Viewer,
    river::parameter,
    rosters::{RosterName, Rosters, Ties},
    sites::{Selection, Sites},
};

const MOST_SITES: u64 = 8;
const MOST_ROSTERS: usize = 3;
const LONGEST_NAME: usize = 500;

/// Suggests entries for what was typed. `reached_as` is the host that the browser used to reach us.
pub async fn suggestions(
    services: &Services,
    viewer: Viewer,
    typed: &str,
    reached_as: Option<&Host>,
) -> service::Result<Vec<Suggestion>> {
    let rosters = &services.rosters;
    let typed = typed.trim();
    let several = SiteList::parse(typed.as_bytes()).ok().filter(|list| list.sites.len() > 1);
    if let Some(list) = several {
        return Ok(vec![Suggestion {
            line: list.outline().markup(),
            host: None,
            note: counted(list.sites.len(), "wiki"),
        }]);
    }
    if typed.is_empty() || typed.len() > LONGEST_NAME {
        return Ok(Vec::new());
    }
    let (mut found, is_roster_meant) = match rosters.named_by(typed, reached_as) {
        Ok(RosterName::Wiki(page)) => {
            let (choices, is_known) = on_page(rosters, &page).await?;
            // A wiki page's own URL more likely means the wiki, unless the page is known to hold a
            // roster.
            (choices, is_known || typed.parse() != Ok(page) || typed.starts_with("ROSTER "))
        }
        Ok(RosterName::Local(slug)) => {
            return Ok(Vec::from_iter(rosters.local(&slug).await?.map(local_roster)));
        }
        Err(_) => (Vec::new(), false),
    };
    let named = match Host::parse(typed) {
        // An address of ours stands for the wiki that it is about.
        Ok(host) if rosters.is_ours(&host, reached_as) => about_wiki(typed),
        _ => named_wiki(typed).ok(),
    };
    let typed = typed.to_lowercase();
    let sites = sites(&services.sites, viewer, &typed, named.as_ref()).await?;
    found.splice(if is_roster_meant { found.len()..found.len() } else { 0..0 }, sites);
    found.extend(titled(rosters, viewer, &typed).await?);
    Ok(found)
}

fn about_wiki(address: &str) -> Option<Host> {
    let (path, query) = address.split_once('?').unwrap_or((address, ""));
    let mut steps = path.split_once("://").map_or(path, |(_, rest)| rest).split('/').skip(1);
    parameter(query, "site")
        .ok()
        .flatten()
        .or_else(|| steps.find_map(|step| Host::parse(step).ok()))
}

/// Returns the suggestions for a wiki page, and whether the page is known to hold a roster.
async fn on_page(rosters: &Rosters, page: &PageName) -> service::Result<(Vec<Suggestion>, bool)> {
    let roster = Include::Roster(page.clone());
    let known = rosters.followed(&roster).await?.filter(|known| known.read_at.is_some());
    let choices = vec![
        include(&roster, known.as_ref().map_or("the roster on that page".into(), by_title)),
        include(&Include::References(page.clone()), "the sites it refers to".into()),
    ];
    Ok((choices, known.is_some()))
}

/// Suggests sites. The typed host comes first, unless it looks like the beginning of a known name.
async fn sites(
    sites: &Sites,
    viewer: Viewer,
    typed: &str,
    named: Option<&Host>,
) -> service::Result<Vec<Suggestion>> {
    let like = Selection::wikis_like(named.map_or(typed, Host::as_str));
    let mut found = sites.first(viewer, &like, MOST_SITES).await?;
    found.sort_by_key(|site| !site.host.as_str().starts_with(typed));
    let suggestion = |found: policy::site::Site| match (found.health.state, found.facts.wiki.pages)
    {
        (SiteState::Up, pages) => site(&found.host, counted(pages as usize, "page")),
        (state, _) => site(&found.host, state.to_string()),
    };
    let mut found: Vec<Suggestion> = found.into_iter().map(suggestion).collect();
    let Some(host) = named else { return Ok(found) };
    match found.iter().position(|site| site.line == host.as_str()) {
        Some(index) => found[..=index].rotate_right(1),
        None => {
            let completes = |site: &&Suggestion| {
                !host.looks_whole()
                    && site.line.strip_prefix(typed).is_some_and(|rest| !rest.starts_with('.'))
            };
            found.insert(found.iter().take_while(completes).count(), site(host, "as typed".into()));
        }
    }
    Ok(found)
}

async fn titled(stored: &Rosters, viewer: Viewer, typed: &str) -> service::Result<Vec<Suggestion>> {
    let mut rosters = stored.listed(viewer).await?;
    rosters.extend(stored.all_followed(viewer).await?.into_iter().map(|(_, roster)| roster));
    rosters.retain(|roster| roster.title.to_lowercase().contains(typed));
    let suggestion = |roster: store::Roster| match roster.include() {
        Some(line) => include(&line, by_title(&roster)),
        None => local_roster(roster),
    };
    Ok(rosters.into_iter().take(MOST_ROSTERS).map(suggestion).collect())
}

/// Suggests wikis that the members fork from or link to. `members` has one host on each line.
pub async fn neighbours(rosters: &Rosters, members: &str) -> service::Result<Vec<Suggestion>> {
    let members = Vec::from_iter(
        members.lines().take(MOST_MEMBERS).filter_map(|line| Host::parse(line).ok()),
    );
    let found = rosters.neighbours(&members).await?;
    Ok(found.into_iter().map(|(host, ties)| site(&host, why(ties))).collect())
}

fn why(Ties { members, forked_pages, linking_pages }: Ties) -> String {
    let first = members.first().map(Host::as_str).unwrap_or_default();
    let who = match members.len() {
        1 => first.to_owned(),
        count => format!("{first} and {}", counted(count - 1, "other member")),
    };
    let forks = (forked_pages > 0)
        .then(|| format!("forked {} from it", counted(forked_pages as usize, "page")));
    let links = (linking_pages > 0)
        .then(|| format!("linked to it from {}", counted(linking_pages as usize, "page")));
    format!("{who} {}", Vec::from_iter(forks.into_iter().chain(links)).join(", and "))
}

fn site(host: &Host, note: String) -> Suggestion {
    Suggestion { line: host.to_string(), host: Some(host.to_string()), note }
}

fn include(include: &Include, note: String) -> Suggestion {
    Suggestion { line: include.to_string(), host: Some(include.page().host.to_string()), note }
}

fn local_roster(roster: store::Roster) -> Suggestion {
    Suggestion { line: format!("ROSTER {}", roster.name), host: None, note: by_title(&roster) }
}

fn by_title(roster: &store::Roster) -> String {
    format!("the roster {}", roster.title)
}
