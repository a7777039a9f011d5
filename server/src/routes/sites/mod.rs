//! The lists of wikis and instances, a page for each, and what the operator does to them.

mod actions;
mod adding;
mod blocks;
mod export;
mod instances;
mod list;
mod list_query;
mod question;
mod site;
mod uptime;
mod withheld;

use axum::{extract::DefaultBodyLimit, handler::Handler};

use crate::{http::routes::Routes, state::AppState};

pub fn routes(state: &AppState) -> Routes<AppState> {
    Routes::new(state)
        .get("/sites", list::show)
        .get("/sites.csv", export::sites_csv)
        .post("/sites/act", actions::submit.layer(DefaultBodyLimit::max(adding::LARGEST_LIST)))
        .post("/sites/add", adding::submit.layer(DefaultBodyLimit::max(adding::LARGEST_LIST)))
        .get("/sites/{host}", site::show)
        .get("/sites/{host}/withheld", withheld::list)
        .post("/items/{id}/hide", actions::hide_item)
        .post("/items/{id}/unhide", actions::unhide_item)
        .get("/blocks", blocks::list)
        .post("/blocks", blocks::add)
        .post("/blocks/remove", blocks::remove)
        .get("/is-my-wiki-here", question::ask)
        .post("/is-my-wiki-here", question::try_it)
        .get("/instances", instances::list)
        .get("/instances.csv", export::instances_csv)
        .get("/instances.json", export::instances_json)
        .get("/instances/{host}", site::show_instance)
}
