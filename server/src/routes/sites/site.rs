//! One site's page, for a wiki or an instance.

use std::sync::Arc;

use app::{
    pages::{
        document::{Head, Section},
        sites::site::{Controls, SitePage},
    },
    ui::{
        table::{Cell, Table},
        widgets::{Badge, Stat, Tone, Verdict},
    },
};
use axum::{
    extract::{Path, State},
    response::Response,
};
use policy::{
    rules::visibility::{Area, shows_content},
    schedule::pings::{Pinging, pinging},
    settings::{DAY, Wikis},
    site::Site,
    spoken::span,
};
use protocol::{Host, SiteKind, SiteState, Timestamp};
use service::{Services, sites::Profile};
use store::Figures;

use super::uptime::{Record, percent};
use crate::{
    http::{
        failure::{Failure, PageError, sentence},
        page::{DashboardPage, Page},
    },
    views::{
        archive, charts,
        period::{Axis, Period},
        site as wording,
    },
};

const DAYS_SHOWN: u32 = 30;
const CHANGES_SHOWN: usize = 30;

pub(super) async fn show(
    State(services): State<Arc<Services>>,
    DashboardPage(page): DashboardPage,
    Path(host): Path<String>,
) -> Result<Response, PageError> {
    respond(&services, &page, Area::SitePage, &host).await
}

/// Shows an instance's page, which is public like the list of instances.
pub(super) async fn show_instance(
    State(services): State<Arc<Services>>,
    page: Page,
    Path(host): Path<String>,
) -> Result<Response, PageError> {
    respond(&services, &page, Area::InstancePage, &host).await
}

async fn respond(
    services: &Services,
    page: &Page,
    area: Area,
    host: &str,
) -> Result<Response, PageError> {
    let host = &Host::parse(host).map_err(Failure::not_found)?;
    let now = page.now;
    let Profile {
        site,
        state_changes,
        figures: history,
        other_names,
        archive: space,
        hidden_items,
    } = services.sites.profile(page.viewer, area, host).await?;
    let record = Record::new(state_changes, services.dashboard.gaps(now - DAYS_SHOWN * DAY).await?);
    let uptime = |(label, days): (_, u32)| {
        let value = record.share(now - days * DAY, now).map_or("–".into(), percent);
        Stat { label, value, href: None }
    };
    let mut view = SitePage {
        now: now.0,
        host: host.to_string(),
        path: wording::path(&site),
        links: vec![("Visit", host.origin(site.scheme))],
        verdict: verdict(&site, now),
        facts: facts(&site, &services.base.crawling.schedule.wikis, now),
        uptime: [("Day", 1), ("Week", 7), ("Month", DAYS_SHOWN)].map(uptime).into(),
        days: (0..DAYS_SHOWN)
            .rev()
            .map(|ago| day(&record, now.floor(DAY) - ago * DAY, now))
            .collect(),
        charts: Vec::new(),
        tables: Vec::new(),
        controls: None,
    };
    if let Some(space) = space.filter(|space| space.bytes > 0 || site.canonical().is_none()) {
        let used = archive::used(space, services.base.crawling.archive.per_wiki);
        view.facts.push(("In the archive", Cell::Text(used)));
        view.facts.extend(
            archive::left_out(space).map(|what| ("Left out for lack of room", Cell::Text(what))),
        );
        if page.viewer.is_operator() {
            view.links.extend([
                ("Withheld pages", format!("/sites/{host}/withheld")),
                ("Download all that is kept", format!("/wikis/{host}/export.tar.gz?withheld=true")),
            ]);
        }
    }
    let mut head = Head::wide(host.as_str(), Section::Sites);
    if site.kind == SiteKind::Instance {
        view.charts =
            charts::figures(&Axis::load(&services.dashboard, Period::Month, now).await?, &history);
        view.tables.push(changes(&history));
        head.section = Section::Instances;
    } else if shows_content(site.health.state) {
        view.links.extend([
            ("River", app::ui::flag::site_river(host.as_str())),
            ("Feed", wording::feed(host)),
            ("What changed", format!("/changes?site={host}")),
            ("Farm", wording::farm_path(&site.domain)),
        ]);
        view.links.extend(
            page.keeps_rosters.then(|| ("Add to roster", format!("/rosters/add?site={host}"))),
        );
        view.facts
            .extend(other_names.into_iter().map(|name| ("Also known as", wording::host(name))));
        head.feeds.push((host.to_string(), wording::feed(host)));
    }
    if page.viewer.may_enter(Area::Dashboard) {
        view.tables.push(checks(&site));
    }
    if page.viewer.is_operator() {
        view.controls = Some(Controls {
            domain: site.domain.clone(),
            pinned: site
                .schedule
                .pinned()
                .map(|pinned| humantime::format_duration(pinned).to_string()),
            is_blocked: site.health.state == SiteState::Blocked,
            switch: site.was_never_fetched().then_some(match site.kind {
                SiteKind::Wiki => "Try it as a fediverse instance",
                SiteKind::Instance => "Try it as a wiki",
            }),
            hidden_items,
        });
    }
    Ok(page.respond(head, || view.view()))
}

fn verdict(site: &Site, now: Timestamp) -> Verdict {
    let lasted = span(now.since(site.health.state_since).max(std::time::Duration::from_secs(1)));
    let headline = match site.health.state {
        SiteState::New if site.health.checked_at.is_none() => "New.".into(),
        SiteState::New => "New, with no good answer yet.".into(),
        state => sentence(&format!("{state} for {lasted}")),
    };
    let checked = if wording::interval(site).is_some() { "checked " } else { "" };
    let detail = sentence(&format!("{checked}{}", wording::interval_with_reasons(site)));
    Verdict::new(wording::tone(site.health.state), headline, detail)
}

fn facts(site: &Site, wikis: &Wikis, now: Timestamp) -> Vec<(&'static str, Cell)> {
    let mut facts = match site.kind {
        SiteKind::Wiki => match site.canonical() {
            Some(canonical) => vec![("Alias of", wording::host(canonical))],
            None => vec![
                ("Pages", wording::pages(site)),
                ("Last edit", wording::time(site.facts.changed_at)),
                ("Pings", Cell::text(shows_content(site.health.state).then(|| pings(site, wikis)))),
                ("Last ping", wording::time(site.schedule.pings.pinged_at)),
            ],
        },
        SiteKind::Instance => vec![
            ("Title", Cell::text(site.facts.instance.title.as_ref())),
            (
                "Software",
                wording::release(
                    site.facts.instance.software.as_deref(),
                    site.facts.instance.version.as_deref(),
                ),
            ),
            ("Registrations", wording::registrations(site.facts.instance.open_registrations)),
            ("Users", wording::count(site, site.facts.instance.users)),
            ("Active this month", wording::count(site, site.facts.instance.active_users)),
            ("Posts", wording::count(site, site.facts.instance.posts)),
            ("Left out of totals", Cell::text(site.facts.instance.doubt.as_ref())),
            ("Alias of", Cell::text(site.facts.alias_of.as_ref().map(Host::as_str))),
        ],
    };
    let incident = site.health.incident_id.map_or(Cell::Blank, |id| Cell::Link {
        text: format!("incident {id}"),
        href: format!("/incidents/{id}"),
    });
    facts.extend([
        ("Last check", wording::time(site.health.checked_at)),
        ("Next check", wording::next_check(site, now)),
        ("Last error", Cell::text(site.health.last_error())),
        ("Part of", incident),
        ("Found", Cell::Text(wording::how_found(site))),
        ("First seen", Cell::Time(site.added_at.0)),
    ]);
    facts.retain(|(_, cell)| !matches!(cell, Cell::Blank));
    facts
}

fn pings(site: &Site, wikis: &Wikis) -> &'static str {
    match pinging(site, wikis) {
        Pinging::Never => "no: its edits are found by asking",
        Pinging::Unproven => "some came, but none has reported a change",
        Pinging::Yes => "yes: it reports its edits at once",
        Pinging::NoLonger => "not for its last edit",
    }
}

fn day(record: &Record, start: Timestamp, now: Timestamp) -> (Tone, String) {
    let date = start.format("%-d %B");
    let Some(share) = record.share(start, now.min(start + DAY)) else {
        return (Tone::Quiet, format!("{date}: not watched"));
    };
    let tone = match share {
        0.999.. => Tone::Good,
        0.9.. => Tone::Warn,
        _ => Tone::Bad,
    };
    (tone, format!("{date}: up {}", percent(share)))
}

fn checks(site: &Site) -> Table {
    let rows = site.health.checks().map(|check| {
        let tone = if check.went_well { Tone::Good } else { Tone::Bad };
        let when = check.at.format("%-d %b, %H:%M:%S UTC");
        let took = Cell::Text(wording::millis(check.took_ms));
        vec![Cell::Text(when), Cell::Badge(Badge(tone, check.result)), took]
    });
    Table::new("Recent checks", &["When", "Result", "Took"], "It has not been checked yet.")
        .numeric(&["Took"])
        .with_rows(rows)
}

fn changes(history: &[Figures]) -> Table {
    let number = |count: Option<i64>| count.map_or(Cell::Blank, Cell::Number);
    let rows = history.iter().take(CHANGES_SHOWN).map(|figures| {
        vec![
            Cell::Time(figures.at),
            wording::release(figures.software.as_deref(), figures.version.as_deref()),
            wording::registrations(figures.open_registrations),
            number(figures.users),
            number(figures.posts),
        ]
    });
    let columns = ["Changed", "Software", "Registrations", "Users", "Posts"];
    Table::new("History", &columns, "It has not described itself yet.")
        .numeric(&["Users", "Posts"])
        .with_rows(rows)
}
