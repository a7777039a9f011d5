//! The curator's side: listing, reading and editing rosters in the browser.

mod adding;
mod deleting;
mod editing;
mod heading;
mod index;
mod members;
mod preview;
mod river;
mod submission;
mod suggestions;

use app::pages::document::{Head, Section};
use axum::{
    Router,
    extract::DefaultBodyLimit,
    routing::{get, post},
};
use protocol::Slug;

use crate::{context::Context, failure::Failure};

pub use heading::heading;
pub use preview::preview;
pub use suggestions::suggestions;

pub fn routes() -> Router<Context> {
    let roomy = DefaultBodyLimit::max(submission::LARGEST_MB << 20);
    Router::new()
        .route("/rosters", get(index::show))
        .route("/rosters/new", get(editing::blank).post(editing::create).layer(roomy))
        .route("/rosters/add", get(adding::choose).post(adding::add))
        .route("/rosters/{slug}", get(river::local))
        .route("/rosters/{slug}/members", get(members::local))
        .route("/rosters/{slug}/edit", get(editing::open).post(editing::update).layer(roomy))
        .route("/rosters/{slug}/delete", post(deleting::delete))
        .route("/rosters/{slug}/restore", post(deleting::restore))
        .route("/{host}/{slug}/members", get(members::wiki))
}

fn head(title: impl Into<String>) -> Head {
    Head { title: title.into(), section: Section::Rosters, ..Head::default() }
}

fn parse_slug(slug: &str) -> Result<Slug, Failure> {
    Slug::parse(slug).ok_or_else(|| no_such_roster(slug))
}

async fn local_roster(context: &Context, slug: &Slug) -> Result<store::Roster, Failure> {
    context.store.local_roster(slug).await?.ok_or_else(|| no_such_roster(slug.as_str()))
}

fn no_such_roster(slug: &str) -> Failure {
    Failure::not_found(format!("there is no roster named {:?}", protocol::text::shorten(slug, 80)))
}
