//! The document around every page: its head, masthead, rail, pane and foot.

use leptos::prelude::*;
use model::BasePath;

use crate::islands::{
    clock::Clock,
    shell::{
        notices::Notices,
        pane::Pane,
        rail::{Current, Rail},
        search_box::SearchBox,
        shortcuts::Shortcuts,
    },
};
use crate::ui::base_path::at;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Section {
    /// A river, named by its query string.
    River(String),
    CatchUp,
    Explore,
    Wikis,
    Reading,
    Following,
    MyWiki,
    Rosters,
    Sites,
    Farms,
    Dashboard,
    Instances,
    #[default]
    None,
}

/// A page's title, section, feeds and layout.
#[derive(Clone, Debug, Default)]
pub struct Head {
    /// The page's title. It is empty on the front page, which uses the service's name.
    pub title: String,
    pub section: Section,
    /// The title and address of each RSS feed.
    pub feeds: Vec<(String, String)>,
    /// Whether the page has the wide layout for tables and charts, rather than one column of text.
    pub wide: bool,
    /// Whether links to pages and diffs open beside it.
    pub has_pane: bool,
    /// The address of the original, on a page that shows somebody else's work.
    pub canonical: Option<String>,
    pub is_kept_from_search_engines: bool,
    /// The words and filters of the search that is shown.
    pub search: (String, Vec<(String, String)>),
}

impl Head {
    pub fn new(title: impl Into<String>, section: Section) -> Self {
        Self { title: title.into(), section, ..Self::default() }
    }

    pub fn with_pane(title: impl Into<String>, section: Section) -> Self {
        Self { has_pane: true, ..Self::new(title, section) }
    }

    pub fn wide(title: impl Into<String>, section: Section) -> Self {
        Self { wide: true, ..Self::new(title, section) }
    }
}

/// What is the same on every page that one viewer sees.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    pub service: String,
    pub base: BasePath,
    pub stylesheet: &'static str,
    pub icon: &'static str,
    pub script: Option<&'static str>,
    pub now: i64,
    pub is_demo: bool,
    pub is_operator: bool,
    pub shows_dashboard: bool,
    pub shows_instances: bool,
    /// The outcome of the viewer's last action.
    pub notice: Option<String>,
    /// Why the crawl is paused, on the pages that show its schedule.
    pub pause: Option<String>,
}

/// Renders a whole HTML document.
pub fn render(frame: Frame, head: Head, body: impl FnOnce() -> AnyView) -> String {
    as_html(&frame.base.clone(), || document(frame, head, body()))
}

pub(super) fn as_html(base: &BasePath, document: impl FnOnce() -> AnyView) -> String {
    format!("<!DOCTYPE html>{}", fragment(base, document))
}

/// Renders a part of a page, with its addresses under `base`.
pub fn fragment(base: &BasePath, part: impl FnOnce() -> AnyView) -> String {
    let owner = Owner::new_root(None);
    let html = owner.with(|| {
        provide_context(base.clone());
        part().to_html()
    });
    owner.unset();
    html
}

pub(super) fn head_element(frame: &Frame, head: &Head, schemes: &'static str) -> AnyView {
    let title = match head.title.as_str() {
        "" => frame.service.clone(),
        title => format!("{title} · {}", frame.service),
    };
    let feeds = head.feeds.iter().cloned().map(|(title, href)| {
        view! { <link rel="alternate" type="application/rss+xml" title=title href=at(href) /> }
    });
    view! {
        <head>
            <meta charset="utf-8" />
            <meta name="viewport" content="width=device-width, initial-scale=1" />
            <meta name="color-scheme" content=schemes />
            // As a child, the text would be followed by a Leptos marker, which a title would
            // display.
            <title inner_html=html_escape::encode_text(&title).into_owned()></title>
            <link rel="stylesheet" href=at(frame.stylesheet) />
            <link rel="icon" type="image/svg+xml" href=at(frame.icon) />
            <link rel="manifest" href=at("/manifest.webmanifest") />
            {feeds.collect_view()}
            {head.canonical.clone().map(|href| view! { <link rel="canonical" href=at(href) /> })}
            {head.is_kept_from_search_engines.then(|| view! { <meta name="robots" content="noindex, nofollow" /> })}
            {frame.script.map(|src| view! { <script type="module" src=at(src)></script> })}
        </head>
    }
    .into_any()
}

fn document(frame: Frame, head: Head, body: AnyView) -> AnyView {
    let head_element = head_element(&frame, &head, "light dark");
    let (rail, (words, kept)) = (rail(&frame, &head.section), head.search);
    let layout = match (head.has_pane, head.wide) {
        (true, _) => "paned",
        (false, true) => "wide",
        (false, false) => "column",
    };
    let simulation = frame.is_demo.then(|| {
        view! {
            <p class="simulation">
                <strong>"This is a simulation."</strong>
                " Its wikis run on this machine."
            </p>
        }
    });
    view! {
        <html lang="en" data-base=frame.base.as_str().to_owned()>
            {head_element}
            <body class=layout>
                <header class="masthead">
                    <a class="skip" href="#content">"Skip to the content"</a>
                    <button class="opens-rail quiet" popovertarget="rail" aria-label="Your rivers, and more"></button>
                    <a class="nameplate" href=at("/")>{frame.service}</a>
                    <SearchBox words kept />
                </header>
                {rail}
                <main>
                    {simulation}
                    <Notices />
                    <div id="content">
                        {frame.pause.map(|text| view! { <p class="notice warn">{text}</p> })}
                        {frame.notice.map(|text| view! { <p class="notice" role="status">{text}</p> })}
                        {body}
                    </div>
                </main>
                {head.has_pane.then(|| view! { <Pane /> })}
                <footer class="colophon">
                    <a href=at("/river.xml")>"RSS"</a>
                    <a href=at("/river.opml")>"OPML"</a>
                    <a href=at("/api")>"API"</a>
                    <a href=at("/about")>"About"</a>
                    <a href=at("/is-my-wiki-here")>"Is my wiki here?"</a>
                    <Shortcuts />
                    {if frame.is_operator {
                        view! { <form method="post" action=at("/logout")><button class="quiet">"Sign out"</button></form> }.into_any()
                    } else {
                        view! { <a href=at("/login")>"Sign in"</a> }.into_any()
                    }}
                </footer>
                <Clock />
            </body>
        </html>
    }
    .into_any()
}

/// Draws the navigation rail. On a narrow screen it is a drawer, which as a popover opens without
/// JavaScript.
fn rail(frame: &Frame, shown: &Section) -> AnyView {
    let current = match shown {
        Section::River(query) => Current::River(query.clone()),
        Section::Following => Current::Following,
        Section::MyWiki => Current::MyWiki,
        Section::CatchUp => Current::CatchUp,
        _ => Current::None,
    };
    let is_watching =
        frame.is_operator || matches!(shown, Section::Dashboard | Section::Sites | Section::Farms);
    let link = |section: Section, href: &'static str, name: &'static str| {
        view! { <li><a href=at(href) aria-current=(section == *shown).then_some("page")>{name}</a></li> }
    };
    view! {
        <nav id="rail" popover="auto" aria-label="Sections">
            <button class="closes quiet" popovertarget="rail">"Close"</button>
            <Rail current now=frame.now />
            <ul>
                {link(Section::Explore, "/explore", "Explore")}
                {link(Section::Wikis, "/wikis", "Wikis")}
                {link(Section::Rosters, "/rosters", "Rosters")}
                {frame.shows_instances.then(|| link(Section::Instances, "/instances", "Instances"))}
                {link(Section::Reading, "/reading", "Your reading")}
            </ul>
            {frame.shows_dashboard.then(|| view! {
                <ul>
                    {link(Section::Dashboard, "/dashboard", "Crawl health")}
                    {is_watching.then(|| (link(Section::Sites, "/sites", "Crawled sites"), link(Section::Farms, "/farms", "Farms")))}
                </ul>
            })}
        </nav>
    }
    .into_any()
}

/// Says what went wrong and where to go from here.
#[component]
pub fn ErrorPage(heading: String, message: String, needs_sign_in: bool) -> impl IntoView {
    view! {
        <div class="empty">
            <h1>{heading}</h1>
            <p>{message}</p>
            <p class="actions">
                {needs_sign_in.then(|| view! { <a class="button primary" href=at("/login")>"Sign in"</a> })}
                <a class="button" href=at("/")>"Go to the river"</a>
            </p>
        </div>
    }
}
