//! Signing in by link or password, signing out, and setting the password.

use std::sync::Arc;

use app::pages::account;
use axum::{
    Extension, Form,
    extract::{Query, State},
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Redirect, Response},
};
use serde::Deserialize;
use store::Preference;

use super::{
    Viewer,
    guesses::Guesses,
    hash_password, narrow_head, password, redirect_with_notice,
    session::{self, SignedIn},
};
use crate::{
    context::Context,
    failure::Failure,
    page::{self, PageError, sentence},
    visitor::Visitor,
};

#[derive(Deserialize)]
pub(super) struct Link {
    token: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Passwords {
    password: String,
    current: String,
}

pub(super) async fn show(
    State(context): State<Context>,
    viewer: Viewer,
    Query(link): Query<Link>,
) -> Result<Response, PageError> {
    let mut refusal = None;
    if let Some(token) = link.token {
        if session::spend_link(&context, &token).await? {
            let welcome = redirect_with_notice("/password", "You are signed in.");
            return Ok(session::start(&context, welcome).await?);
        }
        refusal = Some(Failure::new(StatusCode::UNAUTHORIZED, "that link is used up or too old"));
    }
    if viewer.is_operator {
        return Ok(Redirect::to("/dashboard").into_response());
    }
    sign_in_page(&context, &viewer, refusal).await
}

pub(super) async fn submit(
    State(context): State<Context>,
    Extension(guesses): Extension<Arc<Guesses>>,
    viewer: Viewer,
    visitor: Visitor,
    headers: HeaderMap,
    Form(form): Form<Passwords>,
) -> Result<Response, PageError> {
    session::require_same_origin(&context, &headers)?;
    let checked = match stored_hash(&context).await? {
        Some(hash) => guesses.check(visitor, form.password, hash, context.now()).await,
        None => Err(Failure::new(StatusCode::UNAUTHORIZED, "no password is set")),
    };
    if let Err(refusal) = checked {
        return sign_in_page(&context, &viewer, Some(refusal)).await;
    }
    Ok(session::start(&context, redirect_with_notice("/dashboard", "You are signed in.")).await?)
}

pub(super) async fn sign_out(
    State(context): State<Context>,
    headers: HeaderMap,
) -> Result<Response, PageError> {
    session::require_same_origin(&context, &headers)?;
    Ok(session::end(&context, &headers, redirect_with_notice("/", "You are signed out.")).await?)
}

pub(super) async fn show_password(
    _: SignedIn,
    State(context): State<Context>,
    viewer: Viewer,
) -> Result<Response, PageError> {
    password_page(&context, &viewer, None).await
}

pub(super) async fn set_password(
    _: SignedIn,
    State(context): State<Context>,
    Extension(guesses): Extension<Arc<Guesses>>,
    viewer: Viewer,
    visitor: Visitor,
    Form(form): Form<Passwords>,
) -> Result<Response, PageError> {
    let old_hash = stored_hash(&context).await?;
    let new_hash = async {
        if let Some(hash) = old_hash {
            guesses.check(visitor, form.current, hash, context.now()).await?;
        }
        let hashed = tokio::task::spawn_blocking(move || hash_password(&form.password)).await;
        hashed.unwrap_or_else(|error| Err(error.to_string())).map_err(Failure::bad_request)
    };
    match new_hash.await {
        Ok(hash) => context.store.set_password_hash(&hash).await?,
        Err(refusal) => return password_page(&context, &viewer, Some(refusal)).await,
    }
    // That ended every session, this one too.
    Ok(session::start(&context, redirect_with_notice("/dashboard", "The password is set.")).await?)
}

async fn stored_hash(context: &Context) -> store::Result<Option<String>> {
    context.store.preference(Preference::PasswordHash).await
}

async fn sign_in_page(
    context: &Context,
    viewer: &Viewer,
    refusal: Option<Failure>,
) -> Result<Response, PageError> {
    let (has_password, (status, why)) = (stored_hash(context).await?.is_some(), explain(refusal));
    let body = move || account::sign_in(has_password, why);
    Ok((status, page::respond(context, viewer, narrow_head("Sign in"), body).await).into_response())
}

async fn password_page(
    context: &Context,
    viewer: &Viewer,
    refusal: Option<Failure>,
) -> Result<Response, PageError> {
    let (has_password, (status, why)) = (stored_hash(context).await?.is_some(), explain(refusal));
    let body = move || account::choose_password(has_password, password::SHORTEST, why);
    let page = page::respond(context, viewer, narrow_head("Password"), body).await;
    Ok((status, page).into_response())
}

fn explain(refusal: Option<Failure>) -> (StatusCode, Option<String>) {
    refusal.map_or((StatusCode::OK, None), |why| (why.status, Some(sentence(&why.message))))
}
