//! Every query, on SQLite, or on the PostgreSQL server whose URL is in `TRIBUTARY_TEST_POSTGRES`.
#![allow(clippy::unwrap_used)]

mod access;
mod backup;
mod database;
mod history;
mod incidents;
mod instances;
mod leases;
mod location;
mod outbox;
mod pages;
mod river;
mod rosters;
mod schema;
mod silence;
mod sites;
mod wikis;

use protocol::{Host, Slug, Timestamp};

/// The tests' clock, which starts at a midnight.
fn minute(minute: i64) -> Timestamp {
    Timestamp(1_699_920_000_000 + minute * 60_000)
}

fn host(name: &str) -> Host {
    name.parse().unwrap()
}

fn slug(slug: &str) -> Slug {
    Slug::parse(slug).unwrap()
}
