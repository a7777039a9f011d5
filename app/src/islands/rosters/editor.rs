//! The roster editor: wikis on one tab and markup on the other, inside a form that works without it.

use std::time::Duration;

use leptos::{ev, prelude::*, task::spawn_local};

use super::{
    bar::bar,
    exchange::preview_roster,
    list::list,
    picker::{has_typed, neighbours, picker},
    state::{State, field, fill, focus_soon, value_of},
    table::chooser,
};
use crate::{
    data::preferences::without,
    data::rosters::{Draft, Row, TableChoice},
    islands::{
        boxed::{changing, effect},
        browser,
    },
};

const TYPING_PAUSE: Duration = Duration::from_millis(250);

/// The roster editor. `name` is the roster's slug, or `new`. `handed_back` means that the server
/// refused a save and returned the form, which is then newer than any draft.
#[island]
pub fn Editor(
    name: String,
    text: String,
    rows: Vec<Row>,
    table: Option<TableChoice>,
    handed_back: bool,
) -> impl IntoView {
    // Leptos does not escape a text area's children, and a browser drops its first line break.
    let markup = format!(
        "
{}",
        text.replace('&', "&amp;").replace('<', "&lt;")
    );
    // Only the browser leaks this key, because it renders once and the server many times.
    let key = if cfg!(feature = "ssr") { "" } else { &*draft_key(&name).leak() };
    let state = State::new(key);
    state.table.set(table);
    let is_restored = RwSignal::new(false);
    let is_saving = RwSignal::new(false);
    let verdict = RwSignal::new(Vec::<String>::new());
    effect(move || {
        state.show(rows.clone());
        state.origins.set_value(vec![browser::query()]);
        if let Some(draft) = state.recall().filter(|_| !handed_back) {
            restore(state, draft);
            is_restored.set(true);
        } else if handed_back {
            state.keep();
        }
        listen(state, is_saving, verdict);
    });
    // The form is inert while it is being saved, because a change made meanwhile would be lost.
    effect(move || {
        for part in browser::all(
            ".roster-title, .roster-upload, .roster-visual, .roster-markup, .roster-tools, .roster-table",
        ) {
            _ = part.toggle_attribute_with_force("inert", is_saving.get());
        }
    });
    let tab = move |words: &'static str, is_markup: bool| {
        let switch = move |_| {
            state.enqueue(Box::pin(async move {
                state.take_in(&|_| {}).await?;
                state.shows_markup.set(is_markup);
                validate_markup(state, verdict);
                Ok(())
            }))
        };
        view! { <button type="button" aria-pressed=move || (state.shows_markup.get() == is_markup).to_string() on:click=switch>{words}</button> }
    };
    let discard = move |_| {
        state.forget();
        _ = location().reload();
    };
    view! {
        <p class="notice" hidden=move || !is_restored.get()>
            "Your unsaved draft is back. "<button type="button" class="quiet" on:click=discard>"Discard it"</button>
        </p>
        {chooser(state)}
        <div class="roster-tabs scripted" role="group" aria-label="Edit as">{tab("Wikis", false)}{tab("Markup", true)}</div>
        <div class="roster-visual scripted" hidden=state.shows_markup>
            {picker(state)}
            {list(state)}
            {neighbours(state)}
        </div>
        <div class="roster-markup" class:shown=state.shows_markup>
            <label for="markup">"Markup"</label>
            <textarea id="markup" name="text" rows="16" spellcheck="false" autocapitalize="none" aria-describedby="markup-guide" inner_html=markup></textarea>
            <ul class="roster-verdict" aria-live="polite" aria-label="Summary of the markup">
                {changing(move || verdict.get().into_iter().map(|line| view! { <li>{line}</li> }).collect_view())}
            </ul>
        </div>
        {bar(state, is_saving)}
    }
}

/// A new roster that starts as a copy of some list has a draft of its own.
fn draft_key(name: &str) -> String {
    match without(&browser::query(), &["site"]) {
        source if name == "new" && !source.is_empty() => format!("roster-draft.new?{source}"),
        _ => format!("roster-draft.{name}"),
    }
}

/// Restores a draft, and adds to it any wikis that the address brought, as from "Save as a roster".
fn restore(state: State, draft: Draft) {
    let Draft { title, rows, markup, revision, form, names, mut origins } = draft;
    let brought = if origins.contains(&browser::query()) || browser::query().is_empty() {
        String::new()
    } else {
        value_of("text")
    };
    origins.push(browser::query());
    origins.dedup();
    state.origins.set_value(origins);
    for (name, value) in
        [("title", &title), ("revision", &revision), ("form", &form), ("names", &names)]
    {
        if !value.is_empty() {
            fill(name, value);
        }
    }
    state.show(rows);
    state.is_markup_stale.set_value(markup.is_none());
    state.shows_markup.set(markup.is_some());
    markup.inspect(|markup| fill("text", markup));
    state.enqueue(Box::pin(async move { state.add("added", &brought, "").await }));
}

/// Listens on the window, because the form and its title and file fields lie outside this island.
fn listen(state: State, is_saving: RwSignal<bool>, verdict: RwSignal<Vec<String>>) {
    let judge = browser::throttled(TYPING_PAUSE, move || validate_markup(state, verdict));
    window_event_listener_untyped("input", move |event| {
        if browser::around(&event, ".roster-form :is([name=title], [name=text])").is_some() {
            state.keep();
            judge();
        }
    });
    window_event_listener_untyped("change", move |event| {
        let input = browser::around(&event, ".roster-form [name=file]").and(field("file"));
        if let Some(file) = input.and_then(|input| input.files()?.get(0)) {
            let into = state.joined_category();
            state.enqueue(Box::pin(async move {
                let taken = state
                    .take_in(&|data| {
                        _ = data.set_with_blob("file", &file).and(data.set_with_str("into", &into))
                    })
                    .await;
                fill("file", "");
                taken
            }));
        }
    });
    window_event_listener_untyped("submit", move |event| {
        if browser::around(&event, ".roster-form").is_none() {
            return;
        }
        event.prevent_default();
        if !is_saving.get_untracked() {
            browser::first("#add-typed").filter(|_| has_typed()).inspect(|button| button.click());
            focus_soon(".roster-save".into());
            is_saving.set(true);
            state.enqueue(Box::pin(async move {
                state.save().await.inspect_err(|_| is_saving.set(false))
            }));
        }
    });
    window_event_listener(ev::keydown, move |press| {
        let is_typing = browser::first(
            ":is(input:not([type=checkbox]), textarea):focus:not(#picker:placeholder-shown)",
        )
        .is_some();
        match press.key().as_str() {
            _ if !press.ctrl_key() && !press.meta_key() || is_saving.get_untracked() => return,
            "z" if !is_typing && !state.shows_markup.get_untracked() => state.undo(),
            "s" => _ = browser::first(".roster-save").inspect(|button| button.click()),
            _ => return,
        }
        press.prevent_default();
    });
    // The draft is stored again on leaving, since another tab may have replaced or cleared it.
    browser::on("pagehide", move || state.store());
}

/// Shows a summary of the markup, and what is wrong on which line.
fn validate_markup(state: State, verdict: RwSignal<Vec<String>>) {
    if !state.shows_markup.get_untracked() {
        return;
    }
    spawn_local(async move {
        let text = value_of("text");
        let lines = match preview_roster(text.clone()).await {
            _ if value_of("text") != text => return,
            Ok(preview) => {
                let problem = |row: Row| Some(format!("Line {}: {}", row.line + 1, row.problem?));
                [preview.summary]
                    .into_iter()
                    .chain(preview.rows.into_iter().filter_map(problem).take(20))
                    .collect()
            }
            Err(error) => vec![browser::explain(error)],
        };
        verdict.set(lines);
    });
}
