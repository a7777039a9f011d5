//! The routes for stored wiki pages: the page view, diffs, conversations, search and My wiki.

mod conversation;
mod my_wiki;
mod page_view;
mod search;

use crate::{http::routes::Routes, state::AppState};

pub fn routes(state: &AppState) -> Routes<AppState> {
    Routes::new(state)
        .get("/pages/{host}/{slug}", page_view::show)
        .get("/pages/{host}/{slug}/diff", page_view::compare)
        .get("/pages/{host}/{slug}/conversation", conversation::show)
        .get("/search", search::show)
        .get("/my-wiki", my_wiki::show)
        .get("/links", my_wiki::link_report)
}
