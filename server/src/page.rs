//! Answering with an HTML page, or with an error as one.

use app::pages::document::{ErrorPage, Frame, Head};
use axum::{
    Extension,
    extract::{FromRequestParts, Request},
    http::{HeaderValue, StatusCode, header},
    response::{Html, IntoResponse, Response},
};
use leptos::prelude::{AnyView, IntoAny, view};
use protocol::SiteKind;

use crate::{
    assets,
    context::Context,
    failure::Failure,
    operator::{self, Viewer},
};

pub async fn respond(
    context: &Context,
    viewer: &Viewer,
    head: Head,
    body: impl FnOnce() -> AnyView + Send,
) -> Response {
    let mut response = Html(app::pages::document::render(frame(context, viewer).await, head, body))
        .into_response();
    // A page depends on who is signed in, so no shared cache may keep it.
    response
        .headers_mut()
        .insert(header::CACHE_CONTROL, HeaderValue::from_static("private, no-cache"));
    viewer.clear_notice(&mut response);
    response
}

pub async fn frame(context: &Context, viewer: &Viewer) -> Frame {
    Frame {
        service: context.settings.service.title.clone(),
        script: assets::SCRIPT,
        is_demo: context.sandbox.is_some(),
        is_operator: viewer.is_operator,
        shows_dashboard: viewer.is_operator || operator::dashboard_is_public(context).await,
        shows_instances: context.census().count(Some(SiteKind::Instance), None) > 0,
        notice: viewer.notice.clone(),
        ..bare_frame()
    }
}

/// Needs no database, which may be the very thing that failed.
fn bare_frame() -> Frame {
    Frame {
        service: "Tributary".into(),
        stylesheet: assets::STYLESHEET,
        icon: assets::ICON,
        ..Frame::default()
    }
}

/// A failure that a person will read.
pub struct PageError(pub Failure);

impl From<Failure> for PageError {
    fn from(failure: Failure) -> Self {
        Self(failure)
    }
}

impl From<store::Error> for PageError {
    fn from(error: store::Error) -> Self {
        Self(error.into())
    }
}

impl IntoResponse for PageError {
    fn into_response(self) -> Response {
        let Failure { status, message } = self.0;
        let html = error_page(bare_frame(), status, &message);
        (status, Extension(Unframed(message)), Html(html)).into_response()
    }
}

/// The message of an error page that was rendered without knowing the service or its viewer.
#[derive(Clone)]
struct Unframed(String);

/// Gives an error page the masthead that the viewer sees everywhere else.
pub async fn frame_error(
    context: &Context,
    cookies: Option<HeaderValue>,
    response: Response,
) -> Response {
    let (mut answer, body) = response.into_parts();
    let is_ours = matches!(answer.status.as_u16(), 500 | 503);
    let Some(Unframed(message)) = answer.extensions.remove().filter(|_| !is_ours) else {
        return Response::from_parts(answer, body);
    };
    let (mut asker, ()) = Request::new(()).into_parts();
    asker.headers.extend(cookies.map(|cookies| (header::COOKIE, cookies)));
    let Ok(viewer) = Viewer::from_request_parts(&mut asker, context).await;
    let frame = Frame { notice: None, ..frame(context, &viewer).await };
    let html = error_page(frame, answer.status, &message);
    answer.headers.remove(header::CONTENT_ENCODING);
    answer.headers.remove(header::CONTENT_LENGTH);
    Response::from_parts(answer, html.into())
}

fn error_page(frame: Frame, status: StatusCode, message: &str) -> String {
    let heading = match status {
        StatusCode::NOT_FOUND | StatusCode::GONE => "Nothing here",
        StatusCode::UNAUTHORIZED => "This needs the operator",
        StatusCode::TOO_MANY_REQUESTS => "Try again in a minute",
        StatusCode::BAD_GATEWAY | StatusCode::GATEWAY_TIMEOUT => "That wiki could not be read",
        _ if status.is_server_error() => "Something went wrong on our side",
        _ => "That did not work",
    };
    let head = Head { title: heading.into(), ..Head::default() };
    let (message, needs_sign_in) = (sentence(message), status == StatusCode::UNAUTHORIZED);
    app::pages::document::render(frame, head, || {
        view! { <ErrorPage heading=heading.into() message needs_sign_in /> }.into_any()
    })
}

/// Gives a failure's message a capital and a full stop. A host at its start keeps its case.
pub fn sentence(message: &str) -> String {
    let mut text = message.to_owned();
    let opens_with_word =
        message.split(' ').next().is_some_and(|word| word.chars().all(char::is_alphabetic));
    if let Some(first) = text.get_mut(..1).filter(|_| opens_with_word) {
        first.make_ascii_uppercase();
    }
    if !text.ends_with(['.', '?', '!']) {
        text.push('.');
    }
    text
}
