//! The list of instances, under charts of their totals.

use std::{collections::BTreeSet, sync::Arc};

use app::{
    pages::{
        document::{Head, Section},
        sites::listing::Overview,
    },
    ui::{
        table::{Cell, Table},
        widgets::{Stat, Tab},
    },
};
use axum::{
    extract::{Query, State},
    response::Response,
};
use model::text::grouped;
use policy::site::Site;
use protocol::{SiteKind, SiteState};
use serde::Deserialize;
use service::Services;
use store::{Population, SoftwareCount};

use super::list_query::ListQuery;
use crate::{
    http::{failure::PageError, page::Page},
    views::{
        charts,
        period::{Axis, Period},
        site as wording,
    },
};

const SOFTWARE_TABS: usize = 5;
const MOST_OPTIONS: usize = 200;

#[derive(Deserialize)]
pub(super) struct Choice {
    period: Option<Period>,
}

pub(super) async fn list(
    State(services): State<Arc<Services>>,
    page: Page,
    Query(choice): Query<Choice>,
    mut query: ListQuery,
) -> Result<Response, PageError> {
    let software = query.selection()?.filter.software;
    let by_software = services.sites.software_counts(page.viewer).await?;
    let names = |counts: &[SoftwareCount]| -> Vec<String> {
        counts.iter().take(MOST_OPTIONS).map(|count| count.name.clone()).collect()
    };
    let mut filters = vec![query.select("software", "Software", names(&by_software))];
    if let Some(software) = &software {
        let releases = services.sites.releases(software, MOST_OPTIONS as i64).await?;
        // The form sends the version that was chosen for the software before.
        if releases.len() < MOST_OPTIONS
            && query.get("version").is_some_and(|version| !releases.iter().any(|it| it == version))
        {
            query = ListQuery::parse(&query.link(&[("version", "")]));
        }
        filters.push(query.select("version", "Version", releases));
    } else if query.get("version").is_some() {
        filters.push(query.select("version", "Version", [""]));
    }
    let states =
        SiteState::ALL.iter().filter(|state| page.viewer.is_operator() || !state.is_withheld());
    filters.push(query.select("state", "State", states));
    filters.push(query.select("registrations", "Registrations", ["open", "closed"]));

    let has_any = services.status.census().count(Some(SiteKind::Instance), None) > 0;
    let table = |sites: &[Site]| table(sites, has_any, page.viewer.is_operator());
    let listing = query.listing(&services.sites, &page, filters, table).await?;
    // The demo has no history older than itself.
    let usual = if page.is_demo() { Period::Hour } else { Period::Week };
    let period = choice.period.unwrap_or(usual);
    let overview = match has_any {
        true => Some(
            overview(&services, &page, &query, period, software.as_deref(), &by_software).await?,
        ),
        false => None,
    };
    let head = Head::wide("Instances", Section::Instances);
    Ok(page.respond(head, || listing.instances(overview)))
}

fn table(sites: &[Site], has_any: bool, is_operator: bool) -> Table {
    let row = |site: &Site| {
        let alias = site
            .facts
            .alias_of
            .as_ref()
            .map(|canonical| format!("an alias of {canonical}, counted there"));
        vec![
            wording::name(
                site,
                alias.as_deref().or(site.facts.instance.title.as_deref()),
                is_operator,
            ),
            wording::state(site),
            Cell::Time(site.health.state_since.0),
            wording::response(site),
            wording::release(
                site.facts.instance.software.as_deref(),
                site.facts.instance.version.as_deref(),
            ),
            wording::count(site, site.facts.instance.users),
            wording::count(site, site.facts.instance.posts),
            wording::registrations(site.facts.instance.open_registrations),
            Cell::Time(site.added_at.0),
        ]
    };
    let empty = if has_any {
        "No instance matches. Try fewer filters."
    } else {
        "No fediverse instance is watched yet. The operator can add one, and its peers follow."
    };
    let columns = [
        "Site",
        "State",
        "Since",
        "Response",
        "Software",
        "Users",
        "Posts",
        "Registrations",
        "Added",
    ];
    Table::new("Instances", &columns, empty)
        .numeric(&["Response", "Users", "Posts"])
        .with_rows(sites.iter().map(row))
}

async fn overview(
    services: &Services,
    page: &Page,
    query: &ListQuery,
    period: Period,
    software: Option<&str>,
    by_software: &[SoftwareCount],
) -> service::Result<Overview> {
    let axis = Axis::load(&services.dashboard, period, page.now).await?;
    let mut rows = services.sites.populations(None, axis.start).await?;
    let counted_at: BTreeSet<i64> = rows.iter().map(|row| row.at).collect();
    let (name, grouping): (fn(&Population) -> &str, _) = match software {
        Some(software) => {
            rows = services.sites.populations(Some(software), axis.start).await?;
            (|row| &row.version, format!("of {software}, by version"))
        }
        None => (|row| &row.software, "by software".into()),
    };
    let [instances, users] = charts::populations(&axis, &counted_at, &rows, name);
    let charts = vec![
        axis.chart(format!("Instances {grouping}"), "up", instances),
        axis.chart(format!("Users {grouping}"), "accounts", users),
    ];

    let tab = |label: &str, name: &str| Tab {
        label: label.into(),
        href: query.link(&[("software", name), ("version", "")]),
        is_current: software.unwrap_or_default() == name,
    };
    let largest = by_software.iter().take(SOFTWARE_TABS).map(|it| tab(&it.name, &it.name));
    let in_state = |state| services.status.census().count(Some(SiteKind::Instance), Some(state));
    let stat = |label, count| Stat { label, value: grouped(count), href: None };
    Ok(Overview {
        stats: vec![
            stat("Instances up", by_software.iter().map(|count| count.instances).sum()),
            stat("Unreachable", in_state(SiteState::Down) + in_state(SiteState::Unresolvable)),
            stat("Users", by_software.iter().map(|count| count.users).sum()),
            stat(
                "Kinds of software",
                by_software.iter().filter(|count| count.instances > 0).count() as i64,
            ),
        ],
        software: [tab("All", "")].into_iter().chain(largest).collect(),
        ranges: period.tabs(|period| query.link(&[("period", period.name())])),
        charts,
    })
}
