//! Comparing a roster's versions, and restoring one.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use app::pages::{
    document::{Head, Section},
    rosters::versions::{Change, Version, Versions},
};
use axum::{
    Form,
    extract::{Path, RawQuery, State},
    response::Response,
};
use protocol::{
    roster::{Entry, Outline},
    text::counted,
};
use serde::Deserialize;
use service::{
    river::parameter,
    rosters::{Rosters, local_slug},
};
use store::RosterVersion;

use super::sharing::or_locked;
use crate::http::{
    cookies::redirect_with_notice,
    curator::Curating,
    failure::{Failure, PageError},
    page::Page,
};

pub(super) async fn show(
    State(rosters): State<Arc<Rosters>>,
    Curating(curator): Curating,
    page: Page,
    Path(slug): Path<String>,
    RawQuery(raw): RawQuery,
) -> Result<Response, PageError> {
    let slug = local_slug(&slug)?;
    let raw = raw.unwrap_or_default();
    let stored = match rosters.versions(&curator, &slug).await {
        Ok(stored) => stored,
        Err(error) => return or_locked(&rosters, &page, &slug, Err(error.into())).await,
    };
    let chosen = |name, otherwise: Option<_>| match parameter::<i64>(&raw, name)? {
        Some(number) => stored.iter().find(|version| version.revision == number).ok_or_else(|| {
            Failure::not_found(format!("version {number} of this roster is not kept"))
        }),
        None => otherwise.ok_or_else(|| Failure::not_found("this roster has no version")),
    };
    let (from, to) =
        (chosen("from", stored.get(1).or(stored.first()))?, chosen("to", stored.first())?);
    let version = |version: &RosterVersion| Version {
        number: version.revision,
        saved_ms: version.saved_at.0,
        by: if version.by_operator { "by the operator" } else { "by its edit link" },
        summary: counted(Outline::read(&version.text).sites().len(), "site"),
    };
    let versions = Versions {
        slug: slug.to_string(),
        title: stored[0].title.clone(),
        versions: stored.iter().map(version).collect(),
        compared: (from.revision, to.revision),
        changes: changes(from, to),
        now: page.now.0,
    };
    let head = Head {
        is_kept_from_search_engines: true,
        ..Head::new(format!("Versions of {}", versions.title), Section::Rosters)
    };
    Ok(page.respond(head, || versions.view()))
}

fn changes(from: &RosterVersion, to: &RosterVersion) -> Vec<(&'static str, Vec<Change>)> {
    let [before, after] = [from, to].map(|version| Outline::read(&version.text));
    let category_label = |category: Option<&String>| {
        category.map_or("no category".into(), |name| format!("“{name}”"))
    };
    let change = |entry: &Entry, note| Change {
        flag: if let Entry::Site(host) = entry { Some(host.to_string()) } else { None },
        name: entry.to_string(),
        note,
    };
    let only_in = |one: &Outline, other: &Outline| {
        let entries = one.entries().filter(|(_, entry)| !other.contains(entry));
        let others: HashSet<&String> = other.categories().into_iter().collect();
        let categories = one.categories().into_iter().filter(|name| !others.contains(name));
        let categories = categories.map(|name| Change {
            flag: None,
            name: name.clone(),
            note: "a category".into(),
        });
        categories
            .chain(entries.map(|(category, entry)| {
                change(entry, category.map(|name| format!("in “{name}”")).unwrap_or_default())
            }))
            .collect()
    };
    let was_in: HashMap<&Entry, Option<&String>> =
        before.entries().map(|(category, entry)| (entry, category)).collect();
    let moved = after.entries().filter_map(|(category, entry)| {
        let old = *was_in.get(entry).filter(|old| **old != category)?;
        Some(change(entry, format!("from {} to {}", category_label(old), category_label(category))))
    });
    let reordered =
        before.reordered_in(&after).into_iter().map(|entry| change(entry, String::new()));
    let renamed = (from.title != to.title).then(|| Change {
        flag: None,
        name: to.title.clone(),
        note: format!("was “{}”", from.title),
    });
    let all = [
        ("Title", Vec::from_iter(renamed)),
        ("Added", only_in(&after, &before)),
        ("Removed", only_in(&before, &after)),
        ("Moved", moved.collect()),
        ("Reordered", reordered.collect()),
    ];
    all.into_iter().filter(|(_, changes)| !changes.is_empty()).collect()
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Chosen {
    revision: i64,
}

pub(super) async fn restore(
    State(rosters): State<Arc<Rosters>>,
    Curating(curator): Curating,
    page: Page,
    Path(slug): Path<String>,
    Form(Chosen { revision }): Form<Chosen>,
) -> Result<Response, PageError> {
    let slug = local_slug(&slug)?;
    if let Err(error) = rosters.restore_version(&curator, &slug, revision).await {
        return or_locked(&rosters, &page, &slug, Err(error.into())).await;
    }
    Ok(redirect_with_notice(
        format!("/rosters/{slug}/versions"),
        format!("The roster is as it was in version {revision}."),
    ))
}
