//! One site's page, for a wiki or an instance.

use app::{
    pages::{
        document::Section,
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
use policy::{settings::DAY, site::Site, spoken::span};
use protocol::{Host, SiteKind, SiteState, Timestamp};
use store::Figures;

use super::{
    Viewer, charts, dashboard_is_public,
    period::{self, Axis, Period},
    session::Onlooker,
    uptime::{Record, percent},
    wide_head, wording,
};
use crate::{
    context::Context,
    failure::Failure,
    page::{self, PageError, sentence},
};

const DAYS_SHOWN: u32 = 30;
const CHANGES_SHOWN: usize = 30;

pub(super) async fn show(
    State(context): State<Context>,
    Onlooker(viewer): Onlooker,
    Path(host): Path<String>,
) -> Result<Response, PageError> {
    respond(&context, &viewer, find(&context, &viewer, &host, None).await?).await
}

/// Open to all, like the list of instances.
pub(super) async fn show_instance(
    State(context): State<Context>,
    viewer: Viewer,
    Path(host): Path<String>,
) -> Result<Response, PageError> {
    let site = find(&context, &viewer, &host, Some(SiteKind::Instance)).await?;
    respond(&context, &viewer, site).await
}

async fn find(
    context: &Context,
    viewer: &Viewer,
    host: &str,
    kind: Option<SiteKind>,
) -> Result<Site, Failure> {
    let host = Host::parse(host).map_err(|error| Failure::not_found(error.to_string()))?;
    let site = context.store.site(&host).await?;
    let site = site.filter(|site| !site.candidate && kind.is_none_or(|kind| kind == site.kind));
    let site = site.ok_or_else(|| Failure::not_found(format!("{host} is not among the sites")))?;
    if site.kind == SiteKind::Instance && site.health.state.is_withheld() && !viewer.is_operator {
        let why =
            if site.health.state == SiteState::Private { "has opted out" } else { "is blocked" };
        return Err(Failure::not_found(format!("{host} {why}, so it is not listed")));
    }
    Ok(site)
}

async fn respond(context: &Context, viewer: &Viewer, site: Site) -> Result<Response, PageError> {
    let (store, now, host) = (&context.store, context.now(), &site.host);
    let pauses = period::gaps(store, now - DAYS_SHOWN * DAY, now).await?;
    let record = Record::new(store.state_changes(site.id).await?, pauses);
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
        facts: facts(&site, now),
        uptime: [("Day", 1), ("Week", 7), ("Month", DAYS_SHOWN)].map(uptime).into(),
        days: (0..DAYS_SHOWN)
            .rev()
            .map(|ago| day(&record, now.floor(DAY) - ago * DAY, now))
            .collect(),
        charts: Vec::new(),
        tables: Vec::new(),
        controls: None,
    };
    let mut head = wide_head(host.as_str(), Section::Sites);
    if site.kind == SiteKind::Instance {
        let history = store.figures(site.id).await?;
        view.charts = charts::figures(&Axis::load(store, Period::Month, now).await?, &history);
        view.tables.push(changes(&history));
        head.section = Section::Instances;
    } else if !site.health.state.is_withheld() {
        view.links.extend([
            ("River", app::ui::flag::site_river(host.as_str())),
            ("Feed", wording::feed(host)),
        ]);
        view.links.extend(
            viewer.is_operator.then(|| ("Add to roster", format!("/rosters/add?site={host}"))),
        );
        let aliases = store.aliases(std::slice::from_ref(host)).await?.into_iter();
        view.facts.extend(
            aliases
                .filter(|alias| alias.home == *host)
                .map(|alias| ("Also known as", wording::host(alias.name))),
        );
        head.feeds.push((host.to_string(), wording::feed(host)));
    }
    if viewer.is_operator || dashboard_is_public(context).await {
        view.tables.push(checks(&site));
    }
    if viewer.is_operator {
        let pinned =
            site.schedule.pinned_ms.map(|ms| std::time::Duration::from_millis(ms.unsigned_abs()));
        view.controls = Some(Controls {
            domain: site.domain.clone(),
            pinned: pinned.map(|pinned| humantime::format_duration(pinned).to_string()),
            is_blocked: site.health.state == SiteState::Blocked,
            hidden_items: store.hidden_items(site.id).await?,
        });
    }
    Ok(page::respond(context, viewer, head, || view.view()).await)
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

fn facts(site: &Site, now: Timestamp) -> Vec<(&'static str, Cell)> {
    let mut facts = match site.kind {
        SiteKind::Wiki => match site.home() {
            Some(home) => vec![("Alias of", wording::host(home))],
            None => vec![
                ("Pages", Cell::Number(site.facts.wiki.pages)),
                ("Last edit", wording::time(site.facts.changed_at)),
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
