//! The line above a river or a catch-up: how much is unread, and what to do about it.

use leptos::{prelude::*, task::spawn_local};
use model::text::counted;

use super::{catch_up, reading};
use crate::ui::base_path::at;
use crate::{
    data::{
        marks::Marks,
        preferences::{Preferences, SavedRiver, address, joined, pair},
        unread::Tally,
    },
    islands::{
        boxed::{changing, effect},
        browser,
        memory::{
            counts::{self, number, unread_positions},
            marks, preferences, toast,
        },
    },
    ui::flag::Flag,
};

pub const UNREAD_ONLY: &str = "unread=1";

pub fn is_unread_only() -> bool {
    browser::parameter("unread").is_some()
}

/// The unread count and its controls. A river with a `title` can be saved. If `lists_wikis` is set,
/// a panel beside the river lists each wiki's unread count.
#[island]
pub fn ReadingBar(
    query: String,
    title: Option<String>,
    is_a_river: bool,
    lists_wikis: bool,
    now: i64,
) -> impl IntoView {
    let mine = preferences::watch();
    let query = StoredValue::new(query);
    let rivers = Memo::new(move |_| vec![mine.read().narrow(&query.read_value())]);
    let counted_now = counts::watch(rivers, lists_wikis);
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
        Some(Tally { count: 0, .. }) => "Nothing unread".into(),
        Some(tally) => format!("{} unread", number(&tally)),
    };
    let mark_all = move |click: web_sys::MouseEvent| {
        if click.detail() < 2 && !is_marking.get_untracked() {
            let river = rivers.read_untracked()[0].clone();
            let top = counted_now.read_untracked().counts.top;
            let count = tally.read_untracked().as_ref().map_or(0, |tally| tally.count);
            is_marking.set(true);
            spawn_local(async move {
                mark_as_read(Some(river).filter(|_| !query.read_value().is_empty()), top, count)
                    .await;
                is_marking.set(false);
            });
        }
    };
    let views = is_a_river.then(|| {
        let other_view = move || format!("?{}", joined(&query.read_value(), if shows_unread.get() { "" } else { UNREAD_ONLY }));
        view! {
            <a class="scripted toggles-unread" href=other_view>{move || if shows_unread.get() { "Show all" } else { "Unread only" }}</a>
            <a class="catches-up" href=catch_up::link(query.get_value(), mine, now)>"Catch up"</a>
        }
    });
    let save = title.map(|title| save_button(SavedRiver { title, query: query.get_value() }, mine));
    let by_wiki = lists_wikis.then(|| view! {
        <section class="beside scripted" id="by-wiki" popover="auto" aria-label="Unread, by wiki">
            <button class="closes quiet" popovertarget="by-wiki">"Close"</button>
            {changing(move || tally.get().map(|tally| unread_by_wiki(&query.read_value(), tally)))}
        </section>
    });
    // The button stays when nothing is unread, or its neighbours would move under a second tap.
    let opener = lists_wikis.then(|| view! {
        <button class="quiet scripted opens-beside" disabled=move || !has_unread.get() popovertarget="by-wiki">"By wiki"</button>
    });
    view! {
        <div class="reading-bar">
            <strong class="count scripted" class:none=move || !has_unread.get()>{count}</strong>
            {views}
            {save}
            <button class="quiet scripted marks-all" disabled=move || !has_unread.get() on:click=mark_all>"Mark as read"</button>
            {opener}
        </div>
        {by_wiki}
    }
}

#[island]
pub fn SaveButton(title: String, query: String) -> impl IntoView {
    save_button(SavedRiver { title, query }, preferences::watch())
}

fn save_button(river: SavedRiver, mine: RwSignal<Preferences>) -> AnyView {
    let river = StoredValue::new(river);
    let is_this = move |saved: &SavedRiver| saved.query == river.read_value().query;
    let is_saved = move || mine.read().saved.iter().any(is_this);
    let toggle = move |click: web_sys::MouseEvent| {
        _ = click.detail() < 2
            && preferences::change(|mine| match mine.saved.iter().position(is_this) {
                Some(index) => _ = mine.saved.remove(index),
                None => mine.saved.push(river.get_value()),
            });
    };
    view! { <button class="quiet scripted" title="Keep this river in your list, with its count" on:click=toggle>{move || if is_saved() { "Unsave" } else { "Save" }}</button> }.into_any()
}

/// Marks the items that were counted, up to the position `top`, and none that came later. If
/// `river` is `None`, it marks every river.
async fn mark_as_read(river: Option<String>, top: i64, count: usize) {
    let Some(before) = marks::load() else { return };
    let Some(river) = river else {
        let undo = move |marks: &mut Marks| *marks = before.clone().with_those_of(marks);
        return mark_with_undo(count, |marks| marks.mark_up_to(top), undo);
    };
    match unread_positions(river, before.to_string()).await {
        Ok(mut positions) => {
            positions.retain(|position| *position <= top);
            let marked = positions.clone();
            mark_with_undo(
                positions.len(),
                |marks| marks.mark(&positions),
                move |marks| marks.unmark(&marked),
            );
        }
        Err(error) => toast::say(browser::explain(error)),
    }
}

/// Changes the marks and offers Undo. If nothing changes, the previous Undo stays on offer.
fn mark_with_undo(
    count: usize,
    mark: impl FnOnce(&mut Marks),
    undo: impl Fn(&mut Marks) + 'static,
) {
    let before = marks::load();
    marks::change(mark);
    if marks::load() != before {
        let words = format!("Marked {} as read.", counted(count, "item"));
        toast::offer_undo(words, move || marks::change(&undo));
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
    let others =
        Vec::from_iter(query.split('&').filter(|pair| !pair.starts_with("site="))).join("&");
    let wiki = |(site, count): &(String, usize)| {
        let href = address("/", &joined(&joined(&pair("site", site), &others), UNREAD_ONLY));
        view! { <li><a href=at(href)><Flag host=site.clone() /><span>{site.clone()}</span>" "<b>{*count}</b></a></li> }
    };
    let left_out = tally.wiki_count - tally.wikis.len();
    view! {
        <h2>{format!("{} unread, on {}", number(&tally), counted(tally.wiki_count, "wiki"))}</h2>
        <ul class="index">{tally.wikis.iter().map(wiki).collect_view()}</ul>
        {(left_out > 0).then(|| view! { <p class="muted">{format!("And {}.", counted(left_out, "more wiki"))}</p> })}
    }
    .into_any()
}
