//! The list of sites.

use std::sync::Arc;

use app::{
    pages::document::{Head, Section},
    ui::table::{Cell, Table},
};
use axum::{extract::State, response::Response};
use policy::site::Site;
use protocol::{Pace, SiteKind, SiteState};
use service::Services;

use super::list_query::ListQuery;
use crate::{
    http::{failure::PageError, page::DashboardPage},
    views::site as wording,
};

pub(super) async fn show(
    State(services): State<Arc<Services>>,
    DashboardPage(page): DashboardPage,
    query: ListQuery,
) -> Result<Response, PageError> {
    let now = page.now;
    let census = services.status.census();
    let mut filters = vec![
        query.select("state", "State", SiteState::ALL),
        query.select("active", "Active", ["yes", "no"]),
    ];
    // These filters come from links on the dashboard or a farm's page, and are shown so that they
    // can be removed.
    filters.extend(query.get("domain").map(|_| query.select("domain", "Farm", [""])));
    if query.get("every").or(query.get("why")).is_some() {
        filters.push(query.select("every", "Interval", wording::band_names()));
        filters.push(query.select("why", "Because it is", Pace::ALL));
    }
    if census.count(Some(SiteKind::Instance), None) > 0 {
        filters.push(query.select("kind", "Kind", SiteKind::ALL));
    }
    let row = |site: &Site| {
        let pinned = if site.schedule.pinned_ms.is_some() { ", pinned" } else { "" };
        let alias = site.canonical().map(|canonical| format!("an alias of {canonical}"));
        vec![
            wording::name(
                site,
                site.health.last_error().or(alias.as_deref()),
                page.viewer.is_operator(),
            ),
            wording::state(site),
            Cell::Time(site.health.state_since.0),
            wording::response(site),
            Cell::text(wording::interval(site).map(|interval| interval + pinned)),
            wording::next_check(site, now),
            wording::time(site.facts.changed_at),
            wording::pages(site),
        ]
    };
    let empty = if census.total() == 0 && services.base.crawling.directories.is_empty() {
        "No sites yet. The operator can add some."
    } else if census.total() == 0 {
        "No sites yet. The operator can add some, and the directory brings in the rest."
    } else {
        "No site matches. Try fewer filters."
    };
    let table = |sites: &[Site]| {
        Table::new(
            "Sites",
            &["Site", "State", "Since", "Response", "Interval", "Next check", "Changed", "Pages"],
            empty,
        )
        .numeric(&["Response", "Pages"])
        .with_rows(sites.iter().map(row))
    };
    let listing = query.listing(&services.sites, &page, filters, table).await?;
    Ok(page.respond(Head::wide("Sites", Section::Sites), || listing.sites()))
}
