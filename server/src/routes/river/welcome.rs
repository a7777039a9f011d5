//! What this site is: a newcomer's welcome, `/about`, and the API's manual.

use std::sync::Arc;

use app::pages::{
    document::{Head, Section},
    river::{Welcome, manual_page},
};
use axum::{extract::State, response::Response};
use policy::rules::visibility::Area;
use protocol::{
    markup::document,
    text::{counted, grouped},
};
use service::{Services, Viewer, river::RiverQuery};

use super::explore::{page_pick, wiki_pick};
use crate::http::{failure::PageError, page::Page};

const PAGES_OFFERED: usize = 5;
const WIKIS_OFFERED: usize = 3;

pub(super) async fn welcome(services: &Services, viewer: Viewer) -> service::Result<Welcome> {
    let explored = Box::pin(services.pages.explore(&RiverQuery::default())).await?;
    let forked = explored.forked.iter().map(|page| (page, "forked by"));
    let popular =
        Vec::from_iter(forked.chain(explored.linked.iter().map(|page| (page, "linked from"))));
    let mut wikis: Vec<app::pages::river::Pick> = Vec::new();
    for (page, _) in &popular {
        if wikis.len() < WIKIS_OFFERED
            && wikis.iter().all(|wiki| wiki.host != page.name.host.as_str())
        {
            wikis.push(wiki_pick(services, &page.name.host, String::new()).await?);
        }
    }
    let progress = |[read, all, pages]: [i64; 3]| match viewer.may_enter(Area::Dashboard) {
        true => format!(
            "The wikis are still being read: {} of {} so far, with {} to go.",
            grouped(read),
            grouped(all),
            counted(pages as usize, "page")
        ),
        false => "The wikis are still being read.".into(),
    };
    let mut pages = Vec::from_iter(popular.iter().map(|(page, what)| page_pick(page, what)));
    let mut seen = std::collections::HashSet::new();
    pages.retain(|page| seen.len() < PAGES_OFFERED && seen.insert(page.href.clone()));
    Ok(Welcome {
        title: services.base.settings.service.title.clone(),
        about: document(&services.base.settings.service.about).into_string(),
        progress: services.status.first_crawl().await?.map(progress),
        pages,
        wikis,
    })
}

pub(super) async fn about(
    State(services): State<Arc<Services>>,
    page: Page,
) -> Result<Response, PageError> {
    let (welcome, contact) =
        (welcome(&services, page.viewer).await?, services.base.settings.service.contact.clone());
    Ok(page.respond(Head::new("About", Section::None), || welcome.about_page(contact)))
}

pub(super) async fn api(page: Page) -> Response {
    let html = document(include_str!("../../../../docs/api.md")).into_string();
    page.respond(Head::wide("The API", Section::None), || manual_page(html))
}
