//! The bar that stays in view under the editor: what just happened, what can be done, and Save.

use leptos::{ev::MouseEvent, prelude::*};
use model::text::counted;

use super::{
    arranging::{end_of, move_to, step, use_new_names},
    list::tick,
    picker::categories,
    state::{State, focus_soon, ticked_ids},
};
use crate::{
    data::rosters::{Row, RowKind},
    islands::boxed::changing,
    ui::base_path::at,
};

/// Draws a button, which is hidden while `words` returns `None`.
fn button(
    words: impl Fn() -> Option<String> + Send + Sync + 'static,
    act: impl Fn() + 'static,
) -> AnyView {
    fn draw(words: Signal<Option<String>>, act: Box<dyn Fn()>) -> AnyView {
        let press = move |click: MouseEvent| {
            // A click may replace this button with another, which a double click must not press.
            if click.detail() < 2
                || matches!(words.get_untracked().as_deref(), Some("Up" | "Down" | "Undo"))
            {
                act();
            }
            if words.get_untracked().is_none() {
                focus_soon(".roster-save".into());
            }
        };
        view! { <button type="button" hidden=move || words.read().is_none() on:click=press>{words}</button> }.into_any()
    }
    draw(Signal::derive(words), Box::new(act))
}

/// Counts some rows, as in "3 wikis and 1 category".
fn described(rows: &[Row], is_meant: &dyn Fn(&Row) -> bool) -> String {
    let count = |is_category| {
        rows.iter().filter(|row| row.is_category() == is_category && is_meant(row)).count()
    };
    let wikis = counted(count(false), "wiki");
    match count(true) {
        0 => wikis,
        1 => format!("{wikis} and 1 category"),
        more => format!("{wikis} and {more} categories"),
    }
}

pub(super) fn bar(state: State, is_saving: RwSignal<bool>) -> AnyView {
    let count = move |is: fn(&Row) -> bool| state.rows.read().iter().filter(|row| is(row)).count();
    let has_ticks = move || state.ticked.get() > 0;
    let mend = move |words: &'static str, is: fn(&Row) -> bool| {
        move || {
            Some(count(is))
                .filter(|count| *count > 0 && !has_ticks())
                .map(|count| format!("{words} ({count})"))
        }
    };
    let for_ticked = move |words: &'static str| move || has_ticks().then(|| words.to_owned());
    let remove = move |is_removed: &dyn Fn(&Row) -> bool| {
        state.edit(|rows| {
            let words = format!("Removed {}.", described(rows, is_removed));
            rows.retain(|row| !is_removed(row));
            words
        });
    };
    let step = move |is_up| {
        state.edit(|rows| {
            step(rows, &ticked_ids(state), is_up);
            String::new()
        })
    };
    let destination = RwSignal::new(None);
    let file = move || {
        let (mut ids, destination) = (ticked_ids(state), destination.get_untracked());
        state.edit(|rows| {
            // A category cannot follow itself, so then only wikis are meant.
            if destination.is_some_and(|id| ids.contains(&id)) {
                ids.retain(|id| rows.iter().any(|row| row.id == *id && !row.is_category()));
            }
            move_to(rows, &ids, end_of(rows, destination));
            format!("Moved {}.", described(rows, &|row| ids.contains(&row.id)))
        });
        tick(state, false, &|_| true);
    };
    let summary = move || match state.ticked.get() {
        0 => counted(count(|row| row.kind == RowKind::Sites), "wiki"),
        ticked => format!("{ticked} selected"),
    };
    let trouble = move || {
        state.trouble.get().map(|trouble| {
            let sign_in = trouble.needs_sign_in.then(
                || view! { " "<a href=at("/login") target="_blank">"Sign in, in a new tab"</a> },
            );
            view! { <p class="notice bad" role="alert">{trouble.words}{sign_in}</p> }
        })
    };
    view! {
        <div class="roster-actions">
            {changing(trouble)}
            <p class="roster-said scripted">
                <strong hidden=state.shows_markup>{summary}</strong>" "<span role="status">{state.said}</span>
            </p>
            <div class="roster-tools scripted" hidden=state.shows_markup>
                <span hidden=move || !has_ticks()>
                    <select aria-label="Category to move to" on:change=move |event| destination.set(event_target_value(&event).parse().ok())>
                        {categories(state, move || destination.get())}
                    </select>
                    {button(for_ticked("Move there"), file)}
                </span>
                {button(for_ticked("Up"), move || step(true))}
                {button(for_ticked("Down"), move || step(false))}
                {button(for_ticked("Remove"), move || {
                    let ids = ticked_ids(state);
                    remove(&|row| ids.contains(&row.id));
                    state.ticked.set(0);
                })}
                {button(for_ticked("All"), move || tick(state, true, &|_| true))}
                {button(for_ticked("None"), move || tick(state, false, &|_| true))}
                {button(mend("Remove the dead", |row| row.is_dead), move || remove(&|row| row.is_dead))}
                {button(mend("Use the new names", |row| row.new_name.is_some()), move || {
                    state.edit(|rows| {
                        use_new_names(rows, None);
                        "They go by their new names now.".into()
                    })
                })}
                {button(move || (!state.earlier.read().is_empty()).then(|| "Undo".into()), move || state.undo())}
            </div>
            <button class="primary roster-save" aria-disabled=move || is_saving.get().to_string()>
                {move || if is_saving.get() { "Saving…" } else { "Save" }}
            </button>
        </div>
    }
    .into_any()
}
