//! Listing, reading and editing rosters in the browser.

mod adding;
mod deleting;
mod editing;
mod index;
mod members;
mod submission;

use axum::{extract::DefaultBodyLimit, handler::Handler};

use crate::{http::routes::Routes, state::AppState};

pub fn routes() -> Routes<AppState> {
    let roomy = DefaultBodyLimit::max(submission::LARGEST_MB << 20);
    Routes::default()
        .get("/rosters", index::show)
        .get("/rosters/new", editing::blank)
        .post("/rosters/new", editing::create.layer(roomy))
        .get("/rosters/add", adding::choose)
        .post("/rosters/add", adding::add)
        .get("/rosters/{slug}/members", members::local)
        .get("/rosters/{slug}/edit", editing::open)
        .post("/rosters/{slug}/edit", editing::update.layer(roomy))
        .post("/rosters/{slug}/delete", deleting::delete)
        .post("/rosters/{slug}/restore", deleting::restore)
        .get_unmetered("/{host}/{slug}/members", members::wiki)
}
