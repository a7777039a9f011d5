//! The view of one item, as a short article.

use std::sync::Arc;

use leptos::{prelude::*, task::spawn_local};
use model::{ItemKind, marks::Marks, text::counted};

use super::{
    details::{changes_view, copies_view},
    fetch_details,
    rows::Entry,
};
use crate::ui::base_path::at;
use crate::{
    data::{details::Details, item::Item, preferences::Preferences},
    islands::{
        boxed::{changing, effect},
        browser,
        memory::visit::Panel,
        reader::{own_wiki, reading},
    },
    ui::{flag::flagged, time::When},
};

/// A longer list of forks than this is collapsed.
const FORKS_NAMED: usize = 3;

/// What an entry needs to know of the river around it.
#[derive(Clone, Copy)]
pub struct RowContext {
    pub preferences: RwSignal<Preferences>,
    pub marks: RwSignal<Option<Marks>>,
    pub unfolded: RwSignal<Vec<i64>>,
    pub panels: RwSignal<Vec<(i64, Panel)>>,
    pub is_operator: bool,
    pub keeps_rosters: bool,
    pub has_headings: bool,
    pub now: i64,
    /// An item whose position is above this has just arrived.
    pub animate_after: i64,
}

pub fn entry(Entry { item, other_forks }: Entry, around: RowContext) -> AnyView {
    let number = item.number;
    let open =
        Memo::new(move |_| around.panels.read().iter().find(|it| it.0 == number).map(|it| it.1));
    let details = RwSignal::new(None::<Result<Details, String>>);
    effect(move || _ = open.get().map(|_| load(number, details)));
    let opener = move |panel: Panel, class: &'static str, words: String| {
        let toggle = move |click: web_sys::MouseEvent| {
            // Where there is a pane beside the river, a diff is read there.
            if !(browser::is_modified(&click) || panel == Panel::Changes && browser::is_wide()) {
                click.prevent_default();
                let was_open = open.get_untracked() == Some(panel);
                around.panels.update(|panels| {
                    panels.retain(|it| it.0 != number);
                    panels.extend((!was_open).then_some((number, panel)));
                });
            }
        };
        let is_open = move || if open.get() == Some(panel) { "true" } else { "false" };
        view! { <a class=class href=at(format!("/items/{number}")) aria-expanded=is_open on:click=toggle>{words}</a> }
    };
    let panel = move || {
        let panel = open.get()?;
        let content = details.with(|loaded| match (loaded, panel) {
            (None, _) => view! { <p class="muted" aria-busy="true">"Loading…"</p> }.into_any(),
            (Some(Err(why)), _) => {
                let retry = move |_| load(number, details);
                view! { <p role="alert">{why.clone()}" "<button class="quiet" on:click=retry>"Try again"</button></p> }.into_any()
            }
            (Some(Ok(details)), Panel::Changes) => changes_view(details),
            (Some(Ok(details)), Panel::Twins) => copies_view(&details.family, browser::now()),
        });
        Some(view! { <div class="panel">{content}</div> })
    };
    let own_wiki = {
        let item = item.clone();
        move || {
            let kept_copy = item.is_wiki_down.then_some(item.number);
            let href =
                own_wiki::opening(&around.preferences.read(), &item.site, &item.slug, kept_copy)?;
            Some(view! { <a href=href>"Open in my wiki"</a> })
        }
    };
    let hide = around.is_operator.then(|| {
        view! { <form method="post" action=at(format!("/items/{number}/hide"))><button class="quiet">"Hide"</button></form> }
    });
    let title = view! { <a class="opens-page" href=at(format!("/pages/{}/{}", item.site, item.slug))>{item.title.clone()}</a> };
    let headline = if around.has_headings {
        view! { <h4 class="headline" dir="auto">{title}</h4> }.into_any()
    } else {
        view! { <h3 class="headline" dir="auto">{title}</h3> }.into_any()
    };
    let class = if item.position > around.animate_after { "entry fresh" } else { "entry" };
    let twins = format!("On {}", counted(item.twins as usize, "other wiki"));
    let positions =
        Vec::from_iter([&item].into_iter().chain(&other_forks).map(|item| item.position));
    let position = item.position;
    let listed = Vec::from_iter(positions.iter().map(i64::to_string)).join(" ");
    let is_unread = Memo::new(move |_| {
        let marks = around.marks.read();
        marks.as_ref().map(|marks| !positions.iter().all(|position| marks.is_read(*position)))
    });
    let can_be_marked = Memo::new(move |_| is_unread.get().is_some());
    let marker = move || {
        let toggle = |click: web_sys::MouseEvent| {
            _ = browser::around(&click, ".entry")
                .filter(|_| click.detail() < 2)
                .map(|entry| reading::toggle(&entry))
        };
        let words = move || if is_unread.get() == Some(true) { "Mark read" } else { "Mark unread" };
        can_be_marked
            .get()
            .then(|| view! { <button class="quiet marker" on:click=toggle>{words}</button> })
    };
    view! {
        <article class=class class:unread=move || is_unread.get() == Some(true) tabindex="-1" data-id=item.id.clone() data-position=position data-positions=listed>
            {item.concern_words.clone().map(|words| view! { <p class="verb concern">{words}</p> })}
            {headline}
            {byline(&item, around.now)}
            {text(&item)}
            {forks(&other_forks)}
            <div class="tools">
                {item.has_changes.then(|| opener(Panel::Changes, "opens-changes", "What changed".into()))}
                {(item.twins > 0).then(|| opener(Panel::Twins, "opens-twins", twins))}
                <a class="opens-wiki" href=item.link.clone()>"On its wiki"</a>
                {own_wiki}
                {changing(marker)}
                {hide}
            </div>
            {changing(panel)}
        </article>
    }
    .into_any()
}

fn load(number: i64, details: RwSignal<Option<Result<Details, String>>>) {
    details.set(None);
    spawn_local(async move {
        let gone = || "This item has left the river: its page may have been deleted.".to_owned();
        let found = fetch_details(number).await.map_err(browser::explain);
        details.try_set(Some(found.and_then(|found| found.ok_or_else(gone))));
    });
}

/// Draws a line such as "Forked from a.example · 3 minutes ago".
pub fn byline(item: &Item, now: i64) -> AnyView {
    let verb = match item.kind {
        ItemKind::Created => "Created",
        ItemKind::Edited => "Edited",
        ItemKind::Forked => "Forked",
    };
    view! {
        <p class="byline">
            <span class=item.kind.as_str()>{verb}</span>
            {credit(item)}
            {(item.at_ms > 0).then(|| view! { " · "<When ms=item.at_ms now=now.max(item.at_ms) /> })}
            {item.size.as_ref().map(|size| format!(" · {size}"))}
        </p>
    }
    .into_any()
}

fn credit(item: &Item) -> Option<AnyView> {
    let host = item.forked_from.clone()?;
    let words = if item.kind == ItemKind::Forked { " from " } else { " after a fork from " };
    Some(match item.source_link.clone() {
        Some(link) => {
            view! { {words}<a class="site" href=at(link)>{flagged(&host)}</a> }.into_any()
        }
        None => format!("{words}{host}").into_any(),
    })
}

/// Draws the search hit if there is one, or else the changed paragraph, or else the page's opening.
pub fn text(item: &Item) -> AnyView {
    let (class, html) = match (&item.snippet, &item.excerpt) {
        (Some(snippet), _) => ("text", snippet),
        (None, Some(excerpt)) => ("text excerpt", excerpt),
        (None, None) => ("text", &item.html),
    };
    let picture = item.has_picture.then(|| {
        // An edit that merges into the item may change its picture. It always changes the position,
        // so `v` keeps the browser from using a stale copy.
        let address = format!("/pictures/{}?v={}", item.number, item.position);
        view! { <img class="picture" loading="lazy" src=at(address) alt="" /> }
    });
    if html.is_empty() {
        return view! { <div class="text muted"><em>"Nothing is written on this page yet."</em></div> }.into_any();
    }
    view! { {picture}<div class=class dir="auto" inner_html=html.clone()></div> }.into_any()
}

fn forks(forks: &[Arc<Item>]) -> Option<AnyView> {
    let names = forks.iter().map(|fork| {
        view! {
            <li data-id=fork.id.clone()>
                <a class="site" href=at(&fork.link)>{flagged(&fork.site)}</a>
                {credit(fork)}
            </li>
        }
    });
    let list = view! { <ul>{names.collect_view()}</ul> };
    match forks.len() {
        0 => None,
        1..=FORKS_NAMED => {
            Some(view! { <div class="forks">"Also forked by"{list}</div> }.into_any())
        }
        count => {
            let summary = format!("Also forked by {count} more wikis");
            Some(
                view! { <details class="forks"><summary>{summary}</summary>{list}</details> }
                    .into_any(),
            )
        }
    }
}
