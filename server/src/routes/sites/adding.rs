//! Adding sites, by name or from an uploaded list.

use std::sync::Arc;

use axum::{
    extract::{Multipart, State, multipart::MultipartError},
    response::Response,
};
use protocol::{SiteKind, import::SiteList, text::counted};
use service::sites::Moderation;
use store::{Added, NewSite};

use crate::http::{
    context::SignedIn,
    cookies::redirect_with_notice,
    failure::{Failure, PageError},
};

pub(super) const LARGEST_LIST: usize = 32 << 20;

/// Adds the sites that it can, and reports those that it could not.
pub(super) async fn submit(
    SignedIn(operator): SignedIn,
    State(moderation): State<Arc<Moderation>>,
    mut form: Multipart,
) -> Result<Response, PageError> {
    let unreadable = |error: MultipartError| {
        let why = format!(
            "the form cannot be read (the limit is {} MB): {}",
            LARGEST_LIST >> 20,
            error.body_text()
        );
        Failure::new(error.status(), why)
    };
    let mut kind = SiteKind::Wiki;
    let mut names = String::new();
    let mut list = SiteList::default();
    while let Some(field) = form.next_field().await.map_err(unreadable)? {
        match field.name() {
            Some("kind") => {
                let word = field.text().await.map_err(unreadable)?;
                kind = word.parse().map_err(|error| Failure::bad_request(format!("{error}")))?;
            }
            Some("hosts") => names = field.text().await.map_err(unreadable)?,
            Some("file") => {
                list = SiteList::parse(&field.bytes().await.map_err(unreadable)?)
                    .map_err(|why| Failure::bad_request(format!("cannot read the file: {why}")))?;
            }
            _ => {}
        }
    }

    let (mut sites, mut skipped) = (Vec::new(), Vec::new());
    for name in names.split(|c: char| c.is_whitespace() || c == ',').filter(|name| !name.is_empty())
    {
        match Moderation::named(name, kind) {
            Ok(site) => sites.push(site),
            Err(why) => skipped.push(why.message),
        }
    }
    let includes = list.includes();
    let encoding = list.encoding_note();
    sites.extend(list.sites.into_iter().map(|listed| NewSite::imported(listed, kind)));
    skipped.extend(list.skipped.iter().map(ToString::to_string));
    let added = moderation.add(operator, sites, &includes).await?;
    let to = if kind == SiteKind::Instance { "/instances" } else { "/sites" };
    let sentences = [report(&added, includes.len(), &skipped)].into_iter().chain(encoding);
    Ok(redirect_with_notice(to, Vec::from_iter(sentences).join(" ")))
}

fn report(added: &Added, rosters: usize, skipped: &[String]) -> String {
    let mut sentences = vec![format!("Added {}.", counted(added.added.len(), "site"))];
    for (count, verb, noun) in [
        (added.known.len(), "Already knew", "site"),
        (added.blocked.len(), "Left out", "blocked site"),
        (rosters, "Now following", "roster"),
    ] {
        if count > 0 {
            sentences.push(format!("{verb} {}.", counted(count, noun)));
        }
    }
    if !skipped.is_empty() {
        let first = skipped[..skipped.len().min(3)].join("; ");
        sentences.push(format!("Skipped {}: {first}.", skipped.len()));
    }
    sentences.join(" ")
}
