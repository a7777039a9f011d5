//! Formats a site's fields as table cells and phrases.

use std::time::Duration;

use app::ui::{
    table::Cell,
    widgets::{Badge, Tone},
};
use policy::{site::Site, spoken::span};
use protocol::{FoundBy, Host, SiteKind, SiteState, Timestamp};
use store::BANDS;

pub fn tone(state: SiteState) -> Tone {
    match state {
        SiteState::Up => Tone::Good,
        SiteState::Down | SiteState::Unresolvable => Tone::Bad,
        SiteState::New | SiteState::Private | SiteState::Blocked => Tone::Quiet,
    }
}

pub fn state(site: &Site) -> Cell {
    Cell::Badge(match site.health.state {
        SiteState::Up if site.health.failures > 0 => Badge(Tone::Warn, "up, failing".into()),
        state => Badge(tone(state), state.to_string()),
    })
}

pub fn path(site: &Site) -> String {
    let list = if site.kind == SiteKind::Instance { "instances" } else { "sites" };
    format!("/{list}/{}", site.host)
}

pub fn host(host: impl ToString) -> Cell {
    let host = host.to_string();
    Cell::Site { href: format!("/sites/{host}"), host, note: None, pick: false }
}

pub fn name(site: &Site, note: Option<&str>, pick: bool) -> Cell {
    Cell::Site { host: site.host.to_string(), href: path(site), note: note.map(Into::into), pick }
}

pub fn millis(ms: i64) -> String {
    span(Duration::from_millis(ms.unsigned_abs()))
}

/// Returns text such as "every 42 s", if the site has an interval.
pub fn interval(site: &Site) -> Option<String> {
    (site.schedule.interval_ms > 0 && site.health.state != SiteState::Blocked)
        .then(|| format!("every {}", millis(site.schedule.interval_ms)))
}

/// Returns text such as "every 42 s: edited 30 minutes ago".
pub fn interval_with_reasons(site: &Site) -> String {
    let reasons = site.schedule.reasons.replace('\n', "; ");
    interval(site).map_or(reasons.clone(), |interval| format!("{interval}: {reasons}"))
}

pub fn next_check(site: &Site, now: Timestamp) -> Cell {
    match site.schedule.next_check_at {
        Timestamp::NEVER => Cell::Blank,
        at if at > now => Cell::Time(at.0),
        at if now.since(at).as_secs() < 10 => Cell::Text("now".into()),
        at => Cell::Badge(Badge(Tone::Warn, format!("{} late", span(now.since(at))))),
    }
}

pub fn time(time: Option<Timestamp>) -> Cell {
    time.map_or(Cell::Blank, |time| Cell::Time(time.0))
}

pub fn count(site: &Site, count: Option<i64>) -> Cell {
    count.map_or(
        Cell::Blank,
        if site.facts.instance.doubt.is_some() { Cell::Doubted } else { Cell::Number },
    )
}

/// Returns a wiki's page count. It is blank for an alias, and if the sitemap is unfetched or
/// withheld.
pub fn pages(site: &Site) -> Cell {
    let has_count = site.kind == SiteKind::Wiki
        && site.canonical().is_none()
        && site.facts.first_fetched_at.is_some();
    if has_count { Cell::Number(site.facts.wiki.pages) } else { Cell::Blank }
}

pub fn registrations(open: Option<bool>) -> Cell {
    Cell::text(open.map(|open| if open { "open" } else { "closed" }))
}

pub fn release(software: Option<&str>, version: Option<&str>) -> Cell {
    Cell::text(software.map(|name| format!("{name} {}", version.unwrap_or_default())))
}

pub fn how_found(site: &Site) -> String {
    let how = match site.found_by {
        FoundBy::Operator => "added by the operator",
        FoundBy::Import => "imported",
        FoundBy::Directory => "in the federation’s directory",
        FoundBy::Peer => "on a list of peers",
        FoundBy::Roster => "on a roster",
        FoundBy::Fork => "named in a fork",
        FoundBy::Reference => "named in a reference",
        FoundBy::Visitor => "asked for by a visitor",
        FoundBy::Starter => "a starter, since no directory answered",
        FoundBy::Redirect => "by a redirect",
    };
    site.found_via.as_ref().map_or(how.into(), |via| format!("{how}, from {via}"))
}

pub fn feed(host: &Host) -> String {
    format!("/{host}/rss.xml")
}

pub fn farm_path(domain: &str) -> String {
    format!("/farms/{domain}")
}

pub fn response(site: &Site) -> Cell {
    Cell::text(site.health.response_ms.map(millis))
}

/// Returns a name for each of [`BANDS`], and one for the intervals beyond them.
pub fn band_names() -> Vec<String> {
    let names = BANDS.map(|most| span(Duration::from_secs(most.unsigned_abs())));
    let beyond = names.last().map(|longest| format!("over {longest}"));
    names.iter().map(|most| format!("up to {most}")).chain(beyond).collect()
}
