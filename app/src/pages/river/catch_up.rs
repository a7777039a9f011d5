//! The catch-up page, which summarises a river over a span of time.

use leptos::prelude::*;
use model::text::counted;

use super::{
    chart::activity_chart,
    search::{Search, controls, opens_beside},
};
use crate::ui::base_path::at;
use crate::{
    islands::reader::{bar::ReadingBar, catch_up::CatchingUp, site_tools::SiteTools},
    pages::export_links::ExportLinks,
    ui::{
        flag::{Flag, flagged, site_river},
        time::{DAY, When, date},
        widgets::{Tab, tabs},
    },
};

pub struct CatchUp {
    /// The river and span, such as "Everything · Since 12 Dec 2026".
    pub subject: String,
    pub headline: String,
    /// A sentence such as "14 new pages, 3 forks and 1 new wiki."
    pub novelties: String,
    /// A note that says why the span differs from the one asked for.
    pub note: Option<String>,
    pub has_span: bool,
    /// The river's query string, including the span.
    pub query: String,
    pub spans: Vec<Tab>,
    pub search: Search,
    pub export_links: ExportLinks,
    /// The start of each day that had changes, and how many.
    pub days: Vec<(i64, usize)>,
    /// The start of the span's first day. `last_day` is the start of its last.
    pub first_day: i64,
    pub last_day: i64,
    pub today: i64,
    /// The position of the newest item when this was summed up.
    pub top: i64,
    /// The pages that changed on several wikis, which are not listed under those.
    pub conversations: Vec<ChangedPage>,
    pub wikis: Vec<ChangedWiki>,
    pub more_wikis: usize,
    /// The address of the river that lists the same items one by one.
    pub river: String,
    pub keeps_rosters: bool,
    pub now: i64,
}

pub struct ChangedWiki {
    pub host: String,
    pub is_new: bool,
    pub changes: usize,
    pub pages: Vec<ChangedPage>,
    /// How many more pages changed, and where they are listed.
    pub more: Option<(usize, String)>,
}

pub struct ChangedPage {
    pub title: String,
    /// The path of the page if it is new, or else of its diff for the whole span.
    pub path: String,
    pub kind: &'static str,
    pub description: String,
    pub size: String,
    pub at_ms: i64,
    pub positions: Vec<i64>,
}

#[component]
pub fn CatchUpPage(summary: CatchUp) -> impl IntoView {
    let CatchUp {
        query,
        has_span,
        first_day,
        last_day,
        wikis,
        more_wikis,
        river,
        keeps_rosters,
        now,
        ..
    } = summary;
    let last_label = if last_day == summary.today { "today".into() } else { date(last_day) };
    let chart = (last_day > first_day)
        .then(|| activity_chart(&summary.days, first_day, last_day + DAY - 1, last_label, false));
    let entry = |(index, wiki): (usize, &ChangedWiki)| {
        view! {
            <li data-site=wiki.host.clone()><a href=if wiki.pages.is_empty() { "#conversations".into() } else { format!("#wiki-{index}") }><Flag host=wiki.host.clone() /><span>{model::idn::readable(&wiki.host)}</span>" "<b>{wiki.changes}</b></a></li>
        }
    };
    let index = (!wikis.is_empty()).then(|| {
        view! {
            <section class="beside" id="beside" popover="auto" aria-labelledby="changed-wikis">
                <button class="closes quiet" popovertarget="beside">"Close"</button>
                <h2 id="changed-wikis">"The wikis that changed"</h2>
                <p class="hint">{summary.novelties}</p>
                {chart}
                <ul class="index">{wikis.iter().enumerate().map(entry).collect_view()}</ul>
            </section>
        }
    });
    let end = match (wikis.is_empty(), more_wikis) {
        (true, _) => view! { <div class="empty"><p>"Choose a longer span, or fewer filters."</p></div> }.into_any(),
        (false, 0) => view! { <p class="source">"That is all. "<a href=at(river)>"See it as a river"</a></p> }.into_any(),
        (false, more) => view! { <p class="source">{format!("And {}. ", counted(more, "more wiki"))}<a href=at(river)>"See it all as a river"</a></p> }.into_any(),
    };
    let bar = view! { <ReadingBar query is_a_river=false lists_wikis=false /> };
    let opener = index.is_some().then(|| opens_beside("Chart and wikis"));
    let listed = wikis.into_iter().enumerate().filter(|(_, wiki)| !wiki.pages.is_empty());
    let groups = listed.map(|(index, wiki)| group(index, wiki, keeps_rosters, now));
    let conversations = (!summary.conversations.is_empty()).then(|| {
        view! { <section id="conversations"><div class="dateline"><h2>"Conversations"</h2></div>{rows(summary.conversations, now)}</section> }
    });
    view! {
        <header class="banner">
            <p class="verb">{summary.subject}</p>
            <h1>{summary.headline}</h1>
            {summary.note.map(|words| view! { <p class="hint facts">{words}</p> })}
            {tabs("Span", summary.spans)}
        </header>
        {controls(bar.into_any(), opener.into_any(), summary.search, summary.export_links)}
        {index}
        <div class="changed" data-top=summary.top>{conversations}{groups.collect_view()}</div>
        {end}
        <CatchingUp has_span now />
    }
    .into_any()
}

fn rows(pages: Vec<ChangedPage>, now: i64) -> AnyView {
    let row = |ChangedPage { title, path, kind, description, size, at_ms, positions }| {
        let positions = Vec::from_iter(positions.iter().map(i64::to_string)).join(" ");
        view! {
            <li tabindex="-1" data-positions=positions>
                <a class="opens-page" href=at(path)><bdi>{title}</bdi></a>
                <p class="byline"><span class=kind>{description}</span>" · "<When ms=at_ms now=now.max(at_ms) /></p>
                <span class="size">{size}</span>
            </li>
        }
    };
    view! { <ul>{pages.into_iter().map(row).collect_view()}</ul> }.into_any()
}

fn group(
    index: usize,
    ChangedWiki { host, is_new, pages, more, .. }: ChangedWiki,
    keeps_rosters: bool,
    now: i64,
) -> AnyView {
    let href = site_river(&host);
    view! {
        <section id=format!("wiki-{index}") data-site=host.clone()>
            <div class="dateline">
                <h2><a class="site" href=at(href)>{flagged(&host)}</a>{is_new.then(|| view! { " "<span class="standing newer">"new wiki"</span> })}</h2>
                <SiteTools site=host.clone() keeps_rosters />
            </div>
            {rows(pages, now)}
            {more.map(|(count, href)| view! { <p class="rest"><a href=at(href)>{format!("And {}", counted(count, "more page"))}</a></p> })}
        </section>
    }
    .into_any()
}
