//! A page that is a river, under whatever names it.

use leptos::prelude::*;

use super::{
    search::{Search, search_form},
    wiki::{Wiki, wiki_banner},
};
use crate::{
    data::river::{Outlook, Stretch},
    islands::{river::River, shortcuts::Shortcuts},
    ui::{link_row::link_row, time::counted},
};

/// What stands above a river.
pub enum Banner {
    /// The front page, which the masthead already names.
    Everything,
    Titled {
        title: String,
        /// The words and address of each feed or related page.
        links: Vec<(String, String)>,
        /// What could not be read.
        problems: Vec<String>,
    },
    Wiki(Wiki),
    /// With what could not be read.
    Roster(crate::pages::rosters::heading::Heading, Vec<String>),
}

#[component]
pub fn RiverPage(
    banner: Banner,
    search: Search,
    outlook: Outlook,
    first: Stretch,
) -> impl IntoView {
    let banner = match banner {
        Banner::Everything => view! { <h1 class="visually-hidden">"The river"</h1> }.into_any(),
        Banner::Titled { title, links, problems } => view! {
            <header class="banner"><h1>{title}</h1>{link_row(links)}{problem_list(problems)}</header>
        }
        .into_any(),
        Banner::Roster(heading, problems) => {
            (heading.view(crate::pages::rosters::heading::Tab::River), problem_list(problems)).into_any()
        }
        Banner::Wiki(wiki) => wiki_banner(wiki, outlook.is_operator, outlook.now),
    };
    view! { {banner}{search_form(search)}<River outlook first /><Shortcuts /> }.into_any()
}

pub(super) fn problem_list(problems: Vec<String>) -> Option<AnyView> {
    let summary = format!("{} could not be used", counted(problems.len(), "part"));
    (!problems.is_empty()).then(|| {
        let problems = problems.into_iter().map(|problem| view! { <li>{problem}</li> });
        view! { <details class="notice warn"><summary>{summary}</summary><ul>{problems.collect_view()}</ul></details> }
            .into_any()
    })
}

/// Stands in for a wiki's roster during its first read. The server has the browser ask again.
#[component]
pub fn ReadingRoster(name: String, pages_read: usize) -> impl IntoView {
    view! {
        <div class="empty">
            <h1>"Reading the roster"</h1>
            <p>{name}" is new here. It may include other rosters, on wikis that are slow to answer."</p>
            <progress aria-label="Reading the roster"></progress>
            <p role="status">{counted(pages_read, "page")}" read so far. Its river will appear by itself."</p>
        </div>
    }
}
