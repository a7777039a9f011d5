//! The editor's rows. The list handles their events, so that a thousand rows need no listeners of
//! their own.

use leptos::{
    ev::{KeyboardEvent, MouseEvent},
    prelude::*,
};
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlInputElement};

use super::{
    arranging::{self, position_of, whereabouts, with_members},
    dragging::Dragging,
    state::{State, UNNAMED, focus_soon, id_of, moving_with, ticked_ids},
};
use crate::{
    data::rosters::{Row, RowKind, without_keyword},
    islands::{boxed::keyed, browser},
    ui::{flag::Flag, time::When},
};

pub(super) fn list(state: State) -> AnyView {
    let dragging = Dragging::new(state);
    let last_ticked = StoredValue::new(None);
    let is_renaming = StoredValue::new(false);
    let rename = move |event: Event| {
        let Some(id) = browser::around(&event, ".name").and_then(|name| id_of(&name)) else {
            return;
        };
        // Typing a whole name counts as one undo step.
        if !std::mem::replace(&mut *is_renaming.write_value(), true) {
            state.mark_step(state.rows.get_untracked());
        }
        state
            .rows
            .write()
            .iter_mut()
            .filter(|row| row.id == id)
            .for_each(|row| row.label = event_target_value(&event));
        state.note_change();
    };
    let select_name = move |event: web_sys::FocusEvent| {
        is_renaming.set_value(false);
        let name = browser::around(&event, ".name").map(JsCast::unchecked_into::<HtmlInputElement>);
        name.filter(|name| name.value() == UNNAMED).inspect(|name| name.select());
    };
    view! {
        <div class="roster-sheet">
            <ul
                class="roster-rows"
                aria-label="Members"
                on:click=move |click| _ = on_click(state, &click, last_ticked)
                on:keydown=move |press| _ = on_key(state, &press).inspect(|()| press.prevent_default())
                on:input=rename
                on:focusin=select_name
                on:pointerdown=move |event| _ = dragging.begin(&event)
                on:pointermove=move |event| dragging.follow(&event)
                on:pointerup=move |_| dragging.end(true)
                on:pointercancel=move |_| dragging.end(false)
            >
                {keyed(move || state.rows.get(), |row| row.id.into(), row)}
            </ul>
            <p class="roster-none">"No wikis yet. Type a name above, or paste a column of a spreadsheet or another roster."</p>
            <p id="row-keys" class="roster-keys">"On a handle, ↑ and ↓ move its row. Elsewhere they go from row to row. Delete removes, and Esc leaves the list."</p>
        </div>
    }
    .into_any()
}

pub(super) fn tick(state: State, is_ticked: bool, which: &dyn Fn(u32) -> bool) {
    for tick in browser::all(".roster-rows [type=checkbox]") {
        if id_of(&tick).is_some_and(which) {
            tick.unchecked_into::<HtmlInputElement>().set_checked(is_ticked);
        }
    }
    state.ticked.set(ticked_ids(state).len());
}

fn on_click(state: State, click: &MouseEvent, last_ticked: StoredValue<Option<u32>>) -> Option<()> {
    let control = browser::around(click, "[data-act]")?;
    let id = id_of(&control)?;
    match control.get_attribute("data-act")?.as_str() {
        "tick" => {
            let rows = state.rows.read_untracked();
            let index = position_of(&rows, id)?;
            let mut ids = with_members(&rows, id);
            let from = last_ticked.write_value().replace(id).filter(|_| click.shift_key());
            if let Some(from) = from.and_then(|from| position_of(&rows, from)) {
                ids.extend(rows[from.min(index)..=from.max(index)].iter().map(|row| row.id));
            }
            tick(state, control.unchecked_ref::<HtmlInputElement>().checked(), &|id| {
                ids.contains(&id)
            });
        }
        // The second click of a double click lands on the row that has moved up.
        _ if click.detail() > 1 => {}
        "remove" => remove(state, id, "remove")?,
        "rename" => {
            let index = position_of(&state.rows.read_untracked(), id)?;
            state.edit(|rows| {
                arranging::use_new_names(rows, Some(id));
                "It goes by its new name now.".into()
            });
            focus_near(state, index, "tick");
        }
        _ => {}
    }
    Some(())
}

fn remove(state: State, id: u32, then_focus: &str) -> Option<()> {
    let index = position_of(&state.rows.read_untracked(), id)?;
    state.edit(|rows| {
        let rest = if rows[index].is_category() { ". Its wikis stay, in no category" } else { "" };
        let words = format!("Removed {}{rest}.", rows[index].label);
        arranging::remove(rows, id);
        words
    });
    focus_near(state, index, then_focus);
    Some(())
}

fn focus_near(state: State, index: usize, control: &str) {
    let rows = state.rows.read_untracked();
    focus_soon(
        rows.get(index).or(rows.last()).map_or("#picker".into(), |row| {
            format!("[data-row='{}'] [data-act={control}]", row.id)
        }),
    );
}

/// Handles a key press in the list. Returns `None` to leave the key to the browser.
fn on_key(state: State, press: &KeyboardEvent) -> Option<()> {
    let control = browser::around(press, "button, input")?;
    let id = id_of(&control)?;
    let act = control.get_attribute("data-act");
    let index = position_of(&state.rows.read_untracked(), id)?;
    match (press.key().as_str(), act.as_deref()) {
        ("Enter", None) if !press.is_composing() => {
            state.into.set(Some(id));
            _ = browser::first("#picker")?.focus();
        }
        ("Enter", Some("tick")) => control.unchecked_ref::<HtmlInputElement>().click(),
        ("Escape", _) => _ = browser::first(".roster-actions button:not([hidden])")?.focus(),
        (key @ ("ArrowUp" | "ArrowDown"), Some("move")) => {
            let ids = moving_with(state, id);
            state.edit(|rows| {
                arranging::step(rows, &ids, key == "ArrowUp");
                whereabouts(rows, id)
            });
        }
        ("ArrowUp", Some(_)) => focus_near(state, index.saturating_sub(1), "tick"),
        ("ArrowDown", Some(_)) => focus_near(state, index + 1, "tick"),
        ("Delete", Some(_)) => remove(state, id, "tick")?,
        _ => return None,
    }
    Some(())
}

fn row(row: Row) -> AnyView {
    let Row { id, kind, label, host, note, problem, is_dead, changed_ms, new_name, .. } = row;
    // A category's name changes as it is typed, so its buttons are described by the field.
    let (name, field) = match kind {
        RowKind::Category => ("the category".to_owned(), Some(format!("name-{id}"))),
        _ => (label.clone(), None),
    };
    let tick = view! { <input type="checkbox" data-act="tick" aria-label=format!("Select {name}") aria-describedby=field.clone() /> };
    let body = match kind {
        RowKind::Category => view! {
            <label class="tick">{tick}</label>
            <input class="name" id=field.clone() value=label aria-label="Category" maxlength="200" autocomplete="off" dir="auto" enterkeyhint="next" />
        }
        .into_any(),
        _ => {
            let class = match kind {
                RowKind::Sites if is_dead => "health failing",
                RowKind::Sites if note.is_empty() => "health up",
                RowKind::Sites => "health",
                _ => "",
            };
            let note = if class == "health up" { "up".into() } else { note };
            let label = if kind == RowKind::Include { without_keyword(&label).into() } else { label };
            view! {
                <label class="tick">{tick}{host.map(|host| view! { <Flag host /> })}<span>{label}</span></label>
                <small>
                    <span class=class>{note}</span>
                    {changed_ms.map(|ms| view! { <span>"edited "<When ms now=browser::now().max(ms) /></span> }.into_any())}
                </small>
            }
            .into_any()
        }
    };
    let moved = new_name.map(|name| {
        view! { <p>{format!("It has moved to {name}. ")}<button type="button" class="quiet" data-act="rename">"Use the new name"</button></p> }.into_any()
    });
    view! {
        <li data-row=id.to_string() class=if kind == RowKind::Category { "category-row" } else { "entry-row" }>
            <button type="button" data-act="move" aria-label=format!("Move {name}") aria-describedby=format!("{} row-keys", field.clone().unwrap_or_default())></button>
            <div>{body}{moved}{problem.map(|why| view! { <p class="roster-fault">{why}</p> }.into_any())}</div>
            <button type="button" data-act="remove" aria-label=format!("Remove {name}") aria-describedby=field>"×"</button>
        </li>
    }
    .into_any()
}
