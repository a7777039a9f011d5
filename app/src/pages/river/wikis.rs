//! The readers' list of wikis.

use leptos::prelude::*;
use model::text::counted;

use super::chart::sparkline;
use crate::ui::base_path::at;
use crate::{
    data::preferences::pair,
    islands::reader::site_tools::FollowButton,
    ui::{
        flag::{add_to_roster, flagged, site_river},
        time::When,
        widgets::{Tab, tabs},
    },
};

pub struct Wikis {
    pub total: usize,
    /// The part of a name, or the subject, that is sought.
    pub text: String,
    pub orders: Vec<Tab>,
    pub cards: Vec<WikiCard>,
    pub previous: Option<String>,
    pub next: Option<String>,
    pub keeps_rosters: bool,
    pub now: i64,
}

pub struct WikiCard {
    pub host: String,
    /// The wiki's description of itself, or else the titles of its latest pages.
    pub about: String,
    pub pages: usize,
    /// How many of its pages are about what is sought.
    pub found: usize,
    pub changed_ms: Option<i64>,
    /// When the wiki began. It is set only when the list is sorted by that.
    pub began_ms: Option<i64>,
    pub is_answering: bool,
    pub weeks: Vec<usize>,
}

impl Wikis {
    pub fn view(self) -> AnyView {
        let Self { total, text, orders, cards, previous, next, keeps_rosters, now } = self;
        let step = |href: Option<String>, rel, words| {
            href.map(|href| view! { <a class="button" rel=rel href=at(href)>{words}</a> })
        };
        let list = match (cards.is_empty(), text.is_empty()) {
            (false, _) => view! { <ul class="wikis">{cards.into_iter().map(|wiki| card(wiki, &text, keeps_rosters, now)).collect_view()}</ul> }.into_any(),
            (true, true) => view! { <div class="empty"><h2>"No wikis yet"</h2><p>"A wiki is listed here once its pages have been read."</p><a class="button" href=at("/is-my-wiki-here")>"Name one"</a></div> }.into_any(),
            (true, false) => view! { <div class="empty"><h2>"No wiki has that in its name or its pages"</h2><a class="button" href=at("/wikis")>"See all the wikis"</a></div> }.into_any(),
        };
        view! {
            <h1>{counted(total, "wiki")}</h1>
            <div class="wikis-bar">
                {tabs("Order", orders)}
                <form class="ask" action=at("/wikis")>
                    <input name="q" value=text aria-label="A subject, or part of a name" placeholder="A subject or a name" autocapitalize="none" />
                    <button>"Find"</button>
                </form>
            </div>
            {list}
            <p class="actions steps">{step(previous, "prev", "Previous")}{step(next, "next", "More wikis")}</p>
        }
        .into_any()
    }
}

fn card(
    WikiCard { host, about, pages, found, changed_ms, began_ms, is_answering, weeks }: WikiCard,
    sought: &str,
    keeps_rosters: bool,
    now: i64,
) -> AnyView {
    let time = |words, ms: Option<i64>| ms.map(|ms| view! { {words}<When ms now=now.max(ms) /> });
    let href = site_river(&host);
    view! {
        <li>
            <h2><a class="site" href=at(href)>{flagged(&host)}</a></h2>
            <p class="about"><bdi>{about}</bdi></p>
            <p class="byline">
                {(found > 0).then(|| view! { <a href=at(format!("/search?{}&site={host}", pair("q", sought)))>{format!("{found} on this")}</a>" of " })}
                {counted(pages, "page")}{time(" · begun ", began_ms)}{time(" · edited ", changed_ms)}
                {(!is_answering).then(|| view! { " · "<span class="gone">"not answering"</span> })}
                {keeps_rosters.then(|| view! { " · "{add_to_roster(&host)} })}
            </p>
            {sparkline(&weeks)}
            <FollowButton site=host />
        </li>
    }
    .into_any()
}
