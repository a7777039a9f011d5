//! Adding sites, by name or from an uploaded list.

use axum::{
    extract::{Multipart, State, multipart::MultipartError},
    response::Response,
};
use protocol::{
    FoundBy, SiteKind,
    import::{SiteList, named_wiki},
    text::counted,
};
use store::{Added, NewSite};

use super::{redirect_with_notice, session::SignedIn};
use crate::{context::Context, failure::Failure, page::PageError};

pub(super) const LARGEST_LIST: usize = 32 << 20;

/// Adds all of `names`, or none if one is no site's name.
pub async fn add_sites(
    context: &Context,
    names: &[String],
    kind: SiteKind,
) -> Result<Added, Failure> {
    let sites: Result<_, _> = names.iter().map(|name| named(name, kind)).collect();
    add(context, sites.map_err(Failure::bad_request)?).await
}

fn named(name: &str, kind: SiteKind) -> Result<NewSite, String> {
    let host = named_wiki(name).map_err(|error| error.to_string())?;
    Ok(NewSite::new(host, kind, FoundBy::Operator))
}

async fn add(context: &Context, sites: Vec<NewSite>) -> Result<Added, Failure> {
    let added = context.store.add_sites(sites, context.now()).await?;
    context.refresh_census().await;
    Ok(added)
}

/// The form adds what it can, and says what it could not.
pub(super) async fn submit(
    _: SignedIn,
    State(context): State<Context>,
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
    let (mut kind, mut names, mut list) = (SiteKind::Wiki, String::new(), SiteList::default());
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
        match named(name, kind) {
            Ok(site) => sites.push(site),
            Err(why) => skipped.push(why),
        }
    }
    sites.extend(list.sites.into_iter().map(|listed| NewSite::imported(listed, kind)));
    skipped.extend(list.skipped.iter().map(|line| format!("line {}: {}", line.line, line.why)));
    let tx = context.store.write().await?;
    for include in &list.includes {
        tx.follow_roster(include, context.now()).await?;
    }
    tx.commit().await?;
    let added = add(&context, sites).await?;
    let to = if kind == SiteKind::Instance { "/instances" } else { "/sites" };
    Ok(redirect_with_notice(to, report(&added, list.includes.len(), &skipped)))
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
