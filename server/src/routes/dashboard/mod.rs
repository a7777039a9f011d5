//! The dashboard, its buttons, and the pages of incidents.

mod controls;
mod health;
mod housekeeping;
mod incidents;
mod overview;

use crate::{http::routes::Routes, state::AppState};

pub fn routes() -> Routes<AppState> {
    Routes::default()
        .get("/dashboard", overview::show)
        .get("/dashboard/live", overview::fragment)
        .post("/dashboard/pause", controls::pause)
        .post("/dashboard/resume", controls::resume)
        .post("/dashboard/test-webhook", controls::test_webhook)
        .post("/dashboard/visibility", controls::set_visibility)
        .post("/dashboard/drill", controls::drill)
        .get("/incidents", incidents::list)
        .get("/incidents/{id}", incidents::show)
        .get("/incidents/{id}/sites.csv", incidents::csv)
}
