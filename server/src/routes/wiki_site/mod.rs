//! What a wiki's client asks of us, besides the pages' JSON, which is served with the feeds.

mod embed;
mod matching;
mod view;

use axum::http::{Method, header};

use crate::{
    http::{cors::open_to_all, routes::Routes},
    state::AppState,
};

/// Our own flag. A wiki's client treats a site without a flag as unreachable.
const FLAG: &[u8] = include_bytes!("flag.png");

pub fn routes(state: &AppState) -> Routes<AppState> {
    let flag = async || {
        (
            [(header::CONTENT_TYPE, "image/png"), (header::CACHE_CONTROL, "public, max-age=86400")],
            FLAG,
        )
    };
    Routes::new(state)
        .cheap(Method::GET, "/favicon.png", flag)
        .post("/match", matching::answer)
        .get("/view/{*lineup}", view::show)
        .with(|router| router.layer(open_to_all()))
        .get("/embed", embed::show)
}
