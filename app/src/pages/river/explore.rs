//! Explore: lists of the pages and wikis that are worth a look.

use leptos::prelude::*;

use super::search::{Search, controls};
use crate::{
    pages::export_links::ExportLinks,
    ui::{
        base_path::at,
        flag::Flag,
        widgets::{Tab, tabs},
    },
};

/// A longer list is folded.
const UNFOLDED: usize = 8;

pub struct Explore {
    pub subject: String,
    pub spans: Vec<Tab>,
    pub search: Search,
    pub export_links: ExportLinks,
    pub lists: Vec<Picks>,
}

pub struct Picks {
    pub heading: &'static str,
    pub when_empty: &'static str,
    pub picks: Vec<Pick>,
}

/// A page, a wiki or a roster.
pub struct Pick {
    pub host: String,
    pub title: String,
    pub href: String,
    pub note: String,
    /// A wiki's description of itself.
    pub about: String,
}

impl Pick {
    pub(super) fn view(self, tool: impl IntoView + 'static) -> AnyView {
        let lines = [self.about, self.note].into_iter().filter(|line| !line.is_empty());
        view! {
            <li>
                <Flag host=self.host />
                <div><a href=at(self.href)><bdi>{self.title}</bdi></a>{lines.map(|line| view! { " "<small dir="auto">{line}</small> }).collect_view()}</div>
                {tool}
            </li>
        }
        .into_any()
    }
}

pub(super) fn pick_list(picks: Vec<Pick>) -> AnyView {
    view! { <ul class="picks">{picks.into_iter().map(|pick| pick.view(())).collect_view()}</ul> }
        .into_any()
}

impl Explore {
    pub fn view(self) -> AnyView {
        let list = |Picks { heading, when_empty, mut picks }| {
            let rest = picks.split_off(picks.len().min(UNFOLDED));
            view! {
                <section>
                    <h2>{heading}</h2>
                    {picks.is_empty().then(|| view! { <p class="muted">{when_empty}</p> })}
                    {pick_list(picks)}
                    {(!rest.is_empty()).then(|| view! { <details class="drawer"><summary>{format!("{} more", rest.len())}</summary>{pick_list(rest)}</details> })}
                </section>
            }
        };
        view! {
            <header class="banner"><p class="verb">{self.subject}</p><h1>"Explore"</h1></header>
            {controls(tabs("Span", self.spans), ().into_any(), self.search, self.export_links)}
            <div class="explore">{self.lists.into_iter().map(list).collect_view()}</div>
        }
        .into_any()
    }
}
