//! `/wikis`.

use std::sync::Arc;

use app::{
    pages::{
        document::{Head, Section},
        river::{WikiCard, Wikis},
    },
    ui::{flag::site_river, widgets::Tab},
};
use axum::{
    extract::{Path, RawQuery, State},
    response::{Redirect, Response},
};
use protocol::{
    Host,
    text::{printable, shorten},
};
use service::river::{Rivers, parameter};
use store::WikiOrder;

use crate::http::{
    failure::{Failure, PageError},
    page::Page,
};

const ORDERS: [(&str, &str, WikiOrder); 4] = [
    ("best", "Best match", WikiOrder::Best),
    ("active", "Active", WikiOrder::Active),
    ("new", "New", WikiOrder::New),
    ("large", "Large", WikiOrder::Large),
];
/// The default title of a new wiki's first page, which says nothing about the wiki.
const USUAL_TITLE: &str = "Welcome Visitors";
const TITLES_NAMED: usize = 4;

pub async fn list(
    State(rivers): State<Arc<Rivers>>,
    page: Page,
    RawQuery(raw): RawQuery,
) -> Result<Response, PageError> {
    let raw = raw.unwrap_or_default();
    let text = parameter::<String>(&raw, "q")?.map(|typed| shorten(&printable(&typed), 100));
    let orders = &ORDERS[usize::from(text.is_none())..];
    let asked = parameter::<String>(&raw, "sort")?;
    let asked = asked.filter(|asked| asked != "best");
    let chosen =
        orders.iter().copied().find(|(word, ..)| asked.as_ref().is_none_or(|asked| asked == word));
    let (sort, _, order) =
        chosen.ok_or_else(|| Failure::bad_request("sort: it can be active, new or large"))?;
    let list = rivers.wikis(text.as_deref(), order, parameter(&raw, "page")?.unwrap_or(1)).await?;
    let address = |sort: &str, number: u64| {
        let pairs = [
            ("sort", Some(sort.to_owned())),
            ("q", text.clone()),
            ("page", (number > 1).then(|| number.to_string())),
        ];
        let pairs = pairs.into_iter().filter_map(|(name, value)| Some((name, value?)));
        format!(
            "/wikis?{}",
            form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish()
        )
    };
    let wikis = Wikis {
        total: list.total as usize,
        orders: orders
            .iter()
            .map(|&(word, label, _)| Tab {
                label: label.into(),
                href: address(word, 1),
                is_current: word == sort,
            })
            .collect(),
        cards: list.cards.into_iter().map(|(wiki, found)| card(wiki, found, order)).collect(),
        previous: (list.page > 1).then(|| address(sort, list.page - 1)),
        next: list.has_more.then(|| address(sort, list.page + 1)),
        keeps_rosters: page.keeps_rosters,
        text: text.unwrap_or_default(),
        now: page.now.0,
    };
    Ok(page.respond(Head::wide("Wikis", Section::Wikis), || wikis.view()))
}

fn card(wiki: store::WikiCard, found: usize, order: WikiOrder) -> WikiCard {
    let mut titles: Vec<String> = Vec::new();
    for title in wiki.lately {
        if title != USUAL_TITLE && !titles.contains(&title) && titles.len() < TITLES_NAMED {
            titles.push(title);
        }
    }
    WikiCard {
        host: wiki.host.to_string(),
        about: if wiki.description.is_empty() { titles.join(" · ") } else { wiki.description },
        found,
        pages: wiki.pages.try_into().unwrap_or_default(),
        changed_ms: wiki.changed_at.map(|time| time.0),
        began_ms: wiki.began_at.filter(|_| order == WikiOrder::New).map(|time| time.0),
        is_answering: !wiki.state.is_unreachable(),
        weeks: wiki.weeks,
    }
}

/// Redirects to the wiki's river, which serves as its page.
pub async fn one(Path(host): Path<String>) -> Result<Redirect, PageError> {
    Ok(Redirect::permanent(&site_river(Host::parse(&host).map_err(Failure::not_found)?.as_str())))
}
