//! What concerns the reader's own wiki, and which of their copies have fallen behind.

use leptos::prelude::*;

use super::page_view::Heading;
use crate::ui::base_path::at;
use crate::{
    data::details::PageCopy,
    islands::reader::own_wiki::NameYourWiki,
    pages::river::RiverWithControls,
    ui::{
        flag::{flagged, site_river},
        time::When,
    },
};

/// A longer list of copies that are behind is folded.
const SHOWN: usize = 20;

pub struct MyWiki {
    pub site: String,
    pub behind: Vec<Behind>,
    pub river: RiverWithControls,
}

pub struct Behind {
    pub heading: Heading,
    /// The copies that are ahead of it.
    pub ahead: Vec<PageCopy>,
}

#[component]
pub fn MyWikiPage(
    /// What was typed, and why it gives no wiki.
    refusal: Option<(String, String)>,
    mine: Option<MyWiki>,
    now: i64,
) -> impl IntoView {
    let Some(MyWiki { site, behind, river }) = mine else {
        let (shown, why) = refusal.unzip();
        return view! {
            <header class="banner">
                <h1>"My wiki"</h1>
                <p>
                    "Name your wiki once, and see who forks your pages, links to them or adds you to a roster, "
                    "and which of the pages that you forked have moved on."
                </p>
                {why.map(|why| view! { <p class="notice bad" role="alert">{why}</p> })}
                <NameYourWiki shown is_found=false />
            </header>
        }
        .into_any();
    };
    let none = behind.is_empty().then(
        || view! { <p class="muted">"None of your forks lacks an edit that is known here."</p> },
    );
    view! {
        <header class="banner">
            <p class="verb with-link">"What concerns"<a href=at(format!("/links?site={site}"))>"Link report"</a></p>
            <h1><a class="site" href=at(site_river(&site))>{flagged(&site)}</a></h1>
            <details class="drawer">
                <summary>"Change my wiki"</summary>
                <NameYourWiki shown=Some(site) is_found=true />
            </details>
        </header>
        <section class="beside" id="beside" popover="auto" aria-labelledby="behind">
            <button class="closes quiet" popovertarget="beside">"Close"</button>
            <h2 id="behind">"Your copies that are behind"</h2>
            {behind_list(&behind, now)}{none}
        </section>
        {river.view(None, Some("Your copies that are behind"))}
    }
    .into_any()
}

pub(super) fn behind_list(behind: &[Behind], now: i64) -> AnyView {
    let rows = |pages: &[Behind]| view! { <ul class="behind">{pages.iter().map(|page| row(page, now)).collect_view()}</ul> };
    let (recent, earlier) = behind.split_at(behind.len().min(SHOWN));
    let earlier = (!earlier.is_empty()).then(|| {
        view! { <details class="fold"><summary>{format!("and {} more", earlier.len())}</summary>{rows(earlier)}</details> }
    });
    (rows(recent), earlier).into_any()
}

fn row(Behind { heading, ahead }: &Behind, now: i64) -> AnyView {
    let copy = |copy: &PageCopy| {
        let PageCopy { site, link, updated_ms, standing, comparison, .. } = copy.clone();
        view! {
            <p>
                <a class="site" href=at(link)>{flagged(&site)}</a>
                " "
                <span class=format!("standing {standing}")>{standing.clone()}</span>
                " "
                <span class="muted">
                    <When ms=updated_ms now=now.max(updated_ms) />
                    " · "
                    <a href=comparison.map(at) aria-label=format!("Compare with {site}")>"Compare"</a>
                </span>
            </p>
        }
    };
    view! {
        <li>
            <h3 class="headline" dir="auto"><a href=at(&heading.path)>{heading.title.clone()}</a></h3>
            {ahead.iter().map(copy).collect_view()}
        </li>
    }
    .into_any()
}
