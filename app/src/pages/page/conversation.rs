//! A page's original, with what each fork added, by whom and when.

use leptos::prelude::*;

use super::page_view::{Heading, dateline};
use crate::{
    data::details::Details,
    islands::river::changes_view,
    ui::{base_path::at, flag::Flag, time::When},
};

pub struct Conversation {
    pub heading: Heading,
    /// Who keeps the original's wiki, if the viewer may know.
    pub name: Option<String>,
    /// The original's story, as sanitized HTML.
    pub html: String,
    /// The roster whose members' forks are shown, if not all forks are.
    pub roster_title: Option<String>,
    pub turns: Vec<Turn>,
    pub is_partial: bool,
    pub now: i64,
}

pub struct Turn {
    pub site: String,
    pub name: Option<String>,
    pub path: String,
    pub description: String,
    pub size: String,
    pub at_ms: i64,
    pub details: Details,
}

impl Conversation {
    pub fn view(self) -> AnyView {
        let Self {
            heading: Heading { site, title, path },
            name,
            html,
            roster_title,
            turns,
            is_partial,
            now,
        } = self;
        let turn = |Turn { site, name, path, description, size, at_ms, details }| {
            let size = (!String::is_empty(&size)).then(|| format!(" · {size}"));
            view! {
                <li>
                    <h3><a class="site" href=at(path)><Flag host=site.clone() />{name.map(|name| view! { <bdi>{name}</bdi>" · " })}{site}</a></h3>
                    <p class="byline">{description}" · "<When ms=at_ms now=now.max(at_ms) />{size}</p>
                    {(!details.changes.is_empty()).then(|| changes_view(&details))}
                </li>
            }
        };
        let by = name.map(|name| format!(" by {name}")).unwrap_or_default();
        view! {
            <article class="entry alone page">
                {dateline(&site)}
                <h1 class="headline" dir="auto"><a href=at(path)>{title}</a></h1>
                <p class="byline">{format!("The original{by}{}", if turns.is_empty() { "" } else { ", as it was when first forked" })}</p>
                <div class="text story" inner_html=html></div>
                <h2>{roster_title.map_or("The conversation".into(), |title| format!("The conversation in {title}"))}</h2>
                {turns.is_empty().then(|| view! { <p class="muted">"Nobody has forked it yet."</p> })}
                <ol class="turns">{turns.into_iter().map(turn).collect_view()}</ol>
                {is_partial.then(|| view! { <p class="muted">"It is too long to show whole. Each copy’s own page has its history."</p> })}
            </article>
        }
        .into_any()
    }
}
