//! What the operator does to sites, one or many, and to single items.

use std::{sync::Arc, time::Duration};

use app::pages::{
    document::{Head, Section},
    sites::moderation::confirm_removal,
};
use axum::{
    extract::{Path, State},
    http::{HeaderMap, Uri, header::REFERER},
    response::Response,
};
use axum_extra::extract::Form;
use policy::settings::DAY;
use protocol::{Host, text::counted};
use serde::Deserialize;
use service::{Services, sites::Moderation};

use super::{
    blocks::{blocked, unblocked},
    list_query::ListQuery,
};
use crate::http::{
    cookies::redirect_with_notice, failure::PageError, page::Page, reception::SignedIn,
};

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Action {
    Check,
    Pin,
    Unpin,
    Block,
    BlockDomain,
    Unblock,
    Remove,
    RemoveConfirmed,
}

#[derive(Deserialize)]
pub(super) struct Order {
    action: Action,
    #[serde(default)]
    host: Vec<Host>,
    /// The address of a list, all of whose sites are meant.
    all: Option<String>,
    #[serde(default)]
    interval: String,
    #[serde(default)]
    back: String,
}

pub(super) async fn submit(
    SignedIn(operator): SignedIn,
    State(services): State<Arc<Services>>,
    page: Page,
    Form(order): Form<Order>,
) -> Result<Response, PageError> {
    let Services { moderation, blocks, .. } = &*services;
    let mut back = local_path(&order.back).unwrap_or("/sites");
    let hosts = match &order.all {
        Some(list) => moderation.hosts(operator, &ListQuery::parse(list).selection()?).await?,
        None => order.host,
    };
    if hosts.is_empty() {
        return Ok(redirect_with_notice(back, "Select some sites first."));
    }
    let sites = |count| counted(count, "site");
    let notice = match order.action {
        Action::Check => match moderation.check(operator, &hosts).await? {
            (due, 0) => format!("{} will be checked now.", sites(due)),
            (due, waiting) => format!(
                "{} will be checked now. Left out, as blocked or having asked us to wait: {waiting}.",
                sites(due)
            ),
        },
        Action::Pin => match parse_interval(&order.interval) {
            Some(interval) => {
                let count = moderation.pin(operator, &hosts, Some(interval)).await?;
                format!(
                    "Pinned {} to every {}.",
                    sites(count),
                    humantime::format_duration(interval)
                )
            }
            None => "Nothing was pinned. Write an interval from 1s to 365d, such as 30s, 5m or 2h."
                .into(),
        },
        Action::Unpin => {
            format!("Unpinned {}.", sites(moderation.pin(operator, &hosts, None).await?))
        }
        Action::Block => {
            blocked(&blocks.block(operator, hosts.iter().map(Host::to_string).collect()).await?)
        }
        Action::BlockDomain => {
            let domains = hosts.iter().map(|host| format!("*.{}", host.domain())).collect();
            blocked(&blocks.block(operator, domains).await?)
        }
        Action::Unblock => unblocked(blocks.unblock_hosts(operator, &hosts).await?),
        Action::Remove => {
            return Ok(ask_first(&page, &hosts, order.all.clone(), back));
        }
        Action::RemoveConfirmed => {
            // A removed site's own page is gone.
            back = if back.starts_with("/sites/") { "/sites" } else { back };
            back = if back.starts_with("/instances/") { "/instances" } else { back };
            format!("Removed {}.", sites(moderation.remove(operator, &hosts).await?))
        }
    };
    Ok(redirect_with_notice(back, notice))
}

fn parse_interval(text: &str) -> Option<Duration> {
    let allowed = Duration::from_secs(1)..=365 * DAY;
    humantime::parse_duration(text.trim().trim_start_matches("every "))
        .ok()
        .filter(|interval| allowed.contains(interval))
}

fn ask_first(page: &Page, hosts: &[Host], all: Option<String>, back: &str) -> Response {
    const NAMED: usize = 10;
    let mut fields = vec![("action", "remove-confirmed".to_owned()), ("back", back.to_owned())];
    match all {
        Some(list) => fields.push(("all", list)),
        None => fields.extend(hosts.iter().map(|host| ("host", host.to_string()))),
    }
    let mut examples: Vec<String> = hosts.iter().take(NAMED).map(Host::to_string).collect();
    if hosts.len() > NAMED {
        examples.push(format!("and {}", counted(hosts.len() - NAMED, "other")));
    }
    let body = || confirm_removal(counted(hosts.len(), "site"), examples, fields, back.to_owned());
    page.respond(Head::new("Remove sites", Section::None), body)
}

pub(super) async fn hide_item(
    SignedIn(operator): SignedIn,
    State(moderation): State<Arc<Moderation>>,
    Path(id): Path<i64>,
    headers: HeaderMap,
) -> Result<Response, PageError> {
    moderation.set_item_hidden(operator, id, true).await?;
    let notice = "The item is hidden. You can unhide it on its site’s page under Sites.";
    Ok(redirect_with_notice(came_from(&headers), notice))
}

pub(super) async fn unhide_item(
    SignedIn(operator): SignedIn,
    State(moderation): State<Arc<Moderation>>,
    Path(id): Path<i64>,
    headers: HeaderMap,
) -> Result<Response, PageError> {
    moderation.set_item_hidden(operator, id, false).await?;
    Ok(redirect_with_notice(came_from(&headers), "The item is back in the river."))
}

/// The page that sent the form, unless that was the item's own.
fn came_from(headers: &HeaderMap) -> String {
    let referer = headers.get(REFERER).and_then(|value| value.to_str().ok()?.parse::<Uri>().ok());
    let path = referer.as_ref().and_then(|uri| local_path(uri.path_and_query()?.as_str()));
    path.filter(|path| !path.starts_with("/items/")).unwrap_or("/").to_owned()
}

/// Refuses what a browser would take for another site's address.
fn local_path(path: &str) -> Option<&str> {
    let is_plain = path.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\');
    (is_plain && path.starts_with('/') && !path.starts_with("//")).then_some(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_form_leads_back_only_to_our_own_pages() {
        assert_eq!(local_path("/sites?q=a%20b"), Some("/sites?q=a%20b"));
        for other in ["", "//a.example", "/\\a.example", "/\t/a.example", "https://a.example/"] {
            assert_eq!(local_path(other), None, "{other:?}");
        }
    }
}
