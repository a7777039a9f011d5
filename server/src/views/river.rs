//! Builds one page of a river, in the form that the river's island takes.

use app::{
    data::{
        preferences::address,
        river::{Emptiness, RiverOptions, RiverSlice},
    },
    pages::river::RiverWithControls,
};
use protocol::{SiteKind, SiteState, Timestamp, Zone};
use service::{
    Services,
    river::{Items, Read, RiverQuery, Scope},
    rosters::RosterName,
    status::Report,
};

use super::{
    export_links::export_links, filters::filter_form, item::item_view, roster::river_path,
};
use crate::http::{failure::sentence, page::Page};

const PAGE_LENGTH: u64 = 50;

pub async fn river_view(
    services: &Services,
    page: &Page,
    query: &RiverQuery,
    scope: &Scope,
) -> service::Result<RiverWithControls> {
    let first = slice(services, query, scope, None).await?;
    Ok(RiverWithControls {
        search: filter_form(services.rosters.listed(page.viewer).await?, query, "/"),
        export_links: export_links(services, query, scope),
        options: options(page, query, &first),
        first,
    })
}

/// Loads one page of a river's items. If `read` is given, only unread items are loaded.
pub async fn slice(
    services: &Services,
    query: &RiverQuery,
    scope: &Scope,
    read: Option<Read<'_>>,
) -> service::Result<RiverSlice> {
    let Items { items, next, seq } = match read {
        Some(read) => services.rivers.unread_items(scope, read, query.before, PAGE_LENGTH).await?,
        None => services.rivers.items(scope, query.before, PAGE_LENGTH).await?,
    };
    let status = services.status.report().await?;
    Ok(RiverSlice {
        items: items.into_iter().map(|(item, snippet)| item_view(&item, snippet)).collect(),
        next,
        seq,
        emptiness: emptiness(services, query, read.is_some(), &status),
        notice: status.notice,
        is_gone: false,
    })
}

/// Builds the empty page for a river that a reader has open when its roster is deleted or loses the
/// category.
pub async fn gone(
    services: &Services,
    name: &RosterName,
    why: &str,
) -> service::Result<RiverSlice> {
    let is_deleted = match name {
        RosterName::Local(slug) => services.rosters.deleted_one(slug).await?.is_some(),
        RosterName::Wiki(_) => false,
    };
    let (heading, advice, step) = match is_deleted {
        true => ("This roster was deleted", String::new(), "Restore it"),
        false => ("This river has ended", sentence(why), "See the roster"),
    };
    let emptiness =
        Emptiness { heading: heading.into(), advice, step: Some((step.into(), river_path(name))) };
    Ok(RiverSlice { emptiness, is_gone: true, ..RiverSlice::default() })
}

/// Explains why a river is empty, and what to do next.
fn emptiness(
    services: &Services,
    query: &RiverQuery,
    is_unread_only: bool,
    status: &Report,
) -> Emptiness {
    let census = services.status.census();
    let wikis = |state| census.count(Some(SiteKind::Wiki), state);
    let everything = Some(("See the whole river", "/".to_owned()));
    let sites = Some(("See the sites", "/sites".to_owned()));
    let (heading, advice, step) = if is_unread_only {
        (
            "You are up to date",
            "Nothing here is unread. What is new will appear as it is found.",
            Some(("Show all", address("/", &query.bare().query_string()))),
        )
    } else if query.before.is_some() {
        (
            "Nothing older",
            "The river begins after this point.",
            Some(("Go to the newest", address("/", &query.query_string()))),
        )
    } else if query.q.is_some() {
        let advice = "A page must hold every word, whole, though case, accents and endings such as \
                      -s and -ing do not matter. Try fewer words or filters. A page that \
                      matches later will appear here.";
        ("Nothing matches", advice, everything)
    } else if query.concerning.is_some() {
        let advice = "No wiki known here has forked or linked to these pages, or changed one that was forked. The feed will say when one does.";
        ("Nothing yet", advice, everything)
    } else if query.mentions.is_some() || query.forked_from.is_some() {
        let advice =
            "No wiki known here has taken up these pages yet. The feed will say when one does.";
        ("No forks or references yet", advice, everything)
    } else if query.bare() == RiverQuery::default()
        && !(query.not_sites.is_empty() && query.mutes.is_none() && query.hidden.is_empty())
    {
        (
            "Nothing to show",
            "What is muted or hidden is left out, and there is nothing else.",
            Some(("See what you leave out", "/reading".to_owned())),
        )
    } else if !query.query_string().is_empty() {
        let advice = "No page that has been read fits these filters. New ones will appear here as they are found.";
        ("Nothing here yet", advice, everything)
    } else if status.outage {
        let advice = "This server cannot reach any wiki. Check its connection and its DNS: \
                      crawling resumes by itself. With no network, “tributary demo” still works.";
        ("No network", advice, None)
    } else if wikis(None) == 0 && !services.base.crawling.directories.is_empty() {
        let advice = "No directory of the federation has answered yet. If this lasts, check the \
                      server’s network, or add a wiki with “tributary add wiki.example.org”.";
        ("Looking for wikis", advice, Some(("Add a wiki", "/sites".to_owned())))
    } else if wikis(None) == 0 {
        let advice = "There is nothing to crawl, and the directory is switched off. \
                      Add a wiki here, or with “tributary add wiki.example.org”.";
        ("No wikis yet", advice, Some(("Add a wiki", "/sites".to_owned())))
    } else if wikis(Some(SiteState::New)) > 0 {
        (
            "Still crawling",
            "The wikis are being read for the first time. Their pages will appear here as they come.",
            sites,
        )
    } else if wikis(Some(SiteState::Up)) == 0 {
        (
            "No wiki can be read",
            "Every known wiki is down, private or blocked. The list of sites says why.",
            sites,
        )
    } else {
        (
            "No pages yet",
            "The wikis answer, but list no pages. The first one written will appear here.",
            sites,
        )
    };
    let step = step.map(|(words, href)| (words.into(), href));
    Emptiness { heading: heading.into(), advice: advice.into(), step }
}

fn options(page: &Page, query: &RiverQuery, first: &RiverSlice) -> RiverOptions {
    let zone = query.span.zone;
    let times = first.items.iter().map(|item| item.positioned_ms).filter(|_| zone != Zone::UTC);
    RiverOptions {
        query: query.query_string(),
        before: query.before,
        local_times: times.map(|ms| (ms, zone.shift(Timestamp(ms)).0)).collect(),
        is_one_site: query.sites.len() == 1,
        is_search: query.q.is_some(),
        is_operator: page.viewer.is_operator(),
        keeps_rosters: page.keeps_rosters,
        now: page.now.0,
    }
}
