//! What an item opens to: the words that changed, and the page's copies on other wikis.

use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Flag, When, time::counted};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Details {
    pub changes: Vec<Change>,
    /// How many more paragraphs changed than were kept.
    pub more_changes: usize,
    /// Every copy of the page, this one included, newest first.
    pub twins: Vec<Twin>,
}

/// What became of one paragraph.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Change {
    /// "Added", "Changed", "Moved" or "Removed".
    pub verb: String,
    pub runs: Vec<(Run, String)>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Run {
    Kept,
    Inserted,
    Deleted,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Twin {
    pub site: String,
    pub link: String,
    pub updated_ms: i64,
    pub forked_from: Option<String>,
    /// "newer", "older", "same age" or "this copy". An undated one is just a "copy".
    pub standing: String,
}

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
