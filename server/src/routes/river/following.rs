//! `/following?site=…`: the river of a list of wikis that is given in the URL.

use std::sync::Arc;

use app::{
    data::preferences::{address, joined, pair},
    pages::{
        document::{Head, Section},
        river::FollowingPage,
    },
};
use axum::{
    extract::{RawQuery, State},
    response::Response,
};
use leptos::prelude::{IntoAny, view};
use protocol::Host;
use service::{
    Services, Viewer,
    river::{MOST_SITES, RiverQuery, parameter, parameters},
};

use crate::{
    http::{
        failure::{PageError, sentence},
        page::Page,
    },
    views::river::river_view,
};

/// Admits a wiki, and returns the name that the reader gave. An alias is kept, since that is the
/// name their browser would unfollow.
async fn admit(services: &Services, viewer: Viewer, typed: &str) -> service::Result<Host> {
    let host = services.sites.complete(viewer, typed).await?;
    services.admission.admit(viewer, &host).await.map(|_| host)
}

#[derive(Default)]
struct Asked {
    query: RiverQuery,
    added: Option<String>,
    /// What was typed and could not be added.
    refused: Option<String>,
    problems: Vec<String>,
}

pub async fn show(
    State(services): State<Arc<Services>>,
    page: Page,
    RawQuery(raw): RawQuery,
) -> Result<Response, PageError> {
    let raw = raw.unwrap_or_default();
    let mut asked = Asked::default();
    let mut sites = Vec::new();
    let mut named: Vec<String> = parameters(&raw, "site")?;
    named.sort();
    named.dedup();
    // Keeping one more than the limit is enough for the list to be refused below.
    named.truncate(MOST_SITES + 1);
    // A wiki that has since gone does not break the rest of the list, and stays listed so that it
    // can be unfollowed.
    for typed in named {
        let admitted = admit(&services, page.viewer, &typed).await;
        asked.problems.extend(admitted.as_ref().err().map(|failure| sentence(&failure.message)));
        sites.extend(admitted.ok().or_else(|| Host::parse(&typed).ok()));
    }
    if let Some(typed) = parameter::<String>(&raw, "add")? {
        match admit(&services, page.viewer, &typed).await {
            Ok(host) => {
                asked.added = Some(host.to_string());
                sites.push(host);
            }
            Err(failure) => {
                asked.problems.push(sentence(&failure.message));
                asked.refused = Some(typed);
            }
        }
    }
    // The stream and the feeds will take the list as a query, and so must accept it.
    let list = RiverQuery { sites, ..RiverQuery::default() }.query_string();
    asked.query = RiverQuery {
        before: parameter(&raw, "before").unwrap_or_default(),
        ..RiverQuery::parse(&list)?
    };
    render(&services, &page, asked).await
}

async fn render(
    services: &Services,
    page: &Page,
    Asked { query, added, refused, problems }: Asked,
) -> Result<Response, PageError> {
    let mut head = Head::with_pane("Following", Section::Following);
    let mut shown_river = None;
    let mut unclear = None;
    if !query.sites.is_empty() {
        let scope = services.rivers.scope(&query).await?;
        head.feeds.push((scope.title.clone(), scope.feed_path.clone()));
        let mut shown = river_view(services, page, &query, &scope).await?;
        // The list of wikis is already shown above the river.
        shown.search.in_force.clear();
        shown_river = Some(shown);
    }
    if let Some(typed) = refused {
        let choice = |host: &Host| {
            (
                host.to_string(),
                address("/following", &joined(&query.query_string(), &pair("add", host.as_str()))),
            )
        };
        let choices = services.sites.choices(page.viewer, &typed).await?;
        unclear = Some((typed, choices.iter().map(choice).collect()));
    }
    let sites = query.sites.iter().map(Host::to_string).collect();
    Ok(page.respond(head, move || {
        view! { <FollowingPage sites added unclear problems river=shown_river /> }.into_any()
    }))
}
