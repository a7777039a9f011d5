//! The real crawler against the sandbox, on a clock that the tests move. The database is SQLite,
//! or the PostgreSQL server whose URL is in `TRIBUTARY_TEST_POSTGRES`.
#![allow(clippy::unwrap_used)]

mod aliases;
mod database;
mod directories;
mod discovery;
mod farm_incidents;
mod farms;
mod first_sight;
mod gate;
mod instance_peers;
mod instances;
mod limits;
mod mass_failures;
mod never_for_ever;
mod odd_answers;
mod outages;
mod own_troubles;
mod pages;
mod politeness;
mod real_shape;
mod requests;
mod river;
mod robots;
mod rosters;
mod simulation;
mod story;
mod strangers;
mod whole_crawl;
