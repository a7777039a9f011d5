//! The formats, as servers and people really write them.
#![allow(clippy::unwrap_used)]

mod any_input;
mod changes;
mod drawing;
mod feeds;
mod history;
mod hosts;
mod import;
mod journals;
mod listings;
mod markup;
mod nodeinfo;
mod original;
mod pages;
mod rosters;
mod search;
mod sitemaps;
mod source;
mod strategies;
mod times;

fn host(name: &str) -> protocol::Host {
    name.parse().unwrap()
}

fn page(json: serde_json::Value) -> protocol::page::Page {
    protocol::page::Page::parse(json.to_string().as_bytes()).unwrap()
}
