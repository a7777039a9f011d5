//! The list of a wiki's pages that only the operator can read.

use std::sync::Arc;

use app::{
    pages::{
        dashboard::report::Report,
        document::{Head, Section},
    },
    ui::table::{Cell, Table},
};
use axum::{
    extract::{Path, RawQuery, State},
    response::Response,
};
use protocol::{Host, PageName, text::counted};
use service::{pages::Pages, river::parameter};
use store::WithheldPage;

use crate::{
    http::{
        failure::{Failure, PageError},
        page::Page,
        withheld,
    },
    views::site as wording,
};

const PAGE_LENGTH: u64 = 100;

pub(super) async fn list(
    State(pages): State<Arc<Pages>>,
    page: Page,
    Path(host): Path<String>,
    RawQuery(raw): RawQuery,
) -> Result<Response, PageError> {
    let operator = page.viewer.operator()?;
    let host = Host::parse(&host).map_err(Failure::not_found)?;
    let number = parameter::<u32>(&raw.unwrap_or_default(), "page")?.unwrap_or(1).max(1);
    let found = pages
        .withheld(operator, &host, u64::from(number - 1) * PAGE_LENGTH, PAGE_LENGTH + 1)
        .await?;
    let row = |one: &WithheldPage| {
        let path = PageName { host: host.clone(), slug: one.slug.clone() }.path();
        let earlier = counted(one.earlier_pages as usize, "earlier page");
        let (href, what) = match (one.is_shown, one.earlier_pages) {
            (true, _) => (format!("{path}?earlier=1"), earlier),
            (false, 0) => (path, "the page".into()),
            (false, _) => (path, format!("the page, and {earlier}")),
        };
        let changed = wording::time(Some(one.updated_at).filter(|at| at.0 > 0));
        vec![Cell::Link { text: one.title.clone(), href }, Cell::Text(what), changed]
    };
    let none = "None of the pages that are kept of this wiki is withheld.";
    let table = Table::new("Withheld pages", &["Page", "Withheld", "Changed"], none);
    let title = format!("Withheld pages of {host}");
    let to_page = |number: u32| format!("/sites/{host}/withheld?page={number}");
    let report = Report {
        links: vec![
            ("The site", format!("/sites/{host}")),
            (
                "Download the wiki with these pages",
                format!("/wikis/{host}/export.tar.gz?withheld=true"),
            ),
        ],
        previous: (number > 1).then(|| to_page(number - 1)),
        next: (found.len() as u64 > PAGE_LENGTH).then(|| to_page(number.saturating_add(1))),
        ..Report::new(&title, table.with_rows(found.iter().take(PAGE_LENGTH as usize).map(row)))
    };
    let response = page.respond(Head::wide(title, Section::Sites), || report.view(page.now.0));
    Ok(withheld::marked(response, true))
}
