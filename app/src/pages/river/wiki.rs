//! The head of one wiki's page: who it is, how busy, its peers and its feeds.

use leptos::prelude::*;

use super::chart::activity_chart;
use crate::{
    islands::river::SiteTools,
    ui::{
        flag::{Flag, site_river},
        link_row::link_row,
        time::{When, counted},
    },
};

const PEERS_NAMED: usize = 6;

pub struct Wiki {
    pub host: String,
    pub origin: String,
    pub pages: usize,
    pub changed_ms: Option<i64>,
    /// Why it cannot be read, if it cannot.
    pub trouble: Option<String>,
    /// When each of its items entered the river.
    pub item_times: Vec<i64>,
    /// The other wikis of its farm.
    pub peers: Vec<String>,
    pub links: Vec<(String, String)>,
}

pub(super) fn wiki_banner(wiki: Wiki, is_operator: bool, now: i64) -> AnyView {
    let Wiki { host, origin, pages, changed_ms, trouble, item_times, peers, links } = wiki;
    let changed = changed_ms.map(|ms| view! { ", last changed "<When ms now=now.max(ms) /> });
    let peers = (!peers.is_empty()).then(|| {
        let together = format!("River of all {}", peers.len() + 1);
        let named = peers.into_iter().take(PEERS_NAMED).map(|peer| {
            let href = site_river(&peer);
            view! { <a class="site" href=href><Flag host=peer.clone() />{peer}</a> }
        });
        view! {
            <p class="links peers">
                <span class="verb">"Peers"</span>
                {named.collect_view()}
                <a href=format!("/{host}/peers.html")>{together}</a>
            </p>
        }
    });
    view! {
        <header class="banner">
            <h1 class="site"><Flag host=host.clone() />{host.clone()}</h1>
            <div class="dateline">
                <p>{counted(pages, "page")}{changed}". "<a href=origin>"Visit the wiki"</a></p>
                <SiteTools site=host is_operator />
            </div>
            {trouble.map(|why| view! { <p class="notice warn">{why}</p> })}
            {activity_chart(&item_times, now)}
            {link_row(links)}
            {peers}
        </header>
    }
    .into_any()
}
