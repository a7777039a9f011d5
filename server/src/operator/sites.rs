//! The list of sites.

use app::{
    pages::document::Section,
    ui::table::{Cell, Table},
};
use axum::{extract::State, response::Response};
use policy::site::Site;
use protocol::{SiteKind, SiteState};

use super::{list_query::ListQuery, session::Onlooker, wide_head, wording};
use crate::{
    context::Context,
    page::{self, PageError},
};

pub(super) async fn list(
    State(context): State<Context>,
    Onlooker(viewer): Onlooker,
    query: ListQuery,
) -> Result<Response, PageError> {
    let (now, census) = (context.now(), context.census());
    let mut filters = vec![
        query.select("state", "State", SiteState::ALL),
        query.select("active", "Active", ["yes", "no"]),
    ];
    if census.count(Some(SiteKind::Instance), None) > 0 {
        filters.push(query.select("kind", "Kind", SiteKind::ALL));
    }
    let row = |site: &Site| {
        let pinned = if site.schedule.pinned_ms.is_some() { ", pinned" } else { "" };
        let alias = site.home().map(|home| format!("an alias of {home}"));
        let is_wiki = site.kind == SiteKind::Wiki && alias.is_none();
        vec![
            wording::name(site, site.health.last_error().or(alias.as_deref()), viewer.is_operator),
            wording::state(site),
            Cell::text(wording::interval(site).map(|interval| interval + pinned)),
            wording::next_check(site, now),
            wording::time(site.facts.changed_at),
            if is_wiki { Cell::Number(site.facts.wiki.pages) } else { Cell::Blank },
        ]
    };
    let empty = if census.total() == 0 {
        "No sites yet. The operator can add some, and the directory brings in the rest."
    } else {
        "No site matches. Try fewer filters."
    };
    let table = |sites: &[Site]| {
        Table::new("Sites", &["Site", "State", "Interval", "Next check", "Changed", "Pages"], empty)
            .numeric(&["Pages"])
            .with_rows(sites.iter().map(row))
    };
    let listing = query.listing(&context, viewer.is_operator, filters, table).await?;
    Ok(page::respond(&context, &viewer, wide_head("Sites", Section::Sites), || listing.sites())
        .await)
}
