//! Listing, reading and editing rosters in the browser.

mod adding;
mod deleting;
mod editing;
mod index;
mod members;
mod names;
mod report;
mod sharing;
mod starting;
mod submission;
mod unlisted;
mod versions;

use axum::{extract::DefaultBodyLimit, handler::Handler};

use crate::{
    http::{admission::LARGEST_BODY_MB, routes::Routes},
    state::AppState,
};

pub fn routes(state: &AppState) -> Routes<AppState> {
    let roomy = DefaultBodyLimit::max(LARGEST_BODY_MB << 20);
    Routes::new(state)
        .get("/rosters", index::show)
        .get("/rosters/new", editing::blank)
        .post("/rosters/new", editing::create.layer(roomy))
        .post("/rosters/new/reading", editing::read.layer(roomy))
        .get("/rosters/add", adding::choose)
        .post("/rosters/add", adding::add)
        .get("/rosters/{slug}/members", members::local)
        .get("/rosters/{slug}/edit", editing::open)
        .post("/rosters/{slug}/edit", editing::update.layer(roomy))
        .get("/rosters/{slug}/names", names::show)
        .post("/rosters/{slug}/names", names::save.layer(roomy))
        .get("/rosters/{slug}/versions", versions::show)
        .post("/rosters/{slug}/versions", versions::restore)
        .post("/rosters/{slug}/unlock", sharing::unlock)
        .post("/rosters/{slug}/edit-link", sharing::replace_link)
        .post("/rosters/{slug}/listing", unlisted::set_listed)
        .post("/rosters/{slug}/delete", deleting::delete)
        .post("/rosters/{slug}/restore", deleting::restore)
        .get("/report", report::show)
        .get("/report.csv", report::table)
        .get("/unlisted-rosters", unlisted::show)
        .post("/unlisted-rosters", unlisted::act)
        .get("/{host}/{slug}/members", members::wiki)
}
