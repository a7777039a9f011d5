//! The reader's pages: rivers, items, and the wikis that a reader follows. None changes anything.

mod banner;
mod following;
mod item;
mod page;
mod search;

use crate::{http::routes::Routes, state::AppState};

pub fn routes() -> Routes<AppState> {
    Routes::default()
        .get("/", page::front)
        .get("/river.html", page::front)
        .get("/{host}/peers.html", page::peers)
        .get("/{host}/{slug}/roster.html", page::wiki_roster)
        .get("/rosters/{slug}", page::local_roster)
        .get("/following", following::show)
        .get("/items/{id}", item::show)
}
