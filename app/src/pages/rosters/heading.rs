//! What stands above a roster's river and its members: its name, its views and its formats.

use leptos::prelude::*;
use model::text::counted;

use super::index::Following;
use crate::ui::base_path::at;
use crate::{
    pages::export_links::ExportLinks,
    ui::{flag::Flag, menu::more, widgets},
};

#[derive(Clone, Debug)]
pub struct Heading {
    pub title: String,
    pub description: String,
    pub size: usize,
    pub river: String,
    pub members: String,
    pub report: String,
    /// What the viewer may do with it: a label and an address.
    pub action: Option<(&'static str, String)>,
    pub export_links: ExportLinks,
    pub origin: Option<Origin>,
    pub is_unlisted: bool,
    /// The slugs of the deleted rosters that this one includes.
    pub deleted_parts: Vec<String>,
    /// A tab for the whole river and then one for each category, if the roster has categories.
    pub categories: Vec<widgets::Tab>,
    pub now: i64,
}

/// The wiki page that holds a roster.
#[derive(Clone, Debug)]
pub struct Origin {
    pub host: String,
    pub link: String,
    pub following: Following,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    River,
    Members,
    Report,
}

impl Heading {
    pub fn view(self, current: Tab) -> AnyView {
        let tab = |tab: Tab, href: String, label: String| {
            view! { <a href=at(href) aria-current=(tab == current).then_some("page")>{label}</a> }
        };
        let origin = self.origin.map(|Origin { host, link, following }| {
            let error = following.error.clone().map(|why| {
                view! { <p class="notice warn">"This is the last list that could be read: "{why}</p> }
            });
            view! {
                <p class="roster-facts">
                    <span><Flag host />" "<a href=at(link)>{following.page.clone()}</a></span>
                    {following.view(self.now)}
                </p>
                {error}
            }
        });
        let unlisted = self.is_unlisted.then(|| {
            view! { <p class="roster-facts">"A visitor keeps this roster, and only people with its address find it. It is dropped after a year in which nobody reads it."</p> }
        });
        let deleted = self.deleted_parts.into_iter().map(|slug| {
            view! { <p class="notice warn">"It includes the roster "{slug.clone()}", which was deleted. "<a href=at(format!("/rosters/{slug}"))>"Restore it"</a></p> }
        });
        let categories = (current == Tab::River && !self.categories.is_empty())
            .then(|| categories(self.categories));
        view! {
            <header class="roster-heading">
                <div class="roster-bar">
                    <h1>{self.title}</h1>
                    {self.action.map(|(label, href)| view! { <a class="button" rel="nofollow" href=at(href)>{label}</a> })}
                </div>
                {(!self.description.is_empty()).then(|| view! { <p>{self.description}</p> })}
                {origin}
                {unlisted}
                {deleted.collect_view()}
                <div class="roster-views">
                    <nav aria-label="This roster">
                        {tab(Tab::River, self.river, "River".into())}
                        {tab(Tab::Members, self.members, counted(self.size, "member"))}
                        {tab(Tab::Report, self.report, "Report".into())}
                    </nav>
                    {categories}
                    {(current != Tab::River).then(|| more(self.export_links.view()))}
                </div>
            </header>
        }
        .into_any()
    }
}

/// Draws the categories' tabs. A long list is folded, so that the river stays in sight.
fn categories(tabs: Vec<widgets::Tab>) -> AnyView {
    const MOST_UNFOLDED: usize = 7;
    let count = tabs.len() - 1;
    let current = tabs[1..].iter().find(|tab| tab.is_current).map(|tab| tab.label.clone());
    let tabs = widgets::tabs("Categories", tabs);
    if count <= MOST_UNFOLDED {
        return tabs;
    }
    let summary = current
        .map_or(format!("Narrow to one of {count} categories"), |name| format!("Only {name}"));
    view! { <details class="drawer"><summary>{summary}</summary>{tabs}</details> }.into_any()
}
