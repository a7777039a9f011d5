//! The routes' shared state, which holds components and has no behaviour. A handler extracts the
//! parts that it needs.

use std::sync::Arc;

use axum::extract::FromRef;
use sandbox::Sandbox;
use service::{
    Services,
    account::Account,
    dashboard::Dashboard,
    pages::{Pages, Pictures},
    river::Rivers,
    rosters::Rosters,
    sites::{Admission, Blocks, Moderation, Sites},
    status::Status,
    wiki_site::WikiSite,
};

use crate::{
    http::{assets::Files, cache::Cache, context::WebContext},
    settings::Settings,
};

#[derive(Clone)]
pub struct AppState(pub Arc<Components>);

pub struct Components {
    pub services: Arc<Services>,
    pub context: Arc<WebContext>,
    pub cache: Arc<Cache>,
    pub files: Arc<Files>,
    pub settings: Arc<Settings>,
    /// The simulated federation, which only the demo has.
    pub sandbox: Option<Sandbox>,
}

macro_rules! parts {
    ($($part:ty = $($path:ident).+;)+) => {$(
        impl FromRef<AppState> for $part {
            fn from_ref(state: &AppState) -> Self {
                state.0.$($path).+.clone()
            }
        }
    )+};
}

parts! {
    Arc<Services> = services;
    Arc<WebContext> = context;
    Arc<Cache> = cache;
    Arc<Files> = files;
    Arc<Settings> = settings;
    Option<Sandbox> = sandbox;
    Arc<Status> = services.status;
    Arc<Account> = services.account;
    Arc<Sites> = services.sites;
    Arc<Admission> = services.admission;
    Arc<Moderation> = services.moderation;
    Arc<Blocks> = services.blocks;
    Arc<Rosters> = services.rosters;
    Arc<Rivers> = services.rivers;
    Arc<Pages> = services.pages;
    Arc<Pictures> = services.pictures;
    Arc<WikiSite> = services.wiki_site;
    Arc<Dashboard> = services.dashboard;
}
