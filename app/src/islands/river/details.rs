//! What an item opens to: the words that changed, and the page's copies on other wikis.

use leptos::prelude::*;

use crate::{
    data::details::{Change, Details, Run},
    ui::{
        flag::Flag,
        time::{When, counted},
    },
};

pub fn changes_view(details: &Details) -> AnyView {
    if details.changes.is_empty() {
        return view! { <p class="muted">"The page’s journal does not say what changed."</p> }
            .into_any();
    }
    let changes = details.changes.iter().cloned().map(|Change { verb, runs }| {
        let runs = runs.into_iter().map(|(run, words)| match run {
            Run::Kept => words.into_any(),
            Run::Inserted => view! { <ins>{words}</ins> }.into_any(),
            Run::Deleted => view! { <del>{words}</del> }.into_any(),
        });
        let class = verb.to_ascii_lowercase();
        view! { <li class=class><span class="verb">{verb}</span><p>{runs.collect_view()}</p></li> }
    });
    let more = (details.more_changes > 0).then(|| {
        let words = format!("And {}.", counted(details.more_changes, "more paragraph"));
        view! { <p class="muted">{words}</p> }
    });
    view! { <ul class="changes">{changes.collect_view()}</ul>{more} }.into_any()
}

pub fn twins_view(details: &Details, now: i64) -> AnyView {
    if details.twins.len() < 2 {
        return view! { <p class="muted">"No other wiki that is known here has this page."</p> }
            .into_any();
    }
    let twins = details.twins.iter().cloned().map(|twin| {
        let source = twin.forked_from.map(|host| format!(", forked from {host}"));
        view! {
            <li>
                <span class="verb">{twin.standing}</span>
                <p>
                    <a class="site" href=twin.link><Flag host=twin.site.clone() />{twin.site}</a>
                    <span class="muted">" · "<When ms=twin.updated_ms now=now.max(twin.updated_ms) />{source}</span>
                </p>
            </li>
        }
    });
    view! { <ul class="twins">{twins.collect_view()}</ul> }.into_any()
}
