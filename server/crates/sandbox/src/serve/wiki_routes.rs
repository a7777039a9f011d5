//! The routes of the real wiki server.

use protocol::Host;
use serde_json::{Value, json};

use super::{asked::Asked, flag, view};
use crate::world::{World, behaviour::Answer, wiki::Sitemap};

const SITEMAP: &str = "/system/sitemap.json";

pub(super) fn answer(world: &mut World, asked: &Asked) -> Answer {
    let host = &asked.host;
    let path = asked.uri.path();
    if path == "/plugin/present/roll" {
        return roll(world, host);
    }
    let wiki = world.wiki(host);
    let last_step = path.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    match path {
        SITEMAP => sitemap(wiki.sitemap(), asked),
        "/favicon.png" => {
            let flag = wiki.favicon.get_or_insert_with(|| flag::gradient(host.name()).into());
            Answer::ok("image/png", flag.clone())
        }
        "/" => view::page(host, wiki, "welcome-visitors"),
        _ if path.starts_with("/view/") || path.ends_with(".html") => {
            view::page(host, wiki, last_step.trim_end_matches(".html"))
        }
        _ => {
            let slug = path.strip_prefix('/').and_then(|name| name.strip_suffix(".json"));
            slug.and_then(|slug| wiki.body(slug)).map_or_else(not_found, Answer::json)
        }
    }
}

pub(super) fn login_required(path: &str) -> Answer {
    match path {
        SITEMAP => Answer::json(r#"["Login Required"]"#),
        _ if path.ends_with(".json") => {
            let story = [json!({"type": "paragraph", "id": "1", "text": "Log in to read this."})];
            Answer::json(json!({"title": "Login Required", "story": story}).to_string())
        }
        _ => not_found(),
    }
}

fn not_found() -> Answer {
    Answer::html("<!DOCTYPE html><title>Error</title><pre>Not found</pre>").with_status(404)
}

fn sitemap(sitemap: Sitemap, asked: &Asked) -> Answer {
    let header = |name| asked.headers.get(name).and_then(|value| value.to_str().ok());
    let is_fresh = match header("if-none-match") {
        Some(etag) => etag == sitemap.etag,
        None => header("if-modified-since") == Some(&sitemap.last_modified),
    };
    let insists = header("cache-control").is_some_and(|value| value.contains("no-cache"));
    let answer =
        if is_fresh && !insists { Answer::status(304) } else { Answer::json(sitemap.body) };
    answer.header("etag", &sitemap.etag).header("last-modified", &sitemap.last_modified)
}

/// Answers with the roll of a wiki's peers. A wiki that stands alone answers 404, as if it lacked
/// the plugin.
fn roll(world: &World, asked: &Host) -> Answer {
    let peer_group = asked.peer_group();
    if peer_group == asked.as_str() {
        return not_found();
    }
    let roll: Value = world
        .wikis
        .iter()
        .filter(|(host, _)| {
            host.as_str().split_once('.').is_some_and(|(_, rest)| rest == peer_group)
        })
        .map(|(host, wiki)| json!({"site": host.name(), "pages": wiki.page_count()}))
        .collect();
    Answer::json(json!({"roll": roll}).to_string())
}
