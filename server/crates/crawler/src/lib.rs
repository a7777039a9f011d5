//! The guarded HTTP client, and the loop: take due work, fetch, ask policy, commit.

mod alerts;
mod chores;
mod client;
mod clock;
mod commit;
mod digest;
mod discovery;
mod dns;
mod domains;
mod engine;
mod errands;
mod fetch_error;
mod instance;
mod network;
mod off_thread;
mod operator_urls;
mod pages;
mod robots;
mod rosters;
mod self_check;
mod settings;
mod shift;
mod visit;
mod wiki;

pub use client::Client;
pub use clock::Clock;
pub use engine::{Crawler, Progress};
pub use fetch_error::FetchError;
pub use network::Network;
pub use rosters::RosterError;
pub use settings::{Alerts, Crawl, Discovery, Rosters, Settings};
