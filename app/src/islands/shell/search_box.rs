//! The masthead's search box, which suggests pages and wikis as one types.

use std::time::Duration;

use leptos::{
    ev::KeyboardEvent, html::Input, prelude::*, server_fn::codec::GetUrl, task::spawn_local,
};

#[cfg(feature = "ssr")]
use crate::data::source::source;
use crate::{
    data::{
        preferences::{joined, pair},
        search::SearchSuggestion,
    },
    islands::boxed::changing,
    ui::{base_path::at, flag::Flag},
};

/// How long typing must pause before a request, so that a quick typist's letters cost only one.
const PAUSE: Duration = Duration::from_millis(120);

#[server(prefix = "/fn", endpoint = "leads", input = GetUrl)]
async fn fetch_search_suggestions(
    #[server(default)] typed: String,
    #[server(default)] within: String,
) -> Result<Vec<SearchSuggestion>, ServerFnError> {
    source()?.search_suggestions(&typed, &within).await.map_err(ServerFnError::new)
}

/// The search box. `kept` holds the filters of the current search, which a new search keeps.
#[island]
pub fn SearchBox(words: String, kept: Vec<(String, String)>) -> impl IntoView {
    let within = StoredValue::new(
        kept.iter().fold(String::new(), |all, (name, value)| joined(&all, &pair(name, value))),
    );
    let field = NodeRef::<Input>::new();
    let search_suggestions = RwSignal::new(Vec::<SearchSuggestion>::new());
    let current = RwSignal::new(None::<usize>);
    // Each keystroke and each closing increments this, which makes pending answers stale.
    let turn = StoredValue::new(0_u32);
    let close = move || {
        turn.update_value(|turn| *turn += 1);
        search_suggestions.set(Vec::new());
        current.set(None);
    };
    let suggest = move |_| {
        turn.update_value(|turn| *turn += 1);
        current.set(None);
        let asked_in = turn.get_value();
        let typed = field.get_untracked().map(|field| field.value()).unwrap_or_default();
        let ask = async move {
            if turn.get_value() == asked_in {
                let found =
                    fetch_search_suggestions(typed, within.get_value()).await.unwrap_or_default();
                if turn.get_value() == asked_in {
                    search_suggestions.set(found);
                }
            }
        };
        set_timeout(move || spawn_local(ask), PAUSE);
    };
    let on_key = move |press: KeyboardEvent| {
        // One step past either end is the box itself.
        let count = search_suggestions.with_untracked(Vec::len);
        let chosen = current.get_untracked();
        let step = |by: usize| {
            current.set(
                Some((chosen.unwrap_or(count) + by) % (count + 1)).filter(|index| *index < count),
            )
        };
        match (
            press.key().as_str(),
            chosen.and_then(|index| search_suggestions.read_untracked().get(index).cloned()),
        ) {
            _ if press.is_composing() || count == 0 => return,
            ("ArrowDown", _) => step(1),
            ("ArrowUp", _) => step(count),
            ("Enter", Some(suggestion)) => _ = location().set_href(&at(&suggestion.link)),
            ("Escape", _) => close(),
            _ => return,
        }
        press.prevent_default();
    };
    let option =
        move |(index, SearchSuggestion { title, site, link }): (usize, SearchSuggestion)| {
            let wiki = model::idn::readable(&site);
            let (name, note) =
                title.map_or_else(|| (wiki.clone(), "wiki".into()), |title| (title, wiki.clone()));
            view! {
                <a
                    id=format!("lead-{index}")
                    role="option"
                    tabindex="-1"
                    href=at(link)
                    aria-selected=move || (current.get() == Some(index)).to_string()
                    // Without this the box would lose the focus, and the list would be gone before
                    // the click.
                    on:mousedown=|press| press.prevent_default()
                >
                    <Flag host=site />
                    <bdi>{name}</bdi>
                    <small>{note}</small>
                </a>
            }
        };
    let is_open = move || !search_suggestions.read().is_empty();
    let kept = kept
        .into_iter()
        .map(|(name, value)| view! { <input type="hidden" name=name value=value /> });
    view! {
        <form class="finder" role="search" action=at("/search")>
            <input
                type="search"
                name="q"
                value=words
                dir="auto"
                role="combobox"
                autocomplete="off"
                aria-label="Search"
                placeholder="Search pages and wikis"
                aria-autocomplete="list"
                aria-controls="leads"
                aria-expanded=move || is_open().to_string()
                aria-activedescendant=move || current.get().map(|index| format!("lead-{index}"))
                node_ref=field
                on:input=suggest
                on:keydown=on_key
                on:blur=move |_| close()
            />
            {kept.collect_view()}
            <button>"Search"</button>
            <div id="leads" role="listbox" aria-label="Suggestions" hidden=move || !is_open()>
                {changing(move || search_suggestions.get().into_iter().enumerate().map(option).collect_view())}
            </div>
        </form>
    }
}
