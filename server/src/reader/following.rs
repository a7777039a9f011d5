//! `/following?site=…`: the river of a list of wikis that lives in the address.

use app::pages::{
    document::{Head, Section},
    river::FollowingPage,
};
use axum::{
    extract::{RawQuery, State},
    response::Response,
};
use leptos::prelude::{IntoAny, view};
use protocol::Host;

use super::{banner::feed_links, live_river, site_name};
use crate::{
    context::Context,
    failure::Failure,
    operator::Viewer,
    page::{self, PageError, sentence},
    scope::RiverQuery,
    visitor::Visitor,
};

/// The name stays as the reader has it, since an alias is what their browser would unfollow.
async fn admit(context: &Context, typed: &str, visitor: Visitor) -> Result<Host, Failure> {
    let host = site_name::complete(context, typed).await?;
    context.admit(&host, visitor).await.map(|_| host)
}

pub async fn show(
    State(context): State<Context>,
    viewer: Viewer,
    visitor: Visitor,
    RawQuery(raw): RawQuery,
) -> Result<Response, PageError> {
    let (mut query, mut problems) = (RiverQuery::default(), Vec::new());
    // One wiki that has since gone must not cost a reader the rest of their list.
    for (name, value) in form_urlencoded::parse(raw.unwrap_or_default().as_bytes()) {
        match name.as_ref() {
            "before" => query.before = value.parse().ok(),
            "site" => match admit(&context, &value, visitor).await {
                Ok(host) => query.sites.push(host),
                Err(failure) => problems.push(sentence(&failure.message)),
            },
            _ => {}
        }
    }
    // The stream and the feeds will take the list as a query, and so must accept it.
    let query = RiverQuery { before: query.before, ..RiverQuery::parse(&query.query_string())? };
    let mut head =
        Head { title: "Following".into(), section: Section::Following, ..Head::default() };
    let (mut links, mut river) = (Vec::new(), None);
    if !query.sites.is_empty() {
        let scope = context.scope(&query, visitor).await?;
        head.feeds.push((scope.title.clone(), scope.feed_path.clone()));
        links = feed_links(&query, &scope);
        links.push(("Search these wikis".into(), format!("/?{}", query.query_string())));
        river = Some(live_river(&context, &viewer, &query, &scope).await?);
    }
    let sites = query.sites.iter().map(Host::to_string).collect();
    let body = move || view! { <FollowingPage sites problems links river /> }.into_any();
    Ok(page::respond(&context, &viewer, head, body).await)
}
