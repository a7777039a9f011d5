//! The block list.

use std::collections::BTreeSet;

use app::pages::sites::moderation::block_list;
use axum::{Form, extract::State, response::Response};
use protocol::{Host, HostPattern, text::counted};
use serde::Deserialize;

use super::{Viewer, narrow_head, redirect_with_notice, session::SignedIn};
use crate::{
    context::Context,
    failure::Failure,
    page::{self, PageError},
};

/// Each block is matched against every site, while the crawler waits to write.
const MOST_AT_ONCE: usize = 500;

#[derive(Deserialize)]
pub(super) struct Entry {
    pattern: String,
}

pub(super) async fn list(
    _: SignedIn,
    State(context): State<Context>,
    viewer: Viewer,
) -> Result<Response, PageError> {
    let entry = |pattern: &HostPattern| (pattern.to_string(), is_from_settings(&context, pattern));
    let blocks = context.store.blocks().await?.iter().map(entry).collect();
    Ok(page::respond(&context, &viewer, narrow_head("Block list"), || block_list(blocks)).await)
}

pub(super) async fn add(
    _: SignedIn,
    State(context): State<Context>,
    Form(entry): Form<Entry>,
) -> Result<Response, PageError> {
    let notice = block(&context, [entry.pattern].into()).await?;
    context.refresh_census().await;
    Ok(redirect_with_notice("/blocks", notice))
}

pub(super) async fn remove(
    _: SignedIn,
    State(context): State<Context>,
    Form(entry): Form<Entry>,
) -> Result<Response, PageError> {
    let pattern = parse(&entry.pattern)?;
    let mut tx = context.store.write().await?;
    tx.unblock(&pattern, context.now()).await?;
    tx.commit().await?;
    context.refresh_census().await;
    Ok(redirect_with_notice("/blocks", format!("Unblocked {pattern}.")))
}

/// Returns what to tell the operator.
pub(super) async fn block(
    context: &Context,
    patterns: BTreeSet<String>,
) -> Result<String, Failure> {
    if patterns.len() > MOST_AT_ONCE {
        let why = format!("at most {MOST_AT_ONCE} sites are blocked at once: block their domain");
        return Err(Failure::bad_request(why));
    }
    let patterns: Vec<_> =
        patterns.iter().map(|pattern| parse(pattern)).collect::<Result<_, _>>()?;
    let mut tx = context.store.write().await?;
    for pattern in &patterns {
        tx.block(pattern, false, context.now()).await?;
    }
    tx.commit().await?;
    Ok(match &patterns[..] {
        [only] => format!("Blocked {only}."),
        several => format!("Blocked {}.", counted(several.len(), "site")),
    })
}

/// Lifts the blocks of just these hosts. A wider one stays, and is named.
pub(super) async fn unblock_hosts(context: &Context, hosts: &[Host]) -> Result<String, Failure> {
    let mut tx = context.store.write().await?;
    let (mut lifted, mut staying) = (0, Vec::new());
    for pattern in tx.blocks().await? {
        let is_exact =
            pattern.to_string() == pattern.host().as_str() && hosts.contains(pattern.host());
        if is_exact && !is_from_settings(context, &pattern) {
            tx.unblock(&pattern, context.now()).await?;
            lifted += 1;
        } else if hosts.iter().any(|host| pattern.matches(host)) {
            staying.push(pattern.to_string());
        }
    }
    tx.commit().await?;
    let mut notice = format!("Unblocked {}.", counted(lifted, "site"));
    if !staying.is_empty() {
        notice += &format!(" Still on the block list: {}.", staying.join(", "));
    }
    Ok(notice)
}

fn is_from_settings(context: &Context, pattern: &HostPattern) -> bool {
    context.settings.feeds.blocked.contains(pattern)
}

fn parse(pattern: &str) -> Result<HostPattern, Failure> {
    pattern.parse().map_err(|error: protocol::HostError| Failure::bad_request(error.to_string()))
}
