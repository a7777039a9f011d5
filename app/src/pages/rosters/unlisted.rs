//! The operator's list of visitors' rosters.

use leptos::prelude::*;
use model::text::counted;

use super::index::{Entry, flags};
use crate::ui::base_path::at;
use crate::ui::time::When;

#[derive(Clone, Debug)]
pub struct Unlisted {
    pub total: usize,
    pub rosters: Vec<UnlistedRoster>,
    pub previous: Option<String>,
    pub next: Option<String>,
    pub now: i64,
}

#[derive(Clone, Debug)]
pub struct UnlistedRoster {
    pub slug: String,
    pub entry: Entry,
    pub saved_ms: i64,
    pub used_ms: i64,
}

impl Unlisted {
    pub fn view(self) -> AnyView {
        let now = self.now;
        let row = |UnlistedRoster { slug, entry, saved_ms, used_ms }| {
            view! {
                <li>
                    <div class="roster-bar">
                        <h2>
                            <input type="checkbox" name="slug" value=slug aria-label=format!("Select {}", entry.title) />" "
                            <a href=entry.members.map(at)>{entry.title.clone()}</a>
                        </h2>
                    </div>
                    {flags(entry.flags, entry.size)}
                    <p class="roster-facts">
                        <span>{counted(entry.size, "site")}</span>
                        <span>"saved "<When ms=saved_ms now /></span>
                        <span>"used "<When ms=used_ms now /></span>
                    </p>
                </li>
            }
        };
        let step = |href: Option<String>, words| {
            href.map(|href| view! { <a class="button" href=at(href)>{words}</a> })
        };
        let list = match self.rosters.is_empty() {
            true => view! { <p class="empty">"When a visitor saves a roster, it waits here."</p> }.into_any(),
            false => view! {
                <form method="post" action=at("/unlisted-rosters")>
                    <p class="actions">
                        <button name="action" value="list">"List the selected"</button>
                        <button name="action" value="remove" class="danger">"Remove the selected"</button>
                        <button name="action" value="remove-page" class="danger">{format!("Remove these {}", self.rosters.len())}</button>
                    </p>
                    {self.rosters.iter().map(|roster| view! { <input type="hidden" name="shown" value=roster.slug.clone() /> }).collect_view()}
                    <ul class="roster-list">{self.rosters.into_iter().map(row).collect_view()}</ul>
                </form>
            }
            .into_any(),
        };
        view! {
            <h1>{counted(self.total, "unlisted roster")}</h1>
            <p class="muted">"Visitors made these. Only people with the address find one, until you list it at "<a href=at("/rosters")>"Rosters"</a>". A removal can be undone there."</p>
            {list}
            <p class="actions steps">{step(self.previous, "Newer")}{step(self.next, "Older")}</p>
        }
        .into_any()
    }
}
