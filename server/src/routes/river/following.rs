//! `/following?site=…`: the river of a list of wikis that lives in the address.

use std::sync::Arc;

use app::pages::{
    document::{Head, Section},
    river::FollowingPage,
};
use axum::{
    extract::{RawQuery, State},
    response::Response,
};
use leptos::prelude::{IntoAny, view};
use policy::rules::cost;
use protocol::Host;
use service::{Services, Viewer, river::RiverQuery};

use crate::{
    http::{
        failure::{PageError, sentence},
        page::Page,
    },
    views::river::{feed_links, outlook, stretch},
};

/// The name stays as the reader has it, since an alias is what their browser would unfollow.
async fn admit(services: &Services, viewer: Viewer, typed: &str) -> service::Result<Host> {
    let host = services.sites.complete(viewer, typed).await?;
    services.admission.admit(viewer, &host).await.map(|_| host)
}

pub async fn show(
    State(services): State<Arc<Services>>,
    page: Page,
    RawQuery(raw): RawQuery,
) -> Result<Response, PageError> {
    let (mut query, mut problems) = (RiverQuery::default(), Vec::new());
    let raw = raw.unwrap_or_default();
    let named = form_urlencoded::parse(raw.as_bytes()).filter(|(name, _)| name == "site").count();
    RiverQuery::check_length(named)?;
    services.base.cost.ticket(page.viewer).await?.spend(cost::looking_up(named));
    // One wiki that has since gone must not cost a reader the rest of their list.
    for (name, value) in form_urlencoded::parse(raw.as_bytes()) {
        match name.as_ref() {
            "before" => query.before = value.parse().ok(),
            "site" => match admit(&services, page.viewer, &value).await {
                Ok(host) => query.sites.push(host),
                Err(failure) => problems.push(sentence(&failure.message)),
            },
            _ => {}
        }
    }
    // The stream and the feeds will take the list as a query, and so must accept it.
    let query = RiverQuery { before: query.before, ..RiverQuery::parse(&query.query_string())? };
    services.base.cost.run(page.viewer, render(&services, &page, query, problems)).await?
}

async fn render(
    services: &Services,
    page: &Page,
    query: RiverQuery,
    problems: Vec<String>,
) -> Result<Response, PageError> {
    let mut head =
        Head { title: "Following".into(), section: Section::Following, ..Head::default() };
    let (mut links, mut river) = (Vec::new(), None);
    if !query.sites.is_empty() {
        let scope = services.rivers.scope(page.viewer, &query).await?;
        head.feeds.push((scope.title.clone(), scope.feed_path.clone()));
        links = feed_links(&query, &scope);
        links.push(("Search these wikis".into(), format!("/?{}", query.query_string())));
        river =
            Some((outlook(page, &query), stretch(services, page.viewer, &query, &scope).await?));
    }
    let sites = query.sites.iter().map(Host::to_string).collect();
    let body = move || view! { <FollowingPage sites problems links river /> }.into_any();
    Ok(page.respond(head, body))
}
