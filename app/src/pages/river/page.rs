//! A page that shows a river under a banner.

use leptos::prelude::*;
use model::text::counted;

use super::{
    search::{Search, controls, opens_beside},
    welcome::{Welcome, greeting},
    wiki::{Wiki, wiki_banner},
};
use crate::{
    data::river::{RiverOptions, RiverSlice},
    islands::{
        reader::bar::{CatchUpLink, ReadingBar, SaveButton},
        river::River,
    },
    pages::export_links::ExportLinks,
    ui::link_row::link_row,
};

/// What stands above a river.
pub enum Banner {
    Everything(Box<Welcome>),
    Titled {
        title: String,
        /// The label and address of each related page.
        links: Vec<(String, String)>,
        /// Messages about the parts of the river that could not be used.
        problems: Vec<String>,
    },
    Wiki(Box<Wiki>),
    /// A roster's heading, and messages about the parts that could not be used.
    Roster(Box<crate::pages::rosters::heading::Heading>, Vec<String>),
}

/// A river with its controls.
pub struct RiverWithControls {
    pub search: Search,
    pub export_links: ExportLinks,
    pub options: RiverOptions,
    pub first: RiverSlice,
}

impl RiverWithControls {
    /// Draws the river and its controls. If it has a `title`, the reader can save it. `beside` names
    /// the panel that its page has beside it, if that is not the unread counts of its wikis.
    pub(crate) fn view(self, title: Option<String>, beside: Option<&'static str>) -> AnyView {
        let Self { search, export_links, options, first } = self;
        let (query, now) = (options.query.clone(), options.now);
        let lists_wikis = !options.is_one_site && beside.is_none();
        let bar = view! { <ReadingBar query=query.clone() is_a_river=true lists_wikis /> };
        let actions = view! {
            <CatchUpLink query=query.clone() now />
            {title.map(|title| view! { <SaveButton title query /> })}
            {beside.or(lists_wikis.then_some("Unread, by wiki")).map(opens_beside)}
        };
        let controls = controls(bar.into_any(), actions.into_any(), search, export_links);
        view! { {controls}<River options first /> }.into_any()
    }
}

#[component]
pub fn RiverPage(banner: Banner, mut river: RiverWithControls) -> impl IntoView {
    let beside = matches!(banner, Banner::Wiki(_)).then_some("About this wiki");
    let (title, banner) = match banner {
        Banner::Everything(welcome) => {
            let river = river.view(None, None);
            return view! { <header class="banner"><h1>"Everything"</h1>{greeting()}</header>{river}{welcome.pane()} }.into_any();
        }
        Banner::Titled { title, links, problems } => (
            Some(title.clone()),
            view! { <header class="banner"><h1>{title}</h1>{link_row(links)}{problem_list(problems)}</header> }.into_any(),
        ),
        Banner::Roster(heading, problems) => {
            river.export_links.feeds.clone_from(&heading.export_links.feeds);
            (Some(heading.title.clone()), (heading.view(crate::pages::rosters::heading::Tab::River), problem_list(problems)).into_any())
        }
        Banner::Wiki(wiki) => (Some(wiki.host.clone()), wiki_banner(*wiki, river.options.keeps_rosters, river.options.now)),
    };
    view! { {banner}{river.view(title, beside)} }.into_any()
}

pub(super) fn problem_list(problems: Vec<String>) -> Option<AnyView> {
    let summary = format!("{} could not be used", counted(problems.len(), "part"));
    (!problems.is_empty()).then(|| {
        let problems = problems.into_iter().map(|problem| view! { <li>{problem}</li> });
        view! { <details class="notice warn"><summary>{summary}</summary><ul>{problems.collect_view()}</ul></details> }
            .into_any()
    })
}

/// Stands in for a wiki's roster during its first fetch. The server has the browser ask again.
#[component]
pub fn FetchingRoster(name: String, pages_read: usize) -> impl IntoView {
    view! {
        <div class="empty">
            <h1>"Reading the roster"</h1>
            <p>{name}" is new here. It may include other rosters, on wikis that are slow to answer."</p>
            <progress aria-label="Reading the roster"></progress>
            <p role="status">{counted(pages_read, "page")}" read so far. Its river will appear by itself."</p>
        </div>
    }
}
