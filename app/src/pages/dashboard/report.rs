//! A page that is one table: the incidents, the farms, what changed, the settings.

use leptos::prelude::*;

use crate::ui::base_path::at;
use crate::ui::{
    table::Table,
    widgets::{Tab, hidden_fields, tabs},
};

#[derive(Default)]
pub struct Report {
    pub title: String,
    pub about: String,
    /// The label and address of each related page.
    pub links: Vec<(&'static str, String)>,
    pub tabs: Vec<Tab>,
    /// What was searched for, and the fields that a search keeps.
    pub search: Option<(String, Vec<(&'static str, String)>)>,
    pub table: Table,
    pub previous: Option<String>,
    pub next: Option<String>,
}

impl Report {
    pub fn new(title: impl Into<String>, table: Table) -> Self {
        Self { title: title.into(), table, ..Self::default() }
    }

    pub fn view(self, now: i64) -> AnyView {
        let links = (!self.links.is_empty()).then(|| {
            let links =
                self.links.into_iter().map(|(words, href)| view! { <a href=at(href)>{words}</a> });
            view! { <nav aria-label="Related">{links.collect_view()}</nav> }
        });
        let search = self.search.map(|(typed, kept)| {
            view! {
                <form class="fields" role="search" aria-label="This list">
                    <label class="grows">"Name" <input type="search" name="q" value=typed /></label>
                    {hidden_fields(kept)}
                    <button type="submit">"Filter"</button>
                </form>
            }
        });
        view! {
            <div class="ops report">
                <header class="ops-head"><h1>{self.title}</h1>{links}</header>
                {(!self.about.is_empty()).then(|| view! { <p class="aside">{self.about}</p> })}
                {(!self.tabs.is_empty()).then(|| tabs("Show", self.tabs))}
                {search}
                {self.table.view(now)}
                {crate::ui::widgets::page_turner(self.previous, self.next)}
            </div>
        }
        .into_any()
    }
}
