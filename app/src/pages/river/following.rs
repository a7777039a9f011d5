//! The wikis that one reader follows: their river, and the ways to change the list.

use leptos::prelude::*;
use model::text::counted;

use super::{page::RiverWithControls, which_wiki::choice_list};
use crate::ui::{base_path::at, widgets::hidden_fields};
use crate::{
    data::preferences::{address, pair, sites_query},
    islands::reader::following::{CopyButton, FollowedSites, FollowingOffers},
};

#[component]
pub fn FollowingPage(
    sites: Vec<String>,
    /// The id of the stored list that they come from, if they do.
    follows: Option<String>,
    /// The site that has just been added, if any.
    added: Option<String>,
    /// What was typed and could not be added, and the name and address of each wiki that may have been meant.
    unclear: Option<(String, Vec<(String, String)>)>,
    /// What is wrong with each name that gives no river.
    problems: Vec<String>,
    river: Option<RiverWithControls>,
) -> impl IntoView {
    let has_problems = !problems.is_empty();
    let (typed, choices) = unclear.unzip();
    let kept = hidden_fields(match &follows {
        Some(id) => vec![("follows", id.clone())],
        None => sites.iter().map(|site| ("site", site.clone())).collect(),
    });
    let markup = (!sites.is_empty()).then(|| {
        view! {
            <details class="drawer">
                <summary>"Copy as a roster"</summary>
                <p class="hint">"Paste this into a Roster item on your own wiki. This page’s address holds the list too."</p>
                <textarea id="markup" aria-label="Roster markup" rows="5" readonly>{sites.join("\n")}</textarea>
                <CopyButton from="markup".into() />
            </details>
        }
    });
    let as_roster = river.as_ref().filter(|river| river.options.keeps_rosters).map(|_| {
        let list = follows.as_ref().map_or_else(|| sites_query(&sites), |id| pair("follows", id));
        view! { <p class="links"><a rel="nofollow" href=at(address("/rosters/new", &list))>"Save as a roster"</a></p> }
    });
    let introduction = sites.is_empty().then(|| view! {
        <p class="hint">
            "You follow no wikis yet. Name one here, "<a href=at("/wikis")>"look through the wikis"</a>", or "
            <a href=at("/reading#bring-in")>"bring in a list"</a>". It needs no account."
        </p>
    });
    let is_open = sites.is_empty() || added.is_some() || has_problems;
    let offers = view! { <FollowingOffers sites=sites.clone() /> };
    let count = counted(sites.len(), "wiki");
    let list = view! {
        <details class="drawer" open=is_open>
            <summary>{count}</summary>
            <FollowedSites sites follows added has_problems />
            <form class="ask" action=at("/following")>
                {kept}
                <input name="add" value=typed required aria-label="A wiki to add" placeholder="wiki.example.org" autocapitalize="none" />
                <button>"Add"</button>
            </form>
            {choices.and_then(choice_list)}
            {markup}
            {as_roster}
        </details>
    };
    view! {
        <header class="banner">
            <h1>"Following"</h1>
            {introduction}
            {problems.into_iter().map(|why| view! { <p class="notice warn">{why}</p> }).collect_view()}
            {list}
            {offers}
        </header>
        {river.map(|river| river.view(None, None))}
    }
    .into_any()
}
