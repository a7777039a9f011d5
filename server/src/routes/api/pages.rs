//! `/api/v1/search` and `/api/v1/pages`.

use std::sync::Arc;

use axum::{
    extract::{Path, State},
    http::{HeaderMap, Uri},
};
use protocol::sessions::EditSession;
use serde_json::{Value, json};
use service::{Services, pages::SearchResult, river::parameter};

use super::wire::{Answer, json, limit};
use crate::http::{
    context::Anyone, failure::Failure, filters::Filters, page_path::page_name, prepared::Prepared,
    withheld,
};

pub(super) async fn search(
    State(services): State<Arc<Services>>,
    Anyone(viewer): Anyone,
    Filters(query): Filters,
    uri: Uri,
    request: HeaderMap,
) -> Answer {
    let query = query.for_search();
    let limit = limit(&uri)? as usize;
    if query.q.is_none() {
        return Err(Failure::bad_request("q: give the words to search for"));
    }
    services.rivers.prepare(viewer, &query).await?;
    let found = services.pages.search(&query, limit).await?;
    let result = |SearchResult { page, snippet, copies, copy_count }| {
        let copies: Value = copies.iter().map(|copy| json!({ "site": copy.host })).collect();
        json!({
            "site": page.host, "slug": page.slug, "title": page.title, "snippet": snippet,
            "at": page.updated_at.rfc3339(), "copies": copies, "copy_count": copy_count,
        })
    };
    let (pages, next): (Value, _) =
        (found.results.into_iter().map(result).collect(), found.next.map(|next| next.to_string()));
    json(
        &json!({ "pages": pages, "total": found.total, "total_is_exact": !found.is_partial, "next": next }),
        &request,
    )
}

pub(super) async fn show(
    State(services): State<Arc<Services>>,
    Anyone(viewer): Anyone,
    Path(path): Path<(String, String)>,
    request: HeaderMap,
) -> Answer {
    let page_view = services
        .pages
        .page_view(viewer, &page_name(&path)?, None, None, &services.base.settings.public_url)
        .await?;
    let session = |session: &EditSession| json!({ "at": session.at.rfc3339(), "kind": session.kind, "site": session.site, "forked_from": session.forked_from });
    let copies = page_view.family.members.split_first().into_iter().flat_map(|(own, copies)| {
        copies.iter().map(|copy| {
            json!({ "site": copy.host, "relation": copy.relation_to(own), "forked_from": copy.ancestors().last() })
        })
    });
    let backlinks = page_view
        .backlinks
        .pages
        .iter()
        .map(|(name, title)| json!({ "site": name.host, "slug": name.slug, "title": title }));
    let page = json!({
        "site": page_view.name.host,
        "slug": page_view.name.slug,
        "title": page_view.title,
        "link": page_view.name.link(page_view.site.scheme),
        "html": page_view.html,
        "withheld": page_view.is_withheld,
        "history": Value::from_iter(page_view.history.iter().rev().map(session)),
        "copies": Value::from_iter(copies),
        "backlinks": Value::from_iter(backlinks),
    });
    Ok(withheld::marked(json(&page, &request)?, page_view.is_withheld))
}

pub(super) async fn source(
    State(services): State<Arc<Services>>,
    Anyone(viewer): Anyone,
    Path(path): Path<(String, String)>,
    uri: Uri,
    request: HeaderMap,
) -> Answer {
    let earlier = parameter(uri.query().unwrap_or_default(), "earlier")?;
    let source = services.pages.source(viewer, &page_name(&path)?, earlier).await?;
    let response = Prepared::new(source.json.into()).respond("application/json", &request);
    Ok(withheld::marked(response, source.is_withheld))
}
