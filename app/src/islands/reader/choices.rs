//! The forms for a reader's preferences.

use leptos::prelude::*;

use crate::ui::base_path::at;
use crate::{
    data::preferences::{Preferences, SavedRiver, address, set},
    islands::memory::preferences,
    ui::flag::{flagged, site_river},
};

fn checkbox(
    words: &'static str,
    is_on: impl Fn() -> bool + Send + 'static,
    turn: impl Fn(&mut Preferences, bool) + 'static,
) -> AnyView {
    let change =
        move |event| _ = preferences::change(|mine| turn(mine, event_target_checked(&event)));
    view! { <label class="check"><input type="checkbox" autocomplete="off" prop:checked=is_on on:change=change />{words}</label> }.into_any()
}

#[island]
pub fn NoiseChoices() -> impl IntoView {
    let mine = preferences::watch();
    let choice = move |(noise, words): (&'static str, &'static str)| {
        checkbox(
            words,
            move || mine.read().hidden.iter().any(|hidden| hidden == noise),
            move |mine, is_on| set(&mut mine.hidden, noise, is_on),
        )
    };
    view! { <fieldset class="checks scripted"><legend>"Hide in all your rivers"</legend>{model::Noise::ALL.iter().map(|noise| choice((noise.as_str(), noise.label()))).collect_view()}</fieldset> }
}

#[island]
pub fn MarkingChoice() -> impl IntoView {
    let mine = preferences::watch();
    checkbox(
        "Scrolling past an item marks it as read",
        move || !mine.read().marks_by_hand,
        |mine, is_on| mine.marks_by_hand = !is_on,
    )
}

fn chips(chips: Vec<AnyView>, none: &'static str) -> AnyView {
    match chips.is_empty() {
        true => view! { <p class="muted">{none}</p> }.into_any(),
        false => view! { <ul class="chips">{chips}</ul> }.into_any(),
    }
}

fn chip(link: AnyView, label: String, drop: impl Fn(&mut Preferences) + 'static) -> AnyView {
    let drop =
        move |click: web_sys::MouseEvent| _ = click.detail() < 2 && preferences::change(&drop);
    view! { <li>{link}<button class="drop quiet" aria-label=label on:click=drop>"×"</button></li> }
        .into_any()
}

#[island]
pub fn MutedSites() -> impl IntoView {
    let mine = preferences::watch();
    let muted = |site: String| {
        let link = view! { <a class="site" href=at(site_river(&site))>{flagged(&site)}</a> };
        chip(link.into_any(), format!("Unmute {site}"), move |mine| {
            set(&mut mine.muted, &site, false)
        })
    };
    move || {
        chips(
            mine.get().muted.into_iter().map(muted).collect(),
            "None. “Mute”, in the menu beside a wiki’s name, keeps it out of your rivers.",
        )
    }
}

#[island]
pub fn SavedRivers() -> impl IntoView {
    let mine = preferences::watch();
    let saved = |SavedRiver { title, query }| {
        let link = view! { <a class="site" href=at(address("/", &query))>{title.clone()}</a> };
        chip(link.into_any(), format!("Remove {title}"), move |mine| {
            mine.saved.retain(|river| river.query != query)
        })
    };
    move || {
        chips(
            mine.get().saved.into_iter().map(saved).collect(),
            "None. “Save”, under “More” above a roster, a search or any other river, keeps it in your list.",
        )
    }
}
