//! What the operator does to sites, one or many, and to single items.

use std::sync::Arc;

use app::pages::{
    document::{Head, Section},
    sites::moderation::confirm_removal,
};
use axum::{
    extract::{Path, State},
    http::HeaderMap,
    response::Response,
};
use axum_extra::extract::Form;
use protocol::{Host, SiteKind, text::counted};
use serde::Deserialize;
use service::Services;

use super::list_query::ListQuery;
use crate::http::{
    context::SignedIn,
    cookies::redirect_with_notice,
    failure::PageError,
    page::Page,
    way_back::{self, local_path},
};
use crate::views::operator_actions::{self, blocked, unblocked};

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
    SwitchKind,
}

#[derive(Deserialize)]
pub(super) struct Order {
    action: Action,
    #[serde(default)]
    host: Vec<Host>,
    /// The address of a list of sites. If it is given, the action applies to every site in that
    /// list.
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
        Action::Check => operator_actions::check(&services, operator, &hosts).await?,
        Action::Pin => match operator_actions::interval(&order.interval) {
            Some(interval) => {
                let count = moderation.pin(operator, &hosts, Some(interval)).await?;
                format!(
                    "Pinned {} to every {}.",
                    sites(count),
                    humantime::format_duration(interval)
                )
            }
            None => format!("Nothing was pinned. {}", operator_actions::HOW_TO_WRITE_AN_INTERVAL),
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
        Action::SwitchKind => match moderation.switch_kind(operator, &hosts).await?.first() {
            Some(site) => {
                let kind =
                    if site.kind == SiteKind::Wiki { "a wiki" } else { "a fediverse instance" };
                return Ok(redirect_with_notice(
                    format!("/sites/{}", site.host),
                    format!("It is now tried as {kind}."),
                ));
            }
            None => "Its kind was not changed, because it has already been fetched or is blocked."
                .into(),
        },
        Action::Remove => {
            return Ok(ask_first(&page, &hosts, back));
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

/// Asks to confirm a removal. The form names each site, since more may match the list by the time
/// it is sent.
fn ask_first(page: &Page, hosts: &[Host], back: &str) -> Response {
    const NAMED: usize = 10;
    let mut fields = vec![("action", "remove-confirmed".to_owned()), ("back", back.to_owned())];
    fields.extend(hosts.iter().map(|host| ("host", host.to_string())));
    let mut examples: Vec<String> = hosts.iter().take(NAMED).map(Host::to_string).collect();
    if hosts.len() > NAMED {
        examples.push(format!("and {}", counted(hosts.len() - NAMED, "other")));
    }
    let body = || confirm_removal(counted(hosts.len(), "site"), examples, fields, back.to_owned());
    page.respond(Head::new("Remove sites", Section::None), body)
}

pub(super) async fn hide_item(
    SignedIn(operator): SignedIn,
    State(services): State<Arc<Services>>,
    Path(id): Path<i64>,
    headers: HeaderMap,
) -> Result<Response, PageError> {
    services.moderation.set_item_hidden(operator, id, true).await?;
    let notice = "The item is hidden. You can unhide it on its site’s page under Sites.";
    Ok(redirect_with_notice(came_from(&services, &headers), notice))
}

pub(super) async fn unhide_item(
    SignedIn(operator): SignedIn,
    State(services): State<Arc<Services>>,
    Path(id): Path<i64>,
    headers: HeaderMap,
) -> Result<Response, PageError> {
    services.moderation.set_item_hidden(operator, id, false).await?;
    Ok(redirect_with_notice(came_from(&services, &headers), "The item is back in the river."))
}

/// Returns the path of the page that sent the form, or `/` if that is unknown or was the item's own
/// page.
fn came_from(services: &Services, headers: &HeaderMap) -> String {
    let path = way_back::came_from(&services.base.settings.base_path, headers);
    path.filter(|path| !path.starts_with("/items/")).unwrap_or("/".into())
}
