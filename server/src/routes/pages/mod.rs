//! A wiki's pages as Tributary remembers them.

mod home;
mod my_wiki;
mod search;

use crate::{http::routes::Routes, state::AppState};

pub fn routes(state: &AppState) -> Routes<AppState> {
    Routes::new(state)
        .get("/pages/{host}/{slug}", home::show)
        .get("/pages/{host}/{slug}/diff", home::compare)
        .get("/search", search::show)
        .get("/my-wiki", my_wiki::show)
}
