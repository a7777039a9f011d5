//! The dashboard, its buttons, and the pages that it leads to.

mod controls;
mod farms;
mod health;
mod housekeeping;
mod incidents;
mod intervals;
mod overview;
mod settings;
mod site_events;

use crate::{http::routes::Routes, state::AppState};

pub fn routes(state: &AppState) -> Routes<AppState> {
    Routes::new(state)
        .get("/dashboard", overview::show)
        .get("/dashboard/live", overview::fragment)
        .post("/dashboard/pause", controls::pause)
        .post("/dashboard/resume", controls::resume)
        .post("/dashboard/test-webhook", controls::test_webhook)
        .post("/dashboard/visibility", controls::set_visibility)
        .post("/dashboard/drill", controls::drill)
        .get("/farms", farms::list)
        .get("/farms/{domain}", farms::show)
        .post("/farms/{domain}", controls::act_on_farm)
        .get("/changes", site_events::list)
        .get("/changes.xml", site_events::feed)
        .get("/settings", settings::show)
        .get("/incidents", incidents::list)
        .get("/incidents/{id}", incidents::show)
        .get("/incidents/{id}/sites.csv", incidents::csv)
}
