//! Works out which wiki a form names, and asks the reader when that is unclear.

use app::{
    data::preferences::address,
    pages::{
        document::{Head, Section},
        river::WhichWiki,
    },
};
use axum::response::{IntoResponse, Redirect, Response};
use leptos::prelude::{IntoAny, view};
use protocol::Host;
use service::{ErrorKind, Services};

use crate::http::{
    failure::{Failure, sentence},
    page::Page,
};

type Pairs = Vec<(String, String)>;

fn query_string(pairs: &Pairs) -> String {
    form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish()
}

/// Redirects to a clean address that is worth sharing, since a form sends empty fields and partial
/// wiki names. Offers choices if a name is unclear, and returns `None` if the address is already
/// clean.
pub async fn tidy(
    services: &Services,
    page: &Page,
    path: &'static str,
    raw: &str,
) -> Result<Option<Response>, Failure> {
    let sent: Pairs = form_urlencoded::parse(raw.as_bytes()).into_owned().collect();
    let mut filled =
        Vec::from_iter(sent.iter().filter(|(_, value)| !value.trim().is_empty()).cloned());
    for (_, value) in filled.iter_mut().filter(|(name, _)| name == "site") {
        match services.sites.complete(page.viewer, value).await {
            Ok(host) => *value = host.to_string(),
            Err(error) if error.kind == ErrorKind::Invalid => {
                return ask(services, page, path, raw, value, error.into()).await.map(Some);
            }
            Err(error) => return Err(error.into()),
        }
    }
    Ok((filled != sent)
        .then(|| Redirect::to(&address(path, &query_string(&filled))).into_response()))
}

/// Offers the choices if the one wiki that is named is not known here.
pub async fn ask_if_unknown(
    services: &Services,
    page: &Page,
    path: &'static str,
    raw: &str,
    sites: &[Host],
) -> Result<Option<Response>, Failure> {
    match sites {
        [host] if services.sites.wikis(sites).await?.is_empty() => {
            let unknown = Failure::not_found(format!("{host} is not a wiki that is known here"));
            ask(services, page, path, raw, host.as_str(), unknown).await.map(Some)
        }
        _ => Ok(None),
    }
}

pub async fn ask(
    services: &Services,
    page: &Page,
    path: &'static str,
    raw: &str,
    typed: &str,
    failure: Failure,
) -> Result<Response, Failure> {
    let others = form_urlencoded::parse(raw.as_bytes()).into_owned();
    let kept =
        Vec::from_iter(others.filter(|(name, value)| {
            !value.trim().is_empty() && (name != "site" || value != typed)
        }));
    let choice = |host: Host| {
        let pairs = [("site".into(), host.to_string())].into_iter().chain(kept.clone()).collect();
        (host.to_string(), address(path, &query_string(&pairs)))
    };
    let choices = services.sites.choices(page.viewer, typed).await?;
    let choices = choices.into_iter().map(choice).collect();
    let why = sentence(&failure.message);
    let typed = typed.to_owned();
    let body = move || view! { <WhichWiki why typed choices path kept /> }.into_any();
    Ok((failure.status, page.respond(Head::new("Which wiki?", Section::None), body))
        .into_response())
}
