//! `/my-wiki?site=HOST` and `/links?site=HOST`: what concerns one wiki, and what it could mend.

use std::sync::Arc;

use app::pages::{
    document::{Head, Section},
    page::{Behind, Broken, Links, MyWiki, MyWikiPage},
};
use axum::{
    extract::{RawQuery, State},
    response::Response,
};
use leptos::prelude::{IntoAny, view};
use protocol::Host;
use service::{
    Services,
    pages::BrokenLink,
    river::{RiverQuery, parameter},
};

use super::page_view::heading;
use crate::{
    http::{
        failure::{Failure, PageError, sentence},
        page::Page,
    },
    views::{family::copy_view, river::river_view},
};

/// How many of the copies that are ahead of a page are named.
const COPIES_NAMED: usize = 3;
const PAGES_NAMED: usize = 5;
const MOST_LISTED: usize = 200;

pub async fn show(
    State(services): State<Arc<Services>>,
    page: Page,
    RawQuery(raw): RawQuery,
) -> Result<Response, PageError> {
    let raw = raw.unwrap_or_default();
    // The river's own links name the wiki with `concerning` instead of `site`.
    let Some(typed) = parameter::<String>(&raw, "site")?.or(parameter(&raw, "concerning")?) else {
        return Ok(respond(&page, Head::new("My wiki", Section::MyWiki), None, None));
    };
    let admitted = async {
        let host = Host::parse(&typed).map_err(Failure::bad_request)?;
        Ok::<_, Failure>(services.admission.admit(page.viewer, &host).await?.identity.host)
    };
    match admitted.await {
        Ok(host) => {
            let query = RiverQuery {
                concerning: Some(host.clone()),
                before: parameter(&raw, "before")?,
                span: protocol::Span {
                    zone: parameter(&raw, "tz")?.unwrap_or_default(),
                    ..Default::default()
                },
                ..RiverQuery::default()
            };
            render(&services, &page, &host, &query).await
        }
        Err(Failure { status, message }) => {
            let mut response = respond(
                &page,
                Head::new("My wiki", Section::MyWiki),
                Some((typed, sentence(&message))),
                None,
            );
            *response.status_mut() = status;
            Ok(response)
        }
    }
}

async fn render(
    services: &Services,
    page: &Page,
    host: &Host,
    query: &RiverQuery,
) -> Result<Response, PageError> {
    let scope = services.rivers.scope(query).await?;
    let mine = MyWiki {
        site: host.to_string(),
        behind: behind_view(services.pages.behind(host).await?),
        river: river_view(services, page, query, &scope).await?,
    };
    let head = Head {
        feeds: vec![(scope.title.clone(), scope.feed_path)],
        ..Head::with_pane(scope.title, Section::MyWiki)
    };
    Ok(respond(page, head, None, Some(mine)))
}

fn behind_view(pages: Vec<service::pages::Behind>) -> Vec<Behind> {
    let view = |page: service::pages::Behind| Behind {
        ahead: page
            .ahead
            .iter()
            .take(COPIES_NAMED)
            .map(|(copy, relation)| copy_view(&page.name, copy, *relation))
            .collect(),
        heading: heading(&page.name, page.title),
    };
    pages.into_iter().map(view).collect()
}

pub async fn link_report(
    State(services): State<Arc<Services>>,
    page: Page,
    RawQuery(raw): RawQuery,
) -> Result<Response, PageError> {
    let host: Host = parameter(&raw.unwrap_or_default(), "site")?
        .ok_or_else(|| Failure::bad_request("site: name a wiki"))?;
    let report = services.pages.link_report(&host).await?;
    let broken = |link: &BrokenLink| Broken {
        site: link.site.as_ref().map(Host::to_string),
        slug: link.slug.to_string(),
        from: link.from.iter().take(PAGES_NAMED).cloned().collect(),
        more: link.from.len().saturating_sub(PAGES_NAMED),
        found_on: link.found_on.iter().take(COPIES_NAMED).cloned().collect(),
    };
    let view = Links {
        site: host.to_string(),
        missing: (
            report.missing.len(),
            report.missing.iter().take(MOST_LISTED).map(broken).collect(),
        ),
        dead: (report.dead.len(), report.dead.iter().take(MOST_LISTED).map(broken).collect()),
        orphans: (
            report.orphans.len(),
            report.orphans.iter().take(MOST_LISTED).map(ToString::to_string).collect(),
        ),
        improved: behind_view(services.pages.improved(&host).await?),
        now: page.now.0,
    };
    let head = Head {
        is_kept_from_search_engines: true,
        ..Head::with_pane(format!("Links of {host}"), Section::MyWiki)
    };
    Ok(page.respond(head, || view.view()))
}

fn respond(
    page: &Page,
    head: Head,
    refusal: Option<(String, String)>,
    mine: Option<MyWiki>,
) -> Response {
    let now = page.now.0;
    page.respond(head, move || view! { <MyWikiPage refusal mine now /> }.into_any())
}
