//! The reader's pages: rivers, catching up, items and wikis. None changes anything.

mod banner;
mod catch_up;
mod explore;
mod following;
mod item;
mod page;
mod welcome;
mod wikis;

use axum::http::Method;

use crate::{http::routes::Routes, state::AppState};

pub fn routes(state: &AppState) -> Routes<AppState> {
    Routes::new(state)
        .cached("/", page::front)
        .cached("/river.html", page::front)
        .cached("/{host}/peers.html", page::peers)
        .cached("/{host}/{slug}/roster.html", page::wiki_roster)
        .cached("/rosters/{slug}", page::local_roster)
        .get("/following", following::show)
        .get("/catch-up", catch_up::show)
        .get("/explore", explore::show)
        .get("/about", welcome::about)
        .get("/api", welcome::api)
        .get("/wikis", wikis::list)
        .cheap(Method::GET, "/wikis/{host}", wikis::one)
        .get("/items/{id}", item::show)
}
