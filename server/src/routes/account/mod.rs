//! Signing in by link or password, signing out, and setting the password.

use std::{sync::Arc, time::Duration};

use app::pages::{
    self,
    document::{Head, Section},
};
use axum::{
    Form,
    extract::{Query, State},
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Redirect, Response},
};
use axum_extra::extract::cookie::Cookie;
use serde::Deserialize;
use service::account::{Account, SESSION_LIFETIME, SHORTEST_PASSWORD};

use crate::{
    http::{
        context::{SignedIn, WebContext, session},
        cookies::{self, redirect_with_notice},
        failure::{Failure, PageError, sentence},
        page::Page,
        routes::Routes,
        way_back::{came_from, local_path},
    },
    state::AppState,
};

pub fn routes(state: &AppState) -> Routes<AppState> {
    Routes::new(state)
        .get("/login", show)
        .post("/login", sign_in)
        .post("/logout", sign_out)
        .get("/password", show_password)
        .post("/password", set_password)
}

#[derive(Deserialize)]
struct Link {
    token: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Passwords {
    password: String,
    current: String,
    /// The page to go to after signing in.
    back: String,
}

async fn show(
    State(context): State<Arc<WebContext>>,
    page: Page,
    headers: HeaderMap,
    Query(link): Query<Link>,
) -> Result<Response, PageError> {
    let account = &context.services.account;
    let refusal = match link.token {
        Some(token) => match account.sign_in_by_link(&token).await {
            Ok(session) => {
                return Ok(begin(&context, session, "/password", "You are signed in."));
            }
            Err(refusal) => Some(refusal),
        },
        None => None,
    };
    if page.viewer.is_operator() {
        return Ok(Redirect::to("/dashboard").into_response());
    }
    let back = came_from(&context.services.base.settings.base_path, &headers);
    sign_in_page(account, &page, refusal, back.unwrap_or_default()).await
}

async fn sign_in(
    State(context): State<Arc<WebContext>>,
    page: Page,
    headers: HeaderMap,
    Form(form): Form<Passwords>,
) -> Result<Response, PageError> {
    context.require_same_origin(&headers)?;
    let account = &context.services.account;
    match account.sign_in(page.viewer, form.password).await {
        Ok(session) => {
            let back = local_path(&form.back).filter(|path| !path.starts_with("/login"));
            Ok(begin(&context, session, back.unwrap_or("/dashboard"), "You are signed in."))
        }
        Err(refusal) => sign_in_page(account, &page, Some(refusal), form.back).await,
    }
}

async fn sign_out(
    State(context): State<Arc<WebContext>>,
    headers: HeaderMap,
) -> Result<Response, PageError> {
    context.require_same_origin(&headers)?;
    if let Some(session) = session(&headers) {
        context.services.account.sign_out(&session).await?;
    }
    let mut response = redirect_with_notice("/", "You are signed out.");
    cookies::set(&mut response, cookies::SESSION, Duration::ZERO);
    Ok(response)
}

async fn show_password(
    _: SignedIn,
    State(account): State<Arc<Account>>,
    page: Page,
) -> Result<Response, PageError> {
    password_page(&account, &page, None).await
}

async fn set_password(
    SignedIn(operator): SignedIn,
    State(context): State<Arc<WebContext>>,
    page: Page,
    headers: HeaderMap,
    Form(form): Form<Passwords>,
) -> Result<Response, PageError> {
    let account = &context.services.account;
    match account.set_password(operator, session(&headers), form.current, form.password).await {
        Ok(session) => Ok(begin(&context, session, "/dashboard", "The password is set.")),
        Err(refusal) => password_page(account, &page, Some(refusal)).await,
    }
}

/// Sets the session cookie, and redirects with a notice.
fn begin(context: &WebContext, session: String, to: &str, notice: &str) -> Response {
    let mut response = redirect_with_notice(to, notice);
    let is_https = context.services.base.settings.is_https();
    cookies::set(
        &mut response,
        Cookie::build((cookies::SESSION, session)).secure(is_https),
        SESSION_LIFETIME,
    );
    response
}

async fn sign_in_page(
    account: &Account,
    page: &Page,
    refusal: Option<service::Error>,
    back: String,
) -> Result<Response, PageError> {
    let has_password = account.has_password().await?;
    let (status, why) = explain(refusal);
    let body = move || pages::account::sign_in(has_password, why, back);
    Ok((status, page.respond(Head::new("Sign in", Section::None), body)).into_response())
}

async fn password_page(
    account: &Account,
    page: &Page,
    refusal: Option<service::Error>,
) -> Result<Response, PageError> {
    let has_password = account.has_password().await?;
    let (status, why) = explain(refusal);
    let body = move || pages::account::choose_password(has_password, SHORTEST_PASSWORD, why);
    Ok((status, page.respond(Head::new("Password", Section::None), body)).into_response())
}

fn explain(refusal: Option<service::Error>) -> (StatusCode, Option<String>) {
    refusal
        .map(Failure::from)
        .map_or((StatusCode::OK, None), |why| (why.status, Some(sentence(&why.message))))
}
