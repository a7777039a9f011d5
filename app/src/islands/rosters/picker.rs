//! Adding to a roster: by typing, by pasting, and from the wikis that its members fork or link to.

use std::time::Duration;

use leptos::{
    ev::{ClipboardEvent, KeyboardEvent, MouseEvent},
    html::Input,
    prelude::*,
    task::spawn_local,
};

use super::{
    exchange::suggest_members,
    state::{State, Trouble, UNNAMED, focus_soon},
};
use crate::{
    data::rosters::{Row, RowKind, Suggestion, without_keyword},
    islands::{
        boxed::{changing, effect},
        browser,
    },
    ui::flag::Flag,
};

const EDITING_PAUSE: Duration = Duration::from_millis(400);

fn add(state: State, name: &'static str, text: String) {
    let into = state.joined_category();
    state.enqueue(Box::pin(async move { state.add(name, &text, &into).await }));
}

/// Whether "Add a wiki" is in view, and holds something.
pub(super) fn has_typed() -> bool {
    browser::first(".roster-visual:not([hidden]) #picker:not(:placeholder-shown)").is_some()
}

fn described(Suggestion { line, host, note }: Suggestion) -> AnyView {
    view! { {host.map(|host| view! { <Flag host /> })}<span>{without_keyword(&line).replace('\n', ", ")}</span>" "<small>{note}</small> }.into_any()
}

/// Draws the options of a select: "No category", and then each category.
pub(super) fn categories(
    state: State,
    chosen: impl Fn() -> Option<u32> + Send + 'static,
) -> AnyView {
    let names = Memo::new(move |_| {
        let rows = state.rows.read();
        let named = rows
            .iter()
            .filter(|row| row.is_category())
            .map(|row| (Some(row.id), row.label.clone()));
        Vec::from_iter([(None, "No category".to_owned())].into_iter().chain(named))
    });
    let options = move || {
        let chosen = chosen();
        let option = |(id, name): (Option<u32>, String)| {
            view! { <option value=id.map(|id| id.to_string()).unwrap_or_default() prop:selected=id == chosen>{name}</option> }
        };
        names.get().into_iter().map(option).collect_view()
    };
    changing(options)
}

pub(super) fn picker(state: State) -> AnyView {
    let field = NodeRef::<Input>::new();
    let found = RwSignal::new(Vec::<Suggestion>::new());
    let current = RwSignal::new(0_usize);
    // This is the text that `found` was suggested for, so that a quick Enter never takes a stale
    // suggestion.
    let answered = StoredValue::new(String::new());
    let typed = move || field.get_untracked().map(|field| field.value()).unwrap_or_default();
    let set_typed = move |text: &str| {
        field.get_untracked().inspect(|field| field.set_value(text));
        found.set(Vec::new());
    };
    let search = move |_| {
        let asked = typed();
        spawn_local(async move {
            let answer = suggest_members(asked.clone(), String::new()).await;
            if asked == typed() {
                answered.set_value(asked);
                current.set(0);
                found.set(answer.unwrap_or_default());
            }
        });
    };
    let pick = move |index: usize| {
        let line = found.read_untracked().get(index).map(|suggestion| suggestion.line.clone());
        line.into_iter().for_each(|line| add(state, "added", line));
        set_typed("");
    };
    let submit = move || {
        let asked = typed();
        if asked.trim().is_empty()
            || answered.get_value() == asked && !found.read_untracked().is_empty()
        {
            return pick(current.get_untracked());
        }
        set_typed("");
        let into = state.joined_category();
        state.enqueue(Box::pin(async move {
            let outcome = match suggest_members(asked.clone(), String::new()).await.map(|found| found.into_iter().next()) {
                Ok(Some(first)) => state.add("added", &first.line, &into).await,
                Ok(None) => Err(Trouble::from(format!("No wiki known here has “{asked}” in its name. Type its whole address to add it.").as_str())),
                Err(error) => Err(browser::explain(error).as_str().into()),
            };
            outcome.inspect_err(|_| _ = typed().is_empty().then(|| set_typed(&asked)))
        }));
    };
    let on_key = move |event: KeyboardEvent| {
        let count = found.read_untracked().len().max(1);
        match event.key().as_str() {
            "ArrowDown" => current.update(|index| *index = (*index + 1) % count),
            "ArrowUp" => current.update(|index| *index = (*index + count - 1) % count),
            "Enter" if !event.is_composing() => submit(),
            "Escape" => found.set(Vec::new()),
            _ => return,
        }
        event.prevent_default();
    };
    // A single line is pasted into the field as usual, since a page's URL may mean its wiki or its
    // roster.
    let on_paste = move |event: ClipboardEvent| {
        let text =
            event.clipboard_data().and_then(|data| data.get_data("text").ok()).unwrap_or_default();
        if text.trim().contains(['\n', '\r', '\t']) {
            event.prevent_default();
            add(state, "pasted", text);
        }
    };
    let option = move |(index, suggestion): (usize, Suggestion)| {
        // This runs on `mousedown`, because by `click` the field has lost the focus and the list is
        // gone.
        let press = move |event: MouseEvent| {
            event.prevent_default();
            pick(index);
        };
        view! {
            <li id=format!("suggestion-{index}") role="option" aria-selected=move || (current.get() == index).to_string() on:mousedown=press>
                {described(suggestion)}
            </li>
        }
    };
    let is_open = move || !found.read().is_empty();
    view! {
        <div class="roster-picker">
            <label for="picker">"Add a wiki"</label>
            <div class="roster-ask">
                <input
                    id="picker"
                    type="text"
                    role="combobox"
                    autocomplete="off"
                    autocapitalize="none"
                    spellcheck="false"
                    enterkeyhint="done"
                    placeholder="Type a name, or paste a URL or a list"
                    aria-autocomplete="list"
                    aria-controls="suggestions"
                    aria-expanded=move || is_open().to_string()
                    aria-activedescendant=move || is_open().then(|| format!("suggestion-{}", current.get()))
                    node_ref=field
                    on:input=search
                    on:keydown=on_key
                    on:paste=on_paste
                    on:blur=move |_| found.set(Vec::new())
                />
                <button id="add-typed" type="button" on:click=move |_| submit()>"Add"</button>
                <ul id="suggestions" role="listbox" aria-label="Suggestions" hidden=move || !is_open()>
                    {changing(move || found.get().into_iter().enumerate().map(option).collect_view())}
                </ul>
            </div>
            {filing(state)}
        </div>
    }
    .into_any()
}

fn filing(state: State) -> AnyView {
    let begin = move |_| {
        // A category that is still unnamed is reused, so that a double click makes only one.
        if state.rows.read_untracked().last().is_none_or(|row| row.label != UNNAMED) {
            state.edit(|rows| {
                rows.push(Row::category(UNNAMED.into()));
                "Name the category, and press Enter.".into()
            });
        }
        state.into.set(state.rows.read_untracked().last().map(|row| row.id));
        focus_soon(format!(
            "[data-row='{}'] .name",
            state.into.get_untracked().unwrap_or_default()
        ));
    };
    view! {
        <p class="roster-filing">
            <label for="into">"Add to"</label>
            <select id="into" on:change=move |event| state.into.set(event_target_value(&event).parse().ok())>
                {categories(state, move || state.into.get())}
            </select>
            <button type="button" on:click=begin>"New category"</button>
        </p>
    }
    .into_any()
}

pub(super) fn neighbours(state: State) -> AnyView {
    let found = RwSignal::new(Vec::<Suggestion>::new());
    let trouble = RwSignal::new(None);
    let members = Memo::new(move |_| {
        let rows = state.rows.read();
        rows.iter()
            .filter(|row| row.kind == RowKind::Sites)
            .flat_map(|row| [row.label.as_str(), "\n"])
            .collect::<String>()
    });
    let ask = move || {
        spawn_local(async move {
            let asked = members.get_untracked();
            let answer = suggest_members(String::new(), asked.clone()).await;
            if asked == members.get_untracked() {
                trouble.set(answer.clone().err().map(browser::explain));
                found.set(answer.unwrap_or_default());
            }
        })
    };
    effect(move || {
        let ask_soon = browser::throttled(EDITING_PAUSE, ask);
        effect(move || {
            // `track` would not do here: a memo subscribes to its sources only once it has been
            // read.
            _ = members.read();
            ask_soon();
        });
    });
    let offer = move |suggestion: Suggestion| {
        let line = suggestion.line.clone();
        let label = format!("Add {}", suggestion.line);
        let take = move |click: MouseEvent| {
            if click.detail() < 2 {
                add(state, "added", line.clone());
                found.write().retain(|other| other.line != line);
                focus_soon(".roster-neighbours".into());
            }
        };
        view! { <li>{described(suggestion)}<button type="button" aria-label=label on:click=take>"Add"</button></li> }
    };
    view! {
        <section class="roster-neighbours" aria-labelledby="neighbours" tabindex="-1">
            <h2 id="neighbours">"Suggested"</h2>
            <ul>{changing(move || found.get().into_iter().map(offer).collect_view())}</ul>
            <p>{move || trouble.get().unwrap_or_else(|| "Wikis that the members fork and link to appear here.".into())}</p>
        </section>
    }
    .into_any()
}
