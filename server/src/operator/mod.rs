//! The operator's side: signing in, the dashboard, and the lists of sites and instances.

mod actions;
mod adding;
mod blocks;
mod charts;
mod controls;
mod cookies;
mod dashboard;
mod export;
mod guesses;
mod health;
mod housekeeping;
mod incidents;
mod instances;
mod list_query;
mod notice;
mod password;
mod period;
mod question;
mod session;
mod sign_in;
mod site;
mod sites;
mod uptime;
mod wording;

use std::sync::Arc;

use app::pages::document::{Head, Section};
use axum::{
    Extension, Router,
    extract::DefaultBodyLimit,
    routing::{get, post},
};

use crate::context::Context;

pub use adding::add_sites;
pub use notice::redirect_with_notice;
pub use password::hash_password;
pub use session::{Operator, SignedIn, Viewer, dashboard_is_public, sign_in_link};

pub fn routes() -> Router<Context> {
    Router::new()
        .route("/login", get(sign_in::show).post(sign_in::submit))
        .route("/password", get(sign_in::show_password).post(sign_in::set_password))
        .layer(Extension(Arc::new(guesses::Guesses::default())))
        .route("/logout", post(sign_in::sign_out))
        .route("/dashboard", get(dashboard::show))
        .route("/dashboard/live", get(dashboard::fragment))
        .route("/dashboard/pause", post(controls::pause))
        .route("/dashboard/resume", post(controls::resume))
        .route("/dashboard/test-webhook", post(controls::test_webhook))
        .route("/dashboard/visibility", post(controls::set_visibility))
        .route("/dashboard/drill", post(controls::drill))
        .route("/incidents", get(incidents::list))
        .route("/incidents/{id}", get(incidents::show))
        .route("/incidents/{id}/sites.csv", get(incidents::csv))
        .route("/sites", get(sites::list))
        .route("/sites.csv", get(export::sites_csv))
        .route("/sites/act", post(actions::submit))
        .route(
            "/sites/add",
            post(adding::submit).layer(DefaultBodyLimit::max(adding::LARGEST_LIST)),
        )
        .route("/sites/{host}", get(site::show))
        .route("/items/{id}/hide", post(actions::hide_item))
        .route("/items/{id}/unhide", post(actions::unhide_item))
        .route("/blocks", get(blocks::list).post(blocks::add))
        .route("/blocks/remove", post(blocks::remove))
        .route("/is-my-wiki-here", get(question::ask).post(question::try_it))
        .route("/instances", get(instances::list))
        .route("/instances.csv", get(export::instances_csv))
        .route("/instances.json", get(export::instances_json))
        .route("/instances/{host}", get(site::show_instance))
}

fn wide_head(title: impl Into<String>, section: Section) -> Head {
    Head { title: title.into(), section, wide: true, ..Head::default() }
}

fn narrow_head(title: impl Into<String>) -> Head {
    Head { title: title.into(), ..Head::default() }
}
