//! Every route. Each folder has the name of its pages in `app`, and none imports another.

mod account;
mod api;
mod dashboard;
mod feeds;
pub mod front_door;
mod islands;
mod pages;
mod pictures;
mod reading;
mod river;
mod rosters;
mod sites;
mod wiki_site;

use std::sync::Arc;

use axum::{
    extract::State,
    handler::Handler,
    http::{StatusCode, header},
    response::{IntoResponse, Redirect},
};
use tower_http::compression::CompressionLayer;

use crate::{
    http::{assets, cors::open_to_all, reception::Reception, routes::Routes},
    settings::Role,
    state::AppState,
};

/// With the feeds as its fallback: [`service::feeds::Address`] tells their paths apart.
pub fn routes(role: Role) -> Routes<AppState> {
    if role == Role::Crawler {
        return api::for_monitoring();
    }
    let pages = [
        pages::routes(),
        reading::routes(),
        rosters::routes(),
        sites::routes(),
        dashboard::routes(),
        account::routes(),
        islands::routes(),
        wiki_site::routes(),
    ];
    let api = api::routes().merge(api::for_monitoring());
    (pages.into_iter().fold(river::routes(), Routes::merge))
        .with(|router| router.layer(CompressionLayer::new()))
        .merge(api.with(|router| router.layer(open_to_all())))
        .merge(pictures::routes())
        .get_unmetered("/assets/{name}", assets::serve)
        .get_unmetered("/favicon.ico", async |State(reception): State<Arc<Reception>>| {
            Redirect::temporary(reception.assets.icon)
        })
        .get_unmetered("/allfeeds.opml", async || {
            (StatusCode::MOVED_PERMANENTLY, [(header::LOCATION, "/river.opml")]).into_response()
        })
        .get_unmetered("/debug", async || Redirect::temporary("/sites"))
        .with(|router| router.fallback(feeds::fallback.layer(open_to_all())))
}
