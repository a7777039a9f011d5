//! The middleware through which all expensive work passes.

use std::sync::Arc;

use axum::{
    body::{Body, Bytes, HttpBody},
    extract::{DefaultBodyLimit, FromRequest, Request, State},
    http::{StatusCode, header},
    middleware::Next,
    response::Response,
};
use futures::{StreamExt, stream};
use policy::rules::cost::SMALL_BODY;
use service::{Line, Visitor};

use super::{
    context::{Anyone, WebContext},
    failure::Failure,
};

/// The largest request body that any route accepts from a visitor.
pub const LARGEST_BODY_MB: usize = 8;

/// Marks a request that does not wait, whoever made it.
#[derive(Clone)]
pub(super) struct SkipsLine;

/// Runs a visitor's request when its turn in the line comes. The operator does not wait.
pub(super) async fn admit(
    State(context): State<Arc<WebContext>>,
    Anyone(viewer): Anyone,
    request: Request,
    next: Next,
) -> Result<Response, Failure> {
    if viewer.is_operator() || request.extensions().get::<SkipsLine>().is_some() {
        return Ok(next.run(request).await);
    }
    let base = &context.services.base;
    base.limits.allow_request(viewer.visitor)?;
    let is_large = request.body().size_hint().upper().is_none_or(|bytes| bytes > SMALL_BODY);
    let _upload = is_large.then(|| base.limits.begin_upload(viewer)).transpose()?;
    let request = with_whole_body(request).await?;
    let permit = base.line.enter(viewer.visitor).await?;
    // The work runs in its own task, so it keeps its permit if the client hangs up, because its
    // queries would run on.
    let work = tokio::spawn(permit.hold_for(next.run(request)));
    let response = work.await.map_err(std::io::Error::other)?;
    let is_live = response
        .headers()
        .get(header::CONTENT_TYPE)
        .is_some_and(|kind| kind == "text/event-stream");
    if is_live || response.body().size_hint().exact().is_some() {
        return Ok(response);
    }
    Ok(response.map(|body| piece_by_piece(body, base.line.clone(), viewer.visitor)))
}

/// Reads the whole body first, so that a client that sends slowly holds no permit meanwhile.
async fn with_whole_body(request: Request) -> Result<Request, Failure> {
    if request.body().is_end_stream() {
        return Ok(request);
    }
    let (head, body) = request.into_parts();
    let mut body = Request::new(body);
    DefaultBodyLimit::max(LARGEST_BODY_MB << 20).apply(&mut body);
    let bytes = Bytes::from_request(body, &()).await.map_err(|why| match why.status() {
        status @ StatusCode::PAYLOAD_TOO_LARGE => Failure::new(
            status,
            format!("that is too large: nothing over {LARGEST_BODY_MB} MB is taken"),
        ),
        _ => why.into(),
    })?;
    Ok(Request::from_parts(head, bytes.into()))
}

/// Takes a permit for each piece of a streamed body, because an export is produced as the client
/// reads it.
fn piece_by_piece(body: Body, line: Arc<Line>, visitor: Visitor) -> Body {
    let pieces = stream::try_unfold(body.into_data_stream(), move |mut pieces| {
        let line = line.clone();
        // The compression layer may stop polling halfway if the client stalls. In a task of its
        // own, the piece is finished and gives its permit back all the same.
        let piece = tokio::spawn(async move {
            let _permit = line.resume(visitor).await;
            pieces.next().await.transpose().map(|piece| piece.map(|piece| (piece, pieces)))
        });
        async { piece.await.map_err(axum::Error::new)? }
    });
    // The compression layer polls a body again after its end.
    Body::from_stream(pieces.fuse())
}
