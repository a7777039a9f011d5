//! The list of instances, under charts of their totals.

use std::collections::BTreeSet;

use app::{
    pages::{document::Section, sites::listing::Overview},
    ui::{
        table::{Cell, Table},
        widgets::{Stat, Tab, grouped},
    },
};
use axum::{
    extract::{Query, State},
    response::Response,
};
use policy::site::Site;
use protocol::{SiteKind, SiteState};
use serde::Deserialize;
use store::{Population, SoftwareCount};

use super::{
    Viewer, charts,
    list_query::ListQuery,
    period::{Axis, Period},
    wide_head, wording,
};
use crate::{
    context::Context,
    page::{self, PageError},
};

const SOFTWARE_TABS: usize = 5;
const MOST_OPTIONS: usize = 200;

#[derive(Deserialize)]
pub(super) struct Choice {
    period: Option<Period>,
}

pub(super) async fn list(
    State(context): State<Context>,
    viewer: Viewer,
    Query(choice): Query<Choice>,
    query: ListQuery,
) -> Result<Response, PageError> {
    let software = query.filter(viewer.is_operator)?.software;
    let by_software = context.store.software_counts(None).await?;
    let names = |counts: &[SoftwareCount]| -> Vec<String> {
        counts.iter().take(MOST_OPTIONS).map(|count| count.name.clone()).collect()
    };
    let mut filters = vec![query.select("software", "Software", names(&by_software))];
    if let Some(software) = &software {
        let releases = context.store.releases(software, MOST_OPTIONS as i64).await?;
        filters.push(query.select("version", "Version", releases));
    } else if query.get("version").is_some() {
        filters.push(query.select("version", "Version", [""]));
    }
    let states = SiteState::ALL.iter().filter(|state| !state.is_withheld());
    filters.push(query.select("state", "State", states));
    filters.push(query.select("registrations", "Registrations", ["open", "closed"]));

    let has_any = context.census().count(Some(SiteKind::Instance), None) > 0;
    let table = |sites: &[Site]| table(sites, has_any, viewer.is_operator);
    let listing = query.listing(&context, viewer.is_operator, filters, table).await?;
    // The demo has no history older than itself.
    let usual = if context.sandbox.is_some() { Period::Hour } else { Period::Week };
    let period = choice.period.unwrap_or(usual);
    let overview = match has_any {
        true => Some(overview(&context, &query, period, software.as_deref(), &by_software).await?),
        false => None,
    };
    let head = wide_head("Instances", Section::Instances);
    Ok(page::respond(&context, &viewer, head, || listing.instances(overview)).await)
}

fn table(sites: &[Site], has_any: bool, is_operator: bool) -> Table {
    let row = |site: &Site| {
        let alias =
            site.facts.alias_of.as_ref().map(|home| format!("an alias of {home}, counted there"));
        vec![
            wording::name(
                site,
                alias.as_deref().or(site.facts.instance.title.as_deref()),
                is_operator,
            ),
            wording::state(site),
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
    let columns = ["Site", "State", "Software", "Users", "Posts", "Registrations", "Added"];
    Table::new("Instances", &columns, empty)
        .numeric(&["Users", "Posts"])
        .with_rows(sites.iter().map(row))
}

async fn overview(
    context: &Context,
    query: &ListQuery,
    period: Period,
    software: Option<&str>,
    by_software: &[SoftwareCount],
) -> store::Result<Overview> {
    let axis = Axis::load(&context.store, period, context.now()).await?;
    let mut rows = context.store.populations(None, axis.start).await?;
    let counted_at: BTreeSet<i64> = rows.iter().map(|row| row.at).collect();
    let (name, grouping): (fn(&Population) -> &str, _) = match software {
        Some(software) => {
            rows = context.store.populations(Some(software), axis.start).await?;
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
    let in_state = |state| context.census().count(Some(SiteKind::Instance), Some(state));
    let stat = |label, count| Stat { label, value: grouped(count), href: None };
    Ok(Overview {
        stats: vec![
            stat("Instances up", by_software.iter().map(|count| count.instances).sum()),
            stat("Unreachable", in_state(SiteState::Down) + in_state(SiteState::Unresolvable)),
            stat("Users", by_software.iter().map(|count| count.users).sum()),
            stat("Kinds of software", by_software.len() as i64),
        ],
        software: [tab("All", "")].into_iter().chain(largest).collect(),
        ranges: period.tabs(|period| query.link(&[("period", period.name())])),
        charts,
    })
}
