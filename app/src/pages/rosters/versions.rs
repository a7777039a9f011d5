//! Each save of a roster, and what changed between two.

use leptos::prelude::*;

use crate::ui::base_path::at;
use crate::ui::{flag::Flag, time::When, widgets::post_button};

#[derive(Clone, Debug)]
pub struct Versions {
    pub slug: String,
    pub title: String,
    /// The saved versions, newest first.
    pub versions: Vec<Version>,
    /// The numbers of the two versions that are compared.
    pub compared: (i64, i64),
    /// The changes between those two, grouped under a verb for each kind.
    pub changes: Vec<(&'static str, Vec<Change>)>,
    pub now: i64,
}

#[derive(Clone, Debug)]
pub struct Version {
    pub number: i64,
    pub saved_ms: i64,
    pub by: &'static str,
    pub summary: String,
}

#[derive(Clone, Debug)]
pub struct Change {
    pub flag: Option<String>,
    pub name: String,
    pub note: String,
}

impl Versions {
    pub fn view(self) -> AnyView {
        let Self { slug, title, versions, compared: (from, to), changes, now } = self;
        let path = format!("/rosters/{slug}");
        let newest = versions.first().map_or(0, |version| version.number);
        let select = |name: &'static str, label: &'static str, chosen: i64| {
            let option = |version: &Version| {
                let number = version.number;
                view! { <option value=number.to_string() selected=number == chosen>{format!("version {number}")}</option> }
            };
            view! { <label>{label}" "<select name=name>{versions.iter().map(option).collect_view()}</select></label> }
        };
        let change = |Change { flag, name, note }| {
            view! { <li>{flag.map(|host| view! { <Flag host />" " })}<bdi>{name}</bdi>" "<small>{note}</small></li> }
        };
        let comparison = (versions.len() > 1).then(|| {
            let is_same = changes.is_empty().then(|| view! { <p class="muted">"They have the same title, members and categories."</p> });
            let changes = changes.into_iter().map(|(verb, changes)| view! { <h3 class="verb">{verb}</h3><ul>{changes.into_iter().map(change).collect_view()}</ul> });
            view! {
                <section class="roster-changes" aria-label="Comparison">
                    <form class="actions">{select("from", "From", from)}{select("to", "to", to)}<button>"Compare"</button></form>
                    {is_same}{changes.collect_view()}
                </section>
            }
        });
        let row = |Version { number, saved_ms, by, summary }: Version| {
            let tools = if number == newest {
                view! { <span class="muted">"Current"</span> }.into_any()
            } else {
                let restore = post_button(
                    format!("{path}/versions"),
                    "Restore",
                    vec![("revision", number.to_string())],
                );
                view! { <a href=format!("?from={number}&to={newest}") aria-label=format!("Compare version {number} with the current one")>"Compare"</a>{restore} }.into_any()
            };
            view! {
                <li>
                    <div>
                        <strong>{format!("Version {number}")}</strong>
                        <p class="roster-facts"><span><When ms=saved_ms now=now.max(saved_ms) /></span><span>{by}</span><span>{summary}</span></p>
                    </div>
                    <div class="actions">{tools}</div>
                </li>
            }
        };
        view! {
            <header class="roster-bar">
                <h1>"Versions of "<bdi>{title}</bdi></h1>
                <p class="links"><a href=at(format!("{path}/members"))>"Back to the roster"</a><a href=at(format!("{path}/edit"))>"Edit"</a></p>
            </header>
            <p class="muted">"Each save is a version. Restoring one saves it again as the newest, so that too can be undone."</p>
            {comparison}
            <ul class="roster-choices">{versions.iter().cloned().map(row).collect_view()}</ul>
        }
        .into_any()
    }
}
