//! `/api/v1/search`, `/api/v1/explore`, `/api/v1/links` and `/api/v1/pages`.

use std::sync::Arc;

use axum::{
    extract::{Path, State},
    http::{HeaderMap, Uri},
};
use protocol::{Host, sessions::EditSession, text::printable};
use serde_json::{Value, json};
use service::{
    Services,
    pages::{Explored, Popular, SearchResult},
    river::parameter,
};

use super::wire::{Answer, json, limit, next_page};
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
    let found = services
        .pages
        .search(
            &query,
            limit,
            parameter::<u8>(uri.query().unwrap_or_default(), "exact")? == Some(1),
        )
        .await?;
    let result = |SearchResult { page, snippet, copies, copy_count }| {
        let copies: Value = copies.iter().map(|copy| json!({ "site": copy.host })).collect();
        json!({
            "site": page.host, "slug": page.slug, "title": page.title, "snippet": snippet,
            "at": page.updated_at.rfc3339(), "copies": copies, "copy_count": copy_count,
        })
    };
    let wikis = Value::from_iter(
        found.wikis.iter().map(|(host, count)| json!({ "site": host, "pages": count })),
    );
    let (pages, next): (Value, _) =
        (found.results.into_iter().map(result).collect(), found.next.map(|next| next.to_string()));
    json(
        &json!({ "pages": pages, "total": found.total, "total_is_exact": !found.is_partial, "next": next, "corrected": found.corrected, "wikis": wikis }),
        &request,
    )
}

pub(super) async fn explore(
    State(services): State<Arc<Services>>,
    Anyone(viewer): Anyone,
    Filters(query): Filters,
    request: HeaderMap,
) -> Answer {
    services.rivers.prepare(viewer, &query).await?;
    let Explored { forked, linked, discussed } = services.pages.explore(&query).await?;
    let page = |Popular { name, title, wikis }| json!({ "site": name.host, "slug": name.slug, "title": title, "wikis": wikis });
    let [forked, linked, discussed] =
        [forked, linked, discussed].map(|list| Value::from_iter(list.into_iter().map(page)));
    json(&json!({ "forked": forked, "linked": linked, "discussed": discussed }), &request)
}

fn site(uri: &Uri) -> Result<Host, Failure> {
    parameter(uri.query().unwrap_or_default(), "site")?
        .ok_or_else(|| Failure::bad_request("site: name a wiki"))
}

pub(super) async fn links(
    State(services): State<Arc<Services>>,
    uri: Uri,
    request: HeaderMap,
) -> Answer {
    json(&services.pages.link_report(&site(&uri)?).await?, &request)
}

pub(super) async fn list(
    State(services): State<Arc<Services>>,
    uri: Uri,
    request: HeaderMap,
) -> Answer {
    let last: String = parameter(uri.query().unwrap_or_default(), "before")?.unwrap_or_default();
    let mut pages = services.pages.list(&site(&uri)?, &printable(&last), limit(&uri)? + 1).await?;
    let next = next_page(&mut pages, limit(&uri)?, |page| page.0.slug.to_string());
    let pages = pages.iter().map(|(name, title, at)| json!({ "site": name.host, "slug": name.slug, "title": title, "at": at.rfc3339() }));
    json(&json!({ "pages": Value::from_iter(pages), "next": next }), &request)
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
