//! Answering with an HTML page.

use std::{convert::Infallible, sync::Arc, time::Duration};

use app::pages::document::{self, ErrorPage, Frame, Head};
use axum::{
    extract::{FromRef, FromRequestParts},
    http::{StatusCode, header, request::Parts},
    response::{Html, IntoResponse, Response},
};
use axum_extra::extract::CookieJar;
use leptos::prelude::{AnyView, IntoAny, view};
use policy::rules::visibility::Area;
use protocol::{SiteKind, Timestamp};
use service::{Viewer, status::CrawlerState};

use super::{
    context::{Anyone, WebContext},
    cookies,
    failure::{Failure, PageError, sentence},
};

/// The context of an HTML page: its viewer, and the frame around its body.
pub struct Page {
    pub viewer: Viewer,
    pub now: Timestamp,
    /// Whether the viewer may make rosters.
    pub keeps_rosters: bool,
    frame: Frame,
}

/// Extracts a [`Page`] for the dashboard or its lists, and refuses visitors if the operator has
/// hidden those.
pub struct DashboardPage(pub Page);

impl Page {
    pub fn new(context: &WebContext, viewer: Viewer, notice: Option<String>) -> Self {
        let services = &context.services;
        let now = context.services.base.now();
        let frame = Frame {
            service: context.title.clone(),
            base: services.base.settings.base_path.clone(),
            stylesheet: context.assets.stylesheet,
            icon: context.assets.icon,
            script: context.assets.script,
            now: now.0,
            is_demo: context.is_demo,
            is_operator: viewer.is_operator(),
            shows_dashboard: viewer.may_enter(Area::Dashboard),
            shows_instances: services.status.census().count(Some(SiteKind::Instance), None) > 0,
            notice,
            pause: None,
        };
        Self { viewer, now, keeps_rosters: services.rosters.may_create_rosters(viewer), frame }
    }

    pub fn into_frame(self) -> Frame {
        self.frame
    }

    /// Whether the crawl is paused. Only a [`DashboardPage`] knows.
    pub fn is_paused(&self) -> bool {
        self.frame.pause.is_some()
    }

    pub fn is_demo(&self) -> bool {
        self.frame.is_demo
    }

    /// Returns whether the page is the same for every visitor.
    pub fn is_shared(&self) -> bool {
        !self.frame.is_operator && self.frame.notice.is_none()
    }

    pub fn html(&self, head: Head, body: impl FnOnce() -> AnyView) -> String {
        document::render(self.frame.clone(), head, body)
    }

    pub fn respond(&self, head: Head, body: impl FnOnce() -> AnyView) -> Response {
        // A page depends on who is signed in, so no shared cache may keep it.
        let mut response =
            ([(header::CACHE_CONTROL, "private, no-cache")], Html(self.html(head, body)))
                .into_response();
        if self.frame.notice.is_some() {
            cookies::set(&mut response, cookies::NOTICE, Duration::ZERO);
        }
        response
    }

    /// Responds with a page that not even the browser's own cache may keep.
    pub fn respond_with_secret(&self, head: Head, body: impl FnOnce() -> AnyView) -> Response {
        ([(header::CACHE_CONTROL, "no-store")], self.respond(head, body)).into_response()
    }

    pub fn error(&self, Failure { status, message }: Failure) -> Response {
        let heading = match status {
            StatusCode::NOT_FOUND | StatusCode::GONE => "Nothing here",
            StatusCode::UNAUTHORIZED => "This needs the operator",
            StatusCode::TOO_MANY_REQUESTS => "Try again in a minute",
            StatusCode::BAD_GATEWAY | StatusCode::GATEWAY_TIMEOUT => "That wiki could not be read",
            _ if status.is_server_error() => "Something went wrong on our side",
            _ => "That did not work",
        };
        let head = Head { title: heading.into(), ..Head::default() };
        let message = sentence(&message);
        let needs_sign_in = status == StatusCode::UNAUTHORIZED;
        let body =
            || view! { <ErrorPage heading=heading.into() message needs_sign_in /> }.into_any();
        (status, Html(self.html(head, body))).into_response()
    }
}

impl<S: Sync> FromRequestParts<S> for Page
where
    Arc<WebContext>: FromRef<S>,
{
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Infallible> {
        let Anyone(viewer) = Anyone::from_request_parts(parts, state).await?;
        let notice = CookieJar::from_headers(&parts.headers)
            .get(cookies::NOTICE)
            .map(|cookie| cookie.value().to_owned());
        Ok(Self::new(&Arc::from_ref(state), viewer, notice.filter(|text| !text.is_empty())))
    }
}

impl<S: Sync> FromRequestParts<S> for DashboardPage
where
    Arc<WebContext>: FromRef<S>,
{
    type Rejection = PageError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, PageError> {
        let Ok(mut page) = Page::from_request_parts(parts, state).await;
        page.viewer.enter(Area::Dashboard)?;
        // Checks that are late because of a pause would otherwise look like a crawl that lags. The
        // dashboard has it in its first line.
        if !parts.uri.path().starts_with("/dashboard") {
            let status = Arc::from_ref(state).services.status.report().await?;
            page.frame.pause = status.notice.filter(|_| status.crawler == CrawlerState::Paused);
        }
        Ok(Self(page))
    }
}
