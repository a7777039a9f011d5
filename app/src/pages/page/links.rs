//! A wiki's link report: what is broken, what is orphaned, and what others have improved.

use leptos::prelude::*;
use model::{idn::readable, text::grouped};

use super::my_wiki::{Behind, behind_list};
use crate::ui::{
    base_path::at,
    flag::{flagged, site_river},
};

/// Each list comes with its whole length, since only its start may be given.
pub struct Links {
    pub site: String,
    pub missing: (usize, Vec<Broken>),
    pub dead: (usize, Vec<Broken>),
    pub orphans: (usize, Vec<String>),
    pub improved: Vec<Behind>,
    pub now: i64,
}

pub struct Broken {
    /// The other wiki that the link leads to.
    pub site: Option<String>,
    pub slug: String,
    /// The first few of the pages that have the link, and how many more there are.
    pub from: Vec<String>,
    pub more: usize,
    pub found_on: Vec<String>,
}

impl Links {
    pub fn view(self) -> AnyView {
        let Self { site, missing, dead, orphans, improved, now } = self;
        let own = |slug: String| view! { " "<a href=at(format!("/pages/{site}/{slug}"))>{slug.clone()}</a> };
        let broken = |lead: &'static str, Broken { site, slug, from, more, found_on }| {
            let copy = |host: String| view! { " "<a class="site" href=at(format!("/pages/{host}/{slug}"))>{flagged(&host)}</a> };
            view! {
                <li>
                    <h3>{slug.clone()}{site.map(|host| format!(" on {}", readable(&host)))}</h3>
                    <p>"Linked from"{from.into_iter().map(own).collect_view()}{(more > 0).then(|| format!(" and {more} more"))}</p>
                    {(!found_on.is_empty()).then(|| view! { <p>{lead}{found_on.into_iter().map(copy).collect_view()}</p> })}
                </li>
            }
        };
        let part = |heading: &'static str,
                    hint: &'static str,
                    (all, shown): (usize, usize),
                    list: AnyView| {
            let rest = (all > shown).then(|| view! { <p class="hint"><a href=at(format!("/api/v1/links?site={site}"))>"The whole list, as JSON"</a></p> });
            view! { <details class="drawer" open=(1..=20).contains(&all)><summary><h2>{heading}" "<b>{grouped(all as i64)}</b></h2></summary><p class="hint">{hint}</p>{list}{rest}</details> }
        };
        let links = |heading, hint, lead, (all, shown): (usize, Vec<Broken>)| {
            part(
                heading,
                hint,
                (all, shown.len()),
                view! { <ul>{shown.into_iter().map(|link| broken(lead, link)).collect_view()}</ul> }.into_any(),
            )
        };
        let orphan_counts = (orphans.0, orphans.1.len());
        let orphans = view! { <p>{orphans.1.into_iter().map(own).collect_view()}</p> }.into_any();
        view! {
            <header class="banner">
                <p class="verb with-link">"Link report"<a href=at(format!("/my-wiki?site={site}"))>"What concerns it"</a></p>
                <h1><a class="site" href=at(site_river(&site))>{flagged(&site)}</a></h1>
            </header>
            <div class="link-report">
                {links("Missing pages", "Links to pages that do not exist.", "Such a page is on", missing)}
                {links("References to dead wikis", "Links to pages on wikis that no longer answer.", "Copies survive on", dead)}
                {part("Orphans", "Pages that no other page links to.", orphan_counts, orphans)}
                {part("Improvements not taken", "Pages whose forks have changes that this wiki lacks.", (improved.len(), improved.len()), behind_list(&improved, now))}
            </div>
        }
        .into_any()
    }
}
