//! One wiki's page for readers: the banner above its river, and a side panel on its activity and
//! its ties to other wikis.

use leptos::prelude::*;
use model::text::counted;

use super::chart::activity_chart;
use crate::ui::base_path::at;
use crate::{
    islands::reader::site_tools::SiteTools,
    ui::{flag::Flag, link_row::link_row, time::When},
};

const FEWEST_BARS: i64 = 30;

pub struct Wiki {
    pub host: String,
    pub origin: String,
    pub pages: usize,
    pub changed_ms: Option<i64>,
    /// Why the wiki cannot be fetched, if it cannot.
    pub trouble: Option<String>,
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
    let Wiki { host, origin, pages, changed_ms, trouble, item_times, lists, links } = wiki;
    let changed = changed_ms.map(|ms| view! { ", last changed "<When ms now=now.max(ms) /> });
    let row = |Listed { flag, name, href, note }| {
        view! { <li><a href=at(href)>{flag.map(|host| view! { <Flag host /> })}<span dir="auto">{name}</span>" "<small>{note}</small></a></li> }
    };
    let lists = lists.into_iter().filter(|(_, rows)| !rows.is_empty()).map(|(heading, rows)| {
        view! { <h3 class="verb">{heading}</h3><ul class="index">{rows.into_iter().map(row).collect_view()}</ul> }
    });
    let folder = at(format!("/wikis/{host}/export.tar.gz"));
    let items = Vec::from_iter(item_times.into_iter().map(|ms| (ms, 1)));
    view! {
        <header class="banner">
            <h1 class="site"><Flag host=host.clone() />{host.clone()}</h1>
            <div class="dateline">
                <p>
                    {counted(pages, "page")}{changed}". "<a href=origin>"Visit the wiki"</a>" "
                    <button class="quiet opens-beside" popovertarget="about">"About it"</button>
                </p>
                <SiteTools site=host.clone() keeps_rosters />
            </div>
            {trouble.map(|why| view! { <p class="notice warn">{why}" "<a href=folder.clone() rel="nofollow" download>"Download its pages"</a></p> })}
        </header>
        <section class="beside" id="about" popover="auto" aria-labelledby="about-title">
            <button class="closes quiet" popovertarget="about">"Close"</button>
            <h2 id="about-title">"About this wiki"</h2>
            {activity_chart(&items, FEWEST_BARS, now, "now".into())}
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
