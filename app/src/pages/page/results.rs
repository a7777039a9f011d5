//! A search's results, the best first.

use leptos::prelude::*;

use super::page_view::Heading;
use crate::ui::base_path::at;
use crate::{
    islands::reader::bar::SaveButton,
    pages::export_links::ExportLinks,
    pages::river::{Search, controls, opens_beside},
    ui::{
        flag::{Flag, flagged, site_river},
        link_row::link_row,
        time::When,
    },
};

pub struct Results {
    /// A count such as "18 pages", or `None` before a search.
    pub tally: Option<String>,
    /// If the query was corrected, what was typed and the address that searches for exactly that.
    pub typed: Option<(String, String)>,
    /// The wikis with the most results, each with its count and the address of only those.
    pub wikis: Vec<(String, usize, String)>,
    pub wiki_count: usize,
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
        typed,
        wikis,
        wiki_count,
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
            "Write "<code>"\"cold frame\""</code>" for a phrase, and "<code>"garden*"</code>" for the start of a word. "
            <code>"-roses"</code>" leaves a word out, and "<code>"peas OR beans"</code>" takes either."
        </p>
    };
    let Some(tally) = tally else {
        return view! { <div class="empty"><h1>"Search every wiki"</h1>{advice}</div> }.into_any();
    };
    let words = search.words.clone();
    let correction = typed.map(|(typed, href)| {
        view! { <p class="hint correction">"Nothing matches "<bdi>{format!("“{typed}”")}</bdi>", so it was changed. "<a rel="nofollow" href=at(href)>"Search for it as typed"</a></p> }
    });
    let wiki = |(host, count, href): (String, usize, String)| {
        view! { <li><a href=at(href)><Flag host=host.clone() /><span>{model::idn::readable(&host)}</span>" "<b>{count}</b></a></li> }
    };
    let by_wiki = (wiki_count > 1).then(|| {
        view! {
            <section class="beside" id="beside" popover="auto" aria-labelledby="by-wiki">
                <button class="closes quiet" popovertarget="beside">"Close"</button>
                <h2 id="by-wiki">{format!("On {wiki_count} wikis")}</h2>
                <ul class="index">{wikis.into_iter().map(wiki).collect_view()}</ul>
            </section>
        }
    });
    let actions = view! { <SaveButton title query />{by_wiki.is_some().then(|| opens_beside("Narrow to a wiki"))} };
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
            {correction}
        </header>
        {controls(link_row(links).into_any(), actions.into_any(), search, export_links)}
        {by_wiki}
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
    let copy = |Heading { site, path, .. }| view! { " "<a class="site" href=at(path)>{flagged(&site)}</a> };
    let copies = (!copies.is_empty()).then(|| {
        let more = (more_copies > 0).then(|| view! { " "<a href=at(format!("{path}#copies"))>{format!("and {more_copies} more")}</a> });
        view! { <p class="forks">"Also on"{copies.into_iter().map(copy).collect_view()}{more}</p> }
    });
    view! {
        <article class="entry" tabindex="-1">
            <h2 class="headline" dir="auto"><a class="opens-page" href=at(path)>{title}</a></h2>
            <p class="byline">
                <a class="site" href=at(site_river(&site))>{flagged(&site)}</a>
                " · "
                <When ms=updated_ms now=now.max(updated_ms) />
            </p>
            <div class="text" dir="auto" inner_html=snippet></div>
            {copies}
        </article>
    }
    .into_any()
}
