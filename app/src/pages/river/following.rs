//! The wikis that one reader follows: their river, and the ways to take the list elsewhere.

use leptos::prelude::*;

use crate::{
    data::river::{Outlook, Stretch},
    islands::{
        following::{CopyButton, FollowedSites, MutedSites},
        own_wiki::OwnWiki,
        river::River,
        shortcuts::Shortcuts,
    },
    ui::link_row::link_row,
};

#[component]
pub fn FollowingPage(
    sites: Vec<String>,
    /// Why each of the other names in the address was left out.
    problems: Vec<String>,
    links: Vec<(String, String)>,
    river: Option<(Outlook, Stretch)>,
) -> impl IntoView {
    let asked_for_none = sites.is_empty() && problems.is_empty();
    let kept =
        sites.iter().cloned().map(|site| view! { <input type="hidden" name="site" value=site /> });
    let kept = kept.collect_view();
    let markup = (!sites.is_empty()).then(|| {
        view! {
            <details class="drawer">
                <summary>"Copy as a roster"</summary>
                <p class="hint">"Paste this into a Roster item on your own wiki."</p>
                <textarea id="markup" aria-label="Roster markup" rows="5" readonly>{sites.join("\n")}</textarea>
                <CopyButton from="markup".into() />
            </details>
        }
    });
    let introduction = if sites.is_empty() {
        "You follow no wikis yet. Choose “Follow” beside any name in the river, or name one here. \
         The list is kept in your browser and in this page’s address, with no account."
    } else {
        "This page’s address holds the list: bookmark it, or send it to somebody."
    };
    view! {
        <header class="banner">
            <h1>"Following"</h1>
            <p class="hint">{introduction}</p>
            {problems.into_iter().map(|why| view! { <p class="notice warn">{why}</p> }).collect_view()}
            <FollowedSites sites asked_for_none />
            <form class="ask" action="/following">
                {kept}
                <input name="site" required aria-label="A wiki to add" placeholder="wiki.example.org" autocapitalize="none" />
                <button>"Add"</button>
            </form>
            {link_row(links)}
            {markup}
            <details class="drawer scripted" open=river.is_none()>
                <summary>"Your own wiki"</summary>
                <p class="hint">"Name it, and every item opens there, ready to fork."</p>
                <OwnWiki />
            </details>
            <details class="drawer scripted" open=river.is_none()>
                <summary>"Muted wikis"</summary>
                <div id="muted"><MutedSites /></div>
            </details>
        </header>
        {river.map(|(outlook, first)| view! { <River outlook first /><Shortcuts /> })}
    }
    .into_any()
}
