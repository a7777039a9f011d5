//! A page's original, with what each fork added.

use std::{collections::HashSet, sync::Arc};

use app::pages::{
    document::Head,
    page::{Conversation, Turn},
};
use axum::{
    extract::{Path, RawQuery, State},
    http::HeaderMap,
    response::Response,
};
use protocol::size::Size;
use service::{
    Services,
    pages::picture_path,
    river::parameter,
    rosters::{Names, RosterName},
};

use super::page_view::heading;
use crate::{
    http::{curator::curator, failure::PageError, page::Page, page_path::page_name},
    views::item::differences,
};

pub async fn show(
    State(services): State<Arc<Services>>,
    page: Page,
    headers: HeaderMap,
    Path(path): Path<(String, String)>,
    RawQuery(raw): RawQuery,
) -> Result<Response, PageError> {
    let (mut names, mut among, mut roster_title) = (Names::new(), None, None);
    if let Some(name) = parameter::<RosterName>(&raw.unwrap_or_default(), "roster")? {
        let roster = services.rosters.stored(&name).await?;
        names = services.rosters.names(&curator(page.viewer, &headers), &roster.row)?;
        let hosts = Vec::from_iter(roster.members.into_iter().map(|member| member.host));
        let statuses = services.sites.member_statuses(&hosts).await?;
        let new_names = statuses.values().filter_map(|status| status.new_name().cloned());
        (among, roster_title) =
            (Some(HashSet::from_iter(new_names.chain(hosts))), Some(roster.row.title));
    }
    let base = services.base.settings.base_path.as_str();
    let found =
        services.pages.conversation(page.viewer, &page_name(&path)?, among.as_ref(), base).await?;
    let turn = |turn: &service::pages::Turn| {
        let pictures = picture_path(&turn.page, None);
        Turn {
            site: turn.page.host.to_string(),
            name: names.get(&turn.page.host).cloned(),
            path: turn.page.path(),
            description: turn
                .session
                .forked_from
                .as_ref()
                .map_or("Edited".into(), |source| format!("Forked from {source}")),
            size: Size::of(&turn.changes).unwrap_or_default().words(),
            at_ms: turn.session.at.0,
            details: differences(&turn.changes, &turn.diffs, [&pictures; 2]),
        }
    };
    let original = found.original;
    let head = Head {
        title: format!("{}: the conversation", original.title),
        is_kept_from_search_engines: true,
        ..Head::default()
    };
    let conversation = Conversation {
        name: names.get(&original.name.host).cloned(),
        heading: heading(&original.name, original.title),
        html: original.html.into_string(),
        roster_title,
        turns: found.turns.iter().map(turn).collect(),
        is_partial: found.is_partial,
        now: page.now.0,
    };
    Ok(page.respond(head, || conversation.view()))
}
