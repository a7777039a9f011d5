//! The reader's pages: rivers, items, and the wikis that a reader follows. None changes anything.

mod banner;
mod emptiness;
mod following;
mod item;
mod river;
mod search;
mod site_name;
mod source;

use axum::{
    Router,
    http::Uri,
    routing::{any, get},
};

pub use item::item_view;
pub use river::{live_river, show as show_river};

use crate::{context::Context, failure::Failure, page::PageError};

pub fn routes() -> Router<Context> {
    Router::new()
        .route("/", get(river::front))
        .route("/river.html", get(river::front))
        .route("/{host}/peers.html", get(river::peers))
        .route("/{host}/{slug}/roster.html", get(river::roster))
        .route("/following", get(following::show))
        .route("/items/{id}", get(item::show))
        .route("/fn/{name}", any(source::call))
}

pub async fn not_found(uri: Uri) -> PageError {
    let path = protocol::text::shorten(uri.path(), 80);
    Failure::not_found(format!("there is no page at {path}")).into()
}
