//! The reader's pages: rivers, items, and the wikis that a reader follows. None changes anything.

mod banner;
mod following;
mod item;
mod page;

use crate::{http::routes::Routes, state::AppState};

pub fn routes() -> Routes<AppState> {
    Routes::default()
        .get_unmetered("/", page::front)
        .get_unmetered("/river.html", page::front)
        .get_unmetered("/{host}/peers.html", page::peers)
        .get_unmetered("/{host}/{slug}/roster.html", page::wiki_roster)
        .get_unmetered("/rosters/{slug}", page::local_roster)
        .get_unmetered("/following", following::show)
        .get("/items/{id}", item::show)
}
