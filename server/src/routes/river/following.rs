//! `/following`: the river of the wikis that the URL lists, or that a stored reader follows.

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
use protocol::{Host, reading::FOLLOWING};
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
    sites: Vec<Host>,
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
    let mut follows = parameter(&raw, "follows")?;
    if let Some(id) = &follows {
        // An added wiki joins a stored list only when its owner's browser sends it.
        sites = services.rivers.list_of(id, FOLLOWING).await?;
        sites.sort();
        let refusal = services.admission.admit_later(page.viewer, &sites).await.err();
        asked.problems.extend(
            refusal.map(|why| format!("Some of these wikis have not been tried: {}.", why.message)),
        );
    }
    // Somebody else's stored list cannot be changed, so what is left of it moves into the address.
    if let Some(dropped) = parameter::<Host>(&raw, "drop")? {
        sites.retain(|site| *site != dropped);
        follows = None;
    }
    let before = parameter(&raw, "before").unwrap_or_default();
    if follows.is_some() {
        (asked.query, asked.sites) =
            (RiverQuery { follows, before, ..RiverQuery::default() }, sites);
    } else {
        // The stream and the feeds will take the list as a query, and so must accept it.
        let list = RiverQuery { sites, ..RiverQuery::default() }.query_string();
        asked.query = RiverQuery { before, ..RiverQuery::parse(&list)? };
        asked.sites = asked.query.sites.clone();
    }
    asked.query.span.zone = parameter(&raw, "tz")?.unwrap_or_default();
    render(&services, &page, asked).await
}

async fn render(
    services: &Services,
    page: &Page,
    Asked { query, sites, added, refused, problems }: Asked,
) -> Result<Response, PageError> {
    let mut head = Head::with_pane("Following", Section::Following);
    let mut shown_river = None;
    let mut unclear = None;
    if !sites.is_empty() {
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
    let sites = sites.iter().map(Host::to_string).collect();
    let follows = query.follows.map(|id| id.to_string());
    Ok(page.respond(head, move || {
        view! { <FollowingPage sites follows added unclear problems river=shown_river /> }
            .into_any()
    }))
}
