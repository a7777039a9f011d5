//! A wiki's pages as Tributary remembers them.

mod home;
mod my_wiki;
mod search;

use crate::{http::routes::Routes, state::AppState};

pub fn routes() -> Routes<AppState> {
    Routes::default()
        .get("/pages/{host}/{slug}", home::show)
        .get("/pages/{host}/{slug}/diff", home::compare)
        .get_unmetered("/search", search::show)
        .get_unmetered("/my-wiki", my_wiki::show)
}
