//! `/my-wiki?site=HOST`: what concerns one wiki, and which of its forks have fallen behind.

use std::sync::Arc;

use app::pages::{
    document::{Head, Section},
    page::{Behind, MyWiki, MyWikiPage},
};
use axum::{
    extract::{RawQuery, State},
    response::Response,
};
use leptos::prelude::{IntoAny, view};
use protocol::Host;
use service::{
    Services,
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
    let behind = services.pages.behind(host).await?.into_iter().map(|fork| Behind {
        ahead: fork
            .ahead
            .iter()
            .take(COPIES_NAMED)
            .map(|(copy, relation)| copy_view(&fork.name, copy, *relation))
            .collect(),
        heading: heading(&fork.name, fork.title),
    });
    let mine = MyWiki {
        site: host.to_string(),
        behind: behind.collect(),
        river: river_view(services, page, query, &scope).await?,
    };
    let head = Head {
        feeds: vec![(scope.title.clone(), scope.feed_path)],
        ..Head::with_pane(scope.title, Section::MyWiki)
    };
    Ok(respond(page, head, None, Some(mine)))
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
