//! The line above a river or a catch-up: how much is unread, and what to do about it.

use leptos::{prelude::*, task::spawn_local};
use model::text::counted;

use super::{catch_up, reading};
use crate::ui::base_path::at;
use crate::{
    data::{
        preferences::{SavedRiver, address, joined, pair, without},
        unread::Tally,
    },
    islands::{
        boxed::{changing, effect},
        browser,
        memory::{
            counts::{self, number, unread_ranges},
            marks, preferences, toast,
        },
    },
    ui::flag::Flag,
};

pub const UNREAD_ONLY: &str = "unread=1";

pub fn is_unread_only() -> bool {
    browser::parameter("unread").is_some()
}

/// Returns the highest position that this view has shown, if newer items exist that it does not
/// show. A catch-up is never updated, and a river holds new items behind its pill.
fn ceiling() -> Option<i64> {
    let number = |selector, name| browser::first(selector)?.get_attribute(name)?.parse().ok();
    let top_row = || number(".river > [data-position]", "data-position").unwrap_or(0);
    number(".changed", "data-top").or_else(|| browser::first(".pill").map(|_| top_row()))
}

/// The unread count and its controls. If `lists_wikis` is set, a panel beside the river lists each
/// wiki's unread count.
#[island]
pub fn ReadingBar(query: String, is_a_river: bool, lists_wikis: bool) -> impl IntoView {
    let mine = preferences::watch();
    let query = StoredValue::new(query);
    let rivers = Memo::new(move |_| vec![mine.read().narrow(&query.read_value())]);
    let counted_now = counts::watch(rivers, ceiling, lists_wikis);
    let tally = Memo::new(move |_| counted_now.read().of(&rivers.read()[0]).cloned());
    let has_unread = Memo::new(move |_| tally.read().as_ref().is_some_and(|tally| tally.count > 0));
    let shows_unread = RwSignal::new(false);
    let is_marking = RwSignal::new(false);
    effect(move || {
        shows_unread.set(is_unread_only());
        reading::start();
    });

    let count = move || match tally.get() {
        None => String::new(),
        Some(Tally { count: 0, .. }) => "All read".into(),
        Some(tally) => format!("{} unread", number(&tally)),
    };
    let mark_all = move |click: web_sys::MouseEvent| {
        if click.detail() < 2 && !is_marking.get_untracked() {
            let river = rivers.read_untracked()[0].clone();
            let top = counted_now.read_untracked().counts.top.min(ceiling().unwrap_or(i64::MAX));
            is_marking.set(true);
            spawn_local(async move {
                mark_as_read(river, top).await;
                is_marking.set(false);
            });
        }
    };
    let other_view = is_a_river.then(|| {
        let href = move || format!("?{}", joined(&query.read_value(), if shows_unread.get() { "" } else { UNREAD_ONLY }));
        view! { <a class="scripted toggles-unread" href=href>{move || if shows_unread.get() { "Show all" } else { "Unread only" }}</a> }
    });
    // A reader who had chosen nothing on arriving, and has nothing unread, is shown the welcome instead.
    let is_new = RwSignal::new(false);
    effect(move || is_new.set(preferences::load().choices().is_empty()));
    let is_idle =
        move || is_new.get() && tally.read().as_ref().is_some_and(|tally| tally.count == 0);
    let by_wiki = lists_wikis.then(|| view! {
        <section class="beside scripted" class:yields=is_idle id="beside" popover="auto" aria-label="Unread, by wiki">
            <button class="closes quiet" popovertarget="beside">"Close"</button>
            {changing(move || tally.get().map(|tally| unread_by_wiki(&query.read_value(), tally)))}
        </section>
    });
    view! {
        <strong class="count scripted" class:none=move || !has_unread.get()>{count}</strong>
        {other_view}
        <button class="quiet scripted marks-all" disabled=move || !has_unread.get() on:click=mark_all>"Mark as read"</button>
        {by_wiki}
    }
}

#[island]
pub fn CatchUpLink(query: String, now: i64) -> impl IntoView {
    view! { <a class="catches-up" href=catch_up::link(query, preferences::watch(), now)>"Catch up"</a> }
}

#[island]
pub fn SaveButton(title: String, query: String) -> impl IntoView {
    let (river, mine) = (StoredValue::new(SavedRiver { title, query }), preferences::watch());
    let is_this = move |saved: &SavedRiver| saved.query == river.read_value().query;
    let is_saved = move || mine.read().saved.iter().any(is_this);
    let toggle = move |click: web_sys::MouseEvent| {
        _ = click.detail() < 2
            && preferences::change(|mine| match mine.saved.iter().position(is_this) {
                Some(index) => _ = mine.saved.remove(index),
                None => mine.saved.push(river.get_value()),
            });
    };
    view! { <button class="quiet scripted" title="Keep this river in your list, with its count" on:click=toggle>{move || if is_saved() { "Unsave" } else { "Save" }}</button> }
}

/// Marks a river's unread items up to the position `top`, and offers Undo. If there are none, the
/// previous Undo stays on offer.
async fn mark_as_read(river: String, top: i64) {
    let Some(before) = marks::load() else { return };
    match unread_ranges(river, before.for_counting(), top).await {
        Ok((0, _)) => {}
        Ok((count, ranges)) => {
            marks::set(&ranges, true);
            let words = format!("Marked {} as read.", counted(count, "item"));
            toast::offer_undo(words, move || marks::set(&ranges, false));
        }
        Err(error) => toast::say(browser::explain(error)),
    }
}

fn unread_by_wiki(query: &str, tally: Tally) -> AnyView {
    if tally.count == 0 {
        return view! {
            <div class="idle">
                <h2>"You are up to date"</h2>
                <p>"Choose a title to read the page here. "<kbd>"j"</kbd>" and "<kbd>"k"</kbd>" step through the river, and "<kbd>"?"</kbd>" lists the keys."</p>
            </div>
        }
        .into_any();
    }
    let others = without(query, &["site", "follows"]);
    let wiki = |(site, count): &(String, usize)| {
        let href = address("/", &joined(&joined(&pair("site", site), &others), UNREAD_ONLY));
        view! { <li><a href=at(href)><Flag host=site.clone() /><span>{model::idn::readable(site)}</span>" "<b>{*count}</b></a></li> }
    };
    let left_out = tally.wiki_count - tally.wikis.len();
    view! {
        <h2>{format!("{} unread, on {}", number(&tally), counted(tally.wiki_count, "wiki"))}</h2>
        <ul class="index">{tally.wikis.iter().map(wiki).collect_view()}</ul>
        {(left_out > 0).then(|| view! { <p class="muted">{format!("And {}.", counted(left_out, "more wiki"))}</p> })}
    }
    .into_any()
}
