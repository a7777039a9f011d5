//! The reader's pages: rivers, catching up, items and wikis. None changes anything.

mod banner;
mod catch_up;
mod following;
mod item;
mod page;
mod wikis;

use crate::{http::routes::Routes, state::AppState};

pub fn routes() -> Routes<AppState> {
    Routes::default()
        .get_unmetered("/", page::front)
        .get_unmetered("/river.html", page::front)
        .get_unmetered("/{host}/peers.html", page::peers)
        .get_unmetered("/{host}/{slug}/roster.html", page::wiki_roster)
        .get_unmetered("/rosters/{slug}", page::local_roster)
        .get_unmetered("/following", following::show)
        .get_unmetered("/catch-up", catch_up::show)
        .get("/wikis", wikis::list)
        .get_unmetered("/wikis/{host}", wikis::one)
        .get("/items/{id}", item::show)
}
