//! `/embed`: a river to show in a frame. It ignores the session, even on its error pages.

use std::sync::Arc;

use app::{
    data::preferences::address,
    pages::wiki_site::{Embedded, framed, framed_refusal},
};
use axum::{
    extract::{RawQuery, State},
    http::header,
    response::{Html, IntoResponse, Response},
};
use service::{Services, Viewer, river::RiverQuery};

use crate::{
    http::{
        content_policy,
        context::{Anonymous, WebContext},
        failure::{Failure, sentence},
        page::Page,
    },
    views::river::slice,
};

pub(super) async fn show(
    State(context): State<Arc<WebContext>>,
    Anonymous(viewer): Anonymous,
    RawQuery(raw): RawQuery,
) -> Response {
    let frame = Page::new(&context, viewer, None).into_frame();
    let mut response = match river(&context.services, viewer, &raw.unwrap_or_default()).await {
        Ok(river) => Html(framed(frame, river)).into_response(),
        Err(error) => {
            let Failure { status, message } = error.into();
            (status, Html(framed_refusal(frame, sentence(&message)))).into_response()
        }
    };
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_SECURITY_POLICY, content_policy::FRAMED.clone());
    headers.insert(header::CACHE_CONTROL, header::HeaderValue::from_static("no-cache"));
    response
}

async fn river(services: &Services, viewer: Viewer, filters: &str) -> service::Result<Embedded> {
    let query = RiverQuery { before: None, ..RiverQuery::parse(filters)? };
    services.rivers.prepare(viewer, &query).await?;
    let scope = services.rivers.scope(&query).await?;
    let filters = query.query_string();
    let first = slice(services, &query, &scope, None).await?;
    Ok(Embedded { title: scope.title, path: address("/", &filters), query: filters, first })
}
