//! A search's results, the best first.

use leptos::prelude::*;

use super::page_view::Heading;
use crate::ui::base_path::at;
use crate::{
    islands::reader::bar::SaveButton,
    pages::export_links::ExportLinks,
    pages::river::{Search, controls},
    ui::{
        flag::{Flag, site_river},
        link_row::link_row,
        time::When,
    },
};

pub struct Results {
    /// A count such as "18 pages", or `None` before a search.
    pub tally: Option<String>,
    pub found: Vec<Found>,
    /// The title and query string of the river of what matches.
    pub river: (String, String),
    /// The label and address of each way to follow the search.
    pub links: Vec<(String, String)>,
    pub export_links: ExportLinks,
    /// The address of the same search without its filters, if it has any.
    pub everywhere: Option<String>,
    pub previous: Option<String>,
    pub next: Option<String>,
}

pub struct Found {
    pub heading: Heading,
    pub updated_ms: i64,
    /// An extract of the page, as sanitized HTML.
    pub snippet: String,
    pub copies: Vec<Heading>,
    pub more_copies: usize,
}

#[component]
pub fn ResultsPage(search: Search, results: Results, now: i64) -> impl IntoView {
    let Results {
        tally,
        found,
        river: (title, query),
        links,
        export_links,
        everywhere,
        previous,
        next,
    } = results;
    let advice = view! {
        <p>
            "A page must hold every word, though case, accents and endings such as -s and -ing do not matter. "
            "Write "<code>"\"cold frame\""</code>" for a phrase, and "<code>"garden*"</code>" for the start of a word."
        </p>
    };
    let Some(tally) = tally else {
        return view! { <div class="empty"><h1>"Search every wiki"</h1>{advice}</div> }.into_any();
    };
    let words = search.words.clone();
    let nothing = found.is_empty().then(|| {
        let wider = everywhere
            .map(|href| view! { <a class="button" href=at(href)>"Search every wiki"</a> });
        view! { <div class="empty"><h2>"Nothing matches"</h2>{advice}{wider}</div> }
    });
    let step = |href: Option<String>, rel, words| {
        href.map(|href| view! { <a class="button" rel=rel href=at(href)>{words}</a> })
    };
    view! {
        <header class="banner">
            <h1>{tally}" for "<bdi class="sought">{words}</bdi></h1>
        </header>
        {controls(link_row(links).into_any(), view! { <SaveButton title query /> }.into_any(), search, export_links)}
        <div class="results">{found.into_iter().map(|found| result(found, now)).collect_view()}</div>
        {nothing}
        <p class="actions steps">{step(previous, "prev", "Better matches")}{step(next, "next", "More results")}</p>
    }
    .into_any()
}

fn result(
    Found { heading: Heading { site, title, path }, updated_ms, snippet, copies, more_copies }: Found,
    now: i64,
) -> AnyView {
    let copy = |Heading { site, path, .. }| view! { " "<a class="site" href=at(path)><Flag host=site.clone() />{site}</a> };
    let copies = (!copies.is_empty()).then(|| {
        let more = (more_copies > 0).then(|| view! { " "<a href=at(format!("{path}#copies"))>{format!("and {more_copies} more")}</a> });
        view! { <p class="forks">"Also on"{copies.into_iter().map(copy).collect_view()}{more}</p> }
    });
    view! {
        <article class="entry" tabindex="-1">
            <h2 class="headline" dir="auto"><a class="opens-page" href=at(path)>{title}</a></h2>
            <p class="byline">
                <a class="site" href=at(site_river(&site))><Flag host=site.clone() />{site.clone()}</a>
                " · "
                <When ms=updated_ms now=now.max(updated_ms) />
            </p>
            <div class="text" dir="auto" inner_html=snippet></div>
            {copies}
        </article>
    }
    .into_any()
}
