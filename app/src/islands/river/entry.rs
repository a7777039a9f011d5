//! One item, set as a short article.

use std::sync::Arc;

use leptos::{prelude::*, task::spawn_local};

use super::{
    details::{changes_view, twins_view},
    fetch_details,
    rows::Entry,
};
use crate::{
    data::{
        details::Details,
        item::{Item, Kind},
    },
    islands::{browser, preferences::Preferences},
    ui::{
        flag::Flag,
        time::{When, counted},
    },
};

/// More forks than this are listed only on request.
const FORKS_NAMED: usize = 3;

/// What an entry needs to know of the river around it.
#[derive(Clone, Copy)]
pub struct Surroundings {
    pub preferences: RwSignal<Preferences>,
    pub is_operator: bool,
    pub has_headings: bool,
    pub now: i64,
    /// An item placed above this has just arrived.
    pub drawn_up_to: i64,
}

#[derive(Clone, Copy, PartialEq)]
enum Panel {
    Changes,
    Twins,
}

pub fn entry(Entry { item, other_forks }: Entry, around: Surroundings) -> AnyView {
    let number = item.number;
    let open = RwSignal::new(None::<Panel>);
    let details = RwSignal::new(None::<Details>);
    let opener = move |panel: Panel, class: &'static str, words: String| {
        let toggle = move |click: web_sys::MouseEvent| {
            if !browser::is_modified(&click) {
                click.prevent_default();
                open.update(|open| *open = (*open != Some(panel)).then_some(panel));
                load(number, details);
            }
        };
        let is_open = move || if open.get() == Some(panel) { "true" } else { "false" };
        view! { <a class=class href=format!("/items/{number}") aria-expanded=is_open on:click=toggle>{words}</a> }
    };
    let panel = move || {
        let panel = open.get()?;
        let content = details.with(|details| match (details, panel) {
            (None, _) => view! { <p class="muted">"Loading…"</p> }.into_any(),
            (Some(details), Panel::Changes) => changes_view(details),
            (Some(details), Panel::Twins) => twins_view(&details.family, browser::now()),
        });
        Some(view! { <div class="panel">{content}</div> })
    };
    let own_wiki = {
        let item = item.clone();
        move || {
            let href = around.preferences.read().open_in_own_wiki(&item.site, &item.slug)?;
            Some(view! { <a href=href>"Open in my wiki"</a> })
        }
    };
    let hide = around.is_operator.then(|| {
        view! { <form method="post" action=format!("/items/{number}/hide")><button class="quiet">"Hide"</button></form> }
    });
    let title = view! { <a href=item.link.clone()>{item.title.clone()}</a> };
    let headline = if around.has_headings {
        view! { <h4 class="headline" dir="auto">{title}</h4> }.into_any()
    } else {
        view! { <h3 class="headline" dir="auto">{title}</h3> }.into_any()
    };
    let class = if item.place > around.drawn_up_to { "entry fresh" } else { "entry" };
    let twins = format!("On {}", counted(item.twins as usize, "other wiki"));
    view! {
        <article class=class tabindex="-1" data-id=item.id.clone()>
            {item.concern_words.clone().map(|words| view! { <p class="verb concern">{words}</p> })}
            {headline}
            {byline(&item, around.now)}
            {text(&item)}
            {forks(&other_forks)}
            <div class="tools">
                <a class="opens-page" href=format!("/pages/{}/{}", item.site, item.slug)>"Read here"</a>
                {item.has_changes.then(|| opener(Panel::Changes, "opens-changes", "What changed".into()))}
                {(item.twins > 0).then(|| opener(Panel::Twins, "opens-twins", twins))}
                {own_wiki}
                {hide}
            </div>
            {panel}
        </article>
    }
    .into_any()
}

fn load(number: i64, details: RwSignal<Option<Details>>) {
    if details.with_untracked(Option::is_some) {
        return;
    }
    spawn_local(async move {
        match fetch_details(number).await {
            Ok(Some(found)) => _ = details.try_set(Some(found)),
            // The item's own page says what is wrong.
            _ => _ = location().set_href(&format!("/items/{number}")),
        }
    });
}

/// "Forked from a.example · 3 minutes ago".
pub fn byline(item: &Item, now: i64) -> AnyView {
    let verb = match item.kind {
        Kind::Created => "Created",
        Kind::Edited => "Edited",
        Kind::Forked => "Forked",
    };
    view! {
        <p class="byline">
            <span class=item.kind.as_str()>{verb}</span>
            {credit(item)}
            " · "
            <When ms=item.at_ms now=now.max(item.at_ms) />
        </p>
    }
    .into_any()
}

fn credit(item: &Item) -> Option<AnyView> {
    let host = item.forked_from.clone()?;
    let words = if item.kind == Kind::Forked { " from " } else { " after a fork from " };
    Some(match item.source_link.clone() {
        Some(link) => {
            view! { {words}<a class="site" href=link><Flag host=host.clone() />{host}</a> }
                .into_any()
        }
        None => format!("{words}{host}").into_any(),
    })
}

/// The search's hit, or the paragraph that changed, or the opening.
pub fn text(item: &Item) -> AnyView {
    let (class, html) = match (&item.snippet, &item.excerpt) {
        (Some(snippet), _) => ("text", snippet),
        (None, Some(excerpt)) => ("text excerpt", excerpt),
        (None, None) => ("text", &item.html),
    };
    let picture = item.has_picture.then(|| {
        // An edit that merges into the item may change its picture, and always changes its place.
        let address = format!("/pictures/{}?v={}", item.number, item.place);
        view! { <img class="picture" loading="lazy" src=address alt="" /> }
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
                <a class="site" href=fork.link.clone()><Flag host=fork.site.clone() />{fork.site.clone()}</a>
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
