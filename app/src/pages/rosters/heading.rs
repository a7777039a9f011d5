//! What stands above a roster's river and its members: its name, its views and its formats.

use leptos::prelude::*;

use super::index::Following;
use crate::{
    pages::subscribe::subscribe,
    ui::{flag::Flag, numbers::counted},
};

#[derive(Clone, Debug)]
pub struct Heading {
    pub title: String,
    pub description: String,
    pub size: usize,
    pub river: String,
    pub members: String,
    /// What the operator may do with it: a label and an address.
    pub action: Option<(&'static str, String)>,
    pub formats: Vec<(String, String)>,
    pub origin: Option<Origin>,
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
}

impl Heading {
    pub fn view(self, current: Tab) -> AnyView {
        let tab = |tab: Tab, href: String, label: String| {
            view! { <a href=href aria-current=(tab == current).then_some("page")>{label}</a> }
        };
        let origin = self.origin.map(|Origin { host, link, following }| {
            let error = following.error.clone().map(|why| {
                view! { <p class="notice warn">"This is the last list that could be read: "{why}</p> }
            });
            view! {
                <p class="roster-facts">
                    <span><Flag host />" "<a href=link>{following.page.clone()}</a></span>
                    {following.view(self.now)}
                </p>
                {error}
            }
        });
        view! {
            <header class="roster-heading">
                <div class="roster-bar">
                    <h1>{self.title}</h1>
                    {self.action.map(|(label, href)| view! { <a class="button" href=href>{label}</a> })}
                </div>
                {(!self.description.is_empty()).then(|| view! { <p>{self.description}</p> })}
                {origin}
                <div class="roster-views">
                    <nav aria-label="This roster">
                        {tab(Tab::River, self.river, "River".into())}
                        {tab(Tab::Members, self.members, counted(self.size, "member"))}
                    </nav>
                    <div class="menus">{subscribe(self.formats)}</div>
                </div>
            </header>
        }
        .into_any()
    }
}
