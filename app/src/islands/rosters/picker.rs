//! Finding a site or a roster as one types, to add it to a roster.

use leptos::{ev::KeyboardEvent, html::Input, prelude::*, task::spawn_local};

#[cfg(feature = "ssr")]
use crate::data::source::source;
use crate::{data::rosters::Suggestion, ui::flag::Flag};

#[server(prefix = "/fn", endpoint = "roster-suggestions")]
async fn suggest_members(
    #[server(default)] typed: String,
) -> Result<Vec<Suggestion>, ServerFnError> {
    source()?.suggest_members(&typed).await.map_err(ServerFnError::new)
}

/// `add` takes a line of markup, and answers what became of it.
pub(super) fn picker(add: impl Fn(&str) -> String + Copy + Send + Sync + 'static) -> AnyView {
    let field = NodeRef::<Input>::new();
    let found = RwSignal::new(Vec::<Suggestion>::new());
    let current = RwSignal::new(0_usize);
    let status = RwSignal::new(String::new());
    // What `found` answers, so that a quick Enter never takes a suggestion for an older word.
    let answered = StoredValue::new(String::new());
    let typed = move || field.get_untracked().map(|field| field.value()).unwrap_or_default();

    let pick = move |index: usize| {
        let Some(suggestion) = found.with_untracked(|found| found.get(index).cloned()) else {
            return;
        };
        status.set(add(&suggestion.line));
        found.set(Vec::new());
        if let Some(field) = field.get_untracked() {
            field.set_value("");
        }
    };
    let search = move |then_pick: bool| {
        let asked = typed();
        spawn_local(async move {
            let answer = suggest_members(asked.clone()).await;
            if asked != typed() {
                return;
            }
            status.set(match &answer {
                Ok(list) if list.is_empty() && !asked.trim().is_empty() => {
                    "No known site matches. Type its whole name to add it.".into()
                }
                Ok(_) => String::new(),
                Err(_) => "The search failed. You can still type the site into the markup.".into(),
            });
            answered.set_value(asked);
            current.set(0);
            found.set(answer.unwrap_or_default());
            if then_pick {
                pick(0);
            }
        });
    };
    let is_open = move || found.with(|found| !found.is_empty());
    let on_key = move |event: KeyboardEvent| {
        let count = found.with_untracked(Vec::len).max(1);
        match event.key().as_str() {
            "ArrowDown" => current.update(|index| *index = (*index + 1) % count),
            "ArrowUp" => current.update(|index| *index = (*index + count - 1) % count),
            "Enter" if is_open() && answered.get_value() == typed() => {
                pick(current.get_untracked())
            }
            "Enter" => search(true),
            "Escape" => found.set(Vec::new()),
            _ => return,
        }
        event.prevent_default();
    };
    let option = move |(index, suggestion): (usize, Suggestion)| {
        view! {
            <li
                id=format!("suggestion-{index}")
                role="option"
                aria-selected=move || (current.get() == index).to_string()
                // Not `click`: by then the field has lost the focus and the list is gone.
                on:mousedown=move |event| {
                    event.prevent_default();
                    pick(index);
                }
            >
                {suggestion.host.map(|host| view! { <Flag host /> })}
                <span>{suggestion.line}</span>
                <small>{suggestion.note}</small>
            </li>
        }
    };
    view! {
        <div class="roster-picker scripted">
            <label for="picker">"Add a site or a roster"</label>
            <input
                id="picker"
                type="text"
                role="combobox"
                autocomplete="off"
                autocapitalize="none"
                spellcheck="false"
                placeholder="Part of a name, or a URL"
                aria-autocomplete="list"
                aria-controls="suggestions"
                aria-expanded=move || is_open().to_string()
                aria-activedescendant=move || is_open().then(|| format!("suggestion-{}", current.get()))
                node_ref=field
                on:input=move |_| search(false)
                on:keydown=on_key
                on:blur=move |_| found.set(Vec::new())
            />
            <div class="roster-suggestions">
                <ul id="suggestions" role="listbox" aria-label="Suggestions" hidden=move || !is_open()>
                    {move || found.get().into_iter().enumerate().map(option).collect_view()}
                </ul>
            </div>
            <p class="roster-hint" role="status">{move || status.get()}</p>
        </div>
    }
    .into_any()
}
