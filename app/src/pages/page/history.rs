//! A page's history, a row for each edit session.

use leptos::prelude::*;
use model::text::counted;

use crate::ui::base_path::at;
use crate::ui::{flag::flagged, time::Dated};

/// How many rows are shown before the rest of a long history is folded.
const SHOWN: usize = 8;

#[derive(Clone, Default)]
pub struct History {
    /// The versions, newest first.
    pub versions: Vec<Version>,
    /// Whether there are earlier versions that are left out.
    pub is_partial: bool,
    /// The number of the replaced page whose history this is, if any. The page replaced last is 1.
    pub earlier: Option<usize>,
}

/// The page after one edit session.
#[derive(Clone)]
pub struct Version {
    pub number: usize,
    /// A date such as "25 Dec 2026".
    pub date: Dated,
    /// "Created", "Edited" or "Forked from HOST".
    pub description: String,
    /// The wiki on which the edit session took place, unless that is the page's own.
    pub site: Option<String>,
    pub edits: usize,
    /// A label such as "Version 3, 25 Dec 2026".
    pub label: Dated,
}

/// Draws the history. `path` is the path of the page view.
pub(super) fn history_view(history: &History, path: &str) -> AnyView {
    let History { versions, is_partial, earlier } = history;
    let of_page = earlier.map(|number| format!("earlier={number}&")).unwrap_or_default();
    let row = |version: &Version| {
        let Version { number, date, description, site, edits, .. } = version.clone();
        let site = site.map(|site| view! { " on "<span class="site">{flagged(&site)}</span> });
        let edits = (edits > 0).then(|| format!(" · {}", counted(edits, "edit")));
        view! {
            <li>
                <a href=at(format!("{path}?{of_page}version={number}")) title=format!("Read version {number}")>{date.view()}</a>
                <span>{description}{site}<span class="muted">{edits}</span></span>
                <a href=at(format!("{path}/diff?{of_page}from={}&to={number}", number - 1)) aria-label=format!("What changed in version {number}")>"Changes"</a>
            </li>
        }
    };
    if versions.is_empty() {
        return view! { <p class="muted">"Nothing is known of this page’s past."</p> }.into_any();
    }
    let (recent, earlier) =
        versions.split_at(if versions.len() > SHOWN + 2 { SHOWN } else { versions.len() });
    let earlier = (!earlier.is_empty()).then(|| {
        view! {
            <details class="fold">
                <summary>{format!("and {} earlier", earlier.len())}</summary>
                <ol class="history">{earlier.iter().map(row).collect_view()}</ol>
                {is_partial.then(|| view! { <p class="muted">"What came before is left out."</p> })}
            </details>
        }
    });
    let chooser = (versions.len() > 2)
        .then(|| chooser(history, path, versions[versions.len() - 1].number, versions[0].number));
    view! { <ol class="history">{recent.iter().map(row).collect_view()}</ol>{earlier}{chooser} }
        .into_any()
}

pub(super) fn chooser(
    History { versions, earlier, .. }: &History,
    path: &str,
    from: usize,
    to: usize,
) -> AnyView {
    let options = |chosen: usize| {
        let listed = versions.iter().map(|version| (version.number, version.label.clone()));
        let option = |(number, Dated { words: label, ms })| view! { <option value=number data-day=ms selected=number == chosen>{label}</option> };
        listed.chain([(0, Dated::plain("An empty page"))]).map(option).collect_view()
    };
    view! {
        <form class="chooser" action=at(format!("{path}/diff"))>
            <label>"From"<select name="from">{options(from)}</select></label>
            <label>"To"<select name="to">{options(to)}</select></label>
            {earlier.map(|number| view! { <input type="hidden" name="earlier" value=number /> })}
            <button>"Compare"</button>
        </form>
    }
    .into_any()
}
