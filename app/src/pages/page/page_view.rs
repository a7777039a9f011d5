//! The page view: a wiki page's content, history, copies and backlinks.

use leptos::prelude::*;
use model::text::counted;

use super::history::{History, history_view};
use crate::ui::base_path::at;
use crate::{
    data::details::Family,
    islands::{reader::own_wiki::OpenInMyWiki, river::copies_view},
    ui::{
        flag::{Flag, add_to_roster, flagged, site_river},
        time::{Dated, When},
    },
};

const LICENCE: &str = "https://creativecommons.org/licenses/by-sa/4.0/";

/// Names a page.
#[derive(Clone)]
pub struct Heading {
    pub site: String,
    pub title: String,
    /// The path of the page view.
    pub path: String,
}

pub struct ShownPage {
    pub heading: Heading,
    pub slug: String,
    /// The page's address on its own wiki.
    pub link: String,
    /// The number of its latest item, if its wiki is down.
    pub kept_copy: Option<i64>,
    pub updated_ms: i64,
    /// The page's story, as sanitized HTML.
    pub html: String,
    /// Notices that say why this is not simply the page as its wiki has it.
    pub notices: Vec<String>,
    /// The version's label, set when an earlier version is shown.
    pub version: Option<Dated>,
    /// The address of its JSON, once it has been fetched.
    pub source: Option<String>,
    /// When each earlier page with this slug was replaced, the latest first. Only the operator gets
    /// these.
    pub replaced_ms: Vec<i64>,
    pub history: History,
    pub family: Family,
    pub backlinks: Vec<Heading>,
    pub has_more_backlinks: bool,
    pub keeps_rosters: bool,
}

pub(super) fn dateline(site: &str) -> AnyView {
    view! { <p class="dateline"><a class="site" href=at(site_river(site))>{flagged(site)}</a></p> }
        .into_any()
}

#[component]
pub fn PageView(page_view: ShownPage, now: i64) -> impl IntoView {
    let ShownPage {
        heading: Heading { site, title, path },
        slug,
        link,
        updated_ms,
        html,
        history,
        family,
        ..
    } = page_view;
    let notices =
        page_view.notices.into_iter().map(|words| view! { <p class="notice warn">{words}</p> });
    let version = page_view.version.map(|label| view! { <p class="notice">{label.view()}". "<a href=at(&path)>"Read the page as it is now"</a></p> });
    let story = match html.is_empty() {
        true => view! { <p class="muted">"Nothing is written on this page."</p> }.into_any(),
        false => view! { <div class="text story" inner_html=html></div> }.into_any(),
    };
    let contents = [
        ("#history", history.versions.first().map_or(0, |last| last.number), "version", ""),
        ("#copies", family.size.saturating_sub(1), "other wiki", "on "),
        ("#backlinks", page_view.backlinks.len(), "page", "linked from "),
    ];
    let contents = contents.into_iter().filter(|(_, count, ..)| *count > 0).map(
        |(href, count, noun, lead)| {
            view! { <a href=at(href)>{format!("{lead}{}", counted(count, noun))}</a> }.into_any()
        },
    );
    let changed = (updated_ms > 0)
        .then(|| view! { "Changed "<When ms=updated_ms now=now.max(updated_ms) /> }.into_any());
    let byline = changed.into_iter().chain(contents).enumerate();
    let byline = byline.map(|(index, part)| view! { {(index > 0).then_some(" · ")}{part} });
    let file = format!("{slug}.json");
    let as_roster = page_view.keeps_rosters.then(|| {
        view! { <a rel="nofollow" href=at(format!("/rosters/new?copies={site}/{slug}"))>"Save as a roster"</a> }
    });
    view! {
        <article class="entry alone page">
            {dateline(&site)}
            <h1 class="headline" dir="auto">{title}</h1>
            <p class="byline">{byline.collect_view()}</p>
            <p class="actions">
                <a class="button opens-wiki" href=at(&link)>"Open on its wiki"</a>
                <OpenInMyWiki site=site.clone() slug kept_copy=page_view.kept_copy />
                {page_view.keeps_rosters.then(|| add_to_roster(&site))}
            </p>
            {notices.collect_view()}
            {version}
            {story}
            <p class="licence">
                "From "<a href=at(link)>{site.clone()}</a>", and its authors’ work. Federated wikis publish under "
                <a href=LICENCE rel="license">"CC BY-SA 4.0"</a>" unless they say otherwise."
                {page_view.source.map(|href| view! { " "<a href=at(href) rel="nofollow" download=file>"Download its JSON"</a>"." })}
            </p>
            <h2 id="history">"History"</h2>
            {history_view(&history, &path)}
            {earlier_pages(&page_view.replaced_ms, &path, now)}
            <h2 id="copies">"Copies"</h2>
            {copies_view(&family, now)}
            {(family.size > 1).then(|| view! { <p class="links"><a rel="nofollow" href=at(format!("{path}/conversation"))>"Read as a conversation"</a>{as_roster}</p> })}
            <h2 id="backlinks">"Pages that link here"</h2>
            {backlinks(page_view.backlinks, &site)}
            {page_view.has_more_backlinks.then(|| view! { <p class="muted">"There are more, which are left out."</p> })}
        </article>
    }
    .into_any()
}

fn earlier_pages(replaced_ms: &[i64], path: &str, now: i64) -> Option<AnyView> {
    let row = |(&ms, number): (&i64, usize)| {
        view! { <li><a href=at(format!("{path}?earlier={number}"))>{format!("Earlier page {number}")}</a>", replaced "<When ms now /></li> }
    };
    (!replaced_ms.is_empty()).then(|| {
        view! {
            <h2 id="earlier">"Earlier pages"</h2>
            <p class="muted">"Its wiki has replaced these. Only the operator sees them."</p>
            <ul class="backlinks">{replaced_ms.iter().zip(1..).map(row).collect_view()}</ul>
        }
        .into_any()
    })
}

/// Lists the pages that link here. Those on other wikis come first, since the page's own wiki
/// cannot show them.
fn backlinks(mut pages: Vec<Heading>, own: &str) -> AnyView {
    if pages.is_empty() {
        return view! { <p class="muted">"No page that is known here links to this one."</p> }
            .into_any();
    }
    pages.sort_by_key(|page| page.site == own);
    let row = |Heading { site, title, path }| {
        let elsewhere =
            (site != own).then(|| view! { " "<span class="muted">{site.clone()}</span> });
        view! { <li><span class="site"><Flag host=site /></span><a href=at(path)><bdi>{title}</bdi></a>{elsewhere}</li> }
    };
    view! { <ul class="backlinks">{pages.into_iter().map(row).collect_view()}</ul> }.into_any()
}
