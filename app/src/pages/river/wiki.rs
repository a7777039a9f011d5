//! One wiki's page for readers: the banner above its river, and a side panel on its activity and
//! its ties to other wikis.

use leptos::prelude::*;
use model::text::counted;

use super::chart::activity_chart;
use crate::ui::base_path::at;
use crate::{
    islands::reader::site_tools::SiteTools,
    ui::{
        flag::{Flag, flagged},
        link_row::link_row,
        time::{DAY, Dated, When},
    },
};

const FEWEST_DAYS: i64 = 30;

pub struct Wiki {
    pub host: String,
    pub origin: String,
    pub pages: usize,
    pub changed_ms: Option<i64>,
    pub is_down: bool,
    pub answered_ms: Option<i64>,
    /// When each of its items entered the river.
    pub item_times: Vec<i64>,
    /// The side panel's lists, each with its heading.
    pub lists: Vec<(&'static str, Vec<Listed>)>,
    pub links: Vec<(String, String)>,
}

/// A page, a wiki or a roster.
pub struct Listed {
    pub flag: Option<String>,
    pub name: String,
    pub href: String,
    pub note: String,
}

pub(super) fn wiki_banner(wiki: Wiki, keeps_rosters: bool, now: i64) -> AnyView {
    let Wiki { host, origin, pages, changed_ms, is_down, answered_ms, item_times, lists, links } =
        wiki;
    let changed = changed_ms.map(|ms| view! { ", last changed "<When ms now=now.max(ms) /> });
    let row = |Listed { flag, name, href, note }| {
        view! { <li><a href=at(href)>{flag.map(|host| view! { <Flag host /> })}<span dir="auto">{name}</span>" "<small>{note}</small></a></li> }
    };
    let lists = lists.into_iter().filter(|(_, rows)| !rows.is_empty()).map(|(heading, rows)| {
        view! { <h3 class="verb">{heading}</h3><ul class="index">{rows.into_iter().map(row).collect_view()}</ul> }
    });
    let answered = answered_ms.map(|ms| (Dated::new(" It last did on ", ms).view(), "."));
    let folder = at(format!("/wikis/{host}/export.tar.gz"));
    let items = Vec::from_iter(item_times.into_iter().map(|ms| (ms, 1)));
    view! {
        <header class="banner">
            <div class="dateline">
                <h1 class="site">{flagged(&host)}</h1>
                <SiteTools site=host.clone() keeps_rosters />
            </div>
            <p class="hint facts">{counted(pages, "page")}{changed}". "<a href=origin>"Visit the wiki"</a></p>
            {is_down.then(|| view! { <p class="notice warn">"This wiki is not answering."{answered}" What was read of it earlier is below. "<a href=folder.clone() rel="nofollow" download>"Download its pages"</a></p> })}
        </header>
        <section class="beside" id="beside" popover="auto" aria-labelledby="about-title">
            <button class="closes quiet" popovertarget="beside">"Close"</button>
            <h2 id="about-title">"About this wiki"</h2>
            {activity_chart(&items, now + 1 - FEWEST_DAYS * DAY, now, "now".into(), true)}
            {lists.collect_view()}
            {link_row(links)}
            <h3 class="verb">"Download this wiki"</h3>
            <p class="links">
                <a href=at(format!("/wikis/{host}/export.json")) rel="nofollow" download>"Pages, to drop on a wiki"</a>
                <a href=folder.clone() rel="nofollow" download>"A folder with pictures, for a farm"</a>
            </p>
        </section>
    }
    .into_any()
}
