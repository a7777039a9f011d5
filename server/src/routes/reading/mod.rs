//! `/reading`: the page of a reader's marks and choices, and the ways in which those travel.

mod arrival;
mod devices;

use std::sync::Arc;

use app::{
    data::transfer::CheckedTransfer,
    pages::{
        document::{Head, Section},
        reading::ReadingPage,
    },
};
use axum::{
    Json,
    body::Bytes,
    extract::{State, rejection::BytesRejection},
    http::Method,
    response::Response,
};
use leptos::prelude::{IntoAny, view};
use service::Services;

use crate::{
    http::{failure::Failure, page::Page, routes::Routes},
    state::AppState,
};

pub fn routes(state: &AppState) -> Routes<AppState> {
    Routes::new(state)
        .get("/reading", show)
        .post("/reading/check", check)
        .post("/reading/sync", devices::sync)
        .post("/reading/look", devices::look)
        .post("/reading/join", devices::join)
        .post("/reading/link", devices::link)
        .post("/reading/replace", devices::replace)
        .post("/reading/erase", devices::erase)
        .cheap(Method::GET, "/manifest.webmanifest", devices::manifest)
}

async fn show(page: Page) -> Response {
    let now = page.now.0;
    page.respond(Head::new("Your reading", Section::Reading), move || {
        view! { <ReadingPage now /> }.into_any()
    })
}

async fn check(
    State(services): State<Arc<Services>>,
    file: Result<Bytes, BytesRejection>,
) -> Result<Json<CheckedTransfer>, Failure> {
    let file = file.map_err(|why| {
        Failure::new(why.status(), "the file could not be read whole: it may be up to 2 MB")
    })?;
    let highest = services.rivers.highest_valid_mark().await?;
    let examined = fetch::off_thread(file.len(), move || arrival::examine(&file, highest)).await;
    examined.map(Json).map_err(Failure::bad_request)
}
