//! The messages about a deleted roster, and about the rosters that include it.

use app::pages::{
    document::{Head, Section},
    rosters::deleted::Deleted,
};
use axum::{
    http::StatusCode,
    response::{IntoResponse, Response},
};
use protocol::{Slug, text::counted};
use service::rosters::{Curator, Rosters, local_slug};

use crate::http::{failure::PageError, page::Page};

const MOST_NAMED: usize = 5;

/// Returns a sentence that names the rosters which include this one, or `None` if there are none.
pub async fn included_by(
    rosters: &Rosters,
    curator: &Curator,
    slug: &Slug,
) -> service::Result<Option<String>> {
    let titles = rosters.including(curator, slug).await?;
    let mut names =
        Vec::from_iter(titles.iter().flatten().take(MOST_NAMED).map(|title| format!("“{title}”")));
    let others = titles.len() - names.len();
    names.extend((others > 0).then(|| counted(others, "other roster")));
    Ok((!names.is_empty())
        .then(|| format!("Without it, its wikis are missing from {}.", names.join(" and "))))
}

pub async fn deleted(
    rosters: &Rosters,
    curator: &Curator,
    row: store::Roster,
) -> service::Result<Deleted> {
    let deleted_at = row.deleted_at.unwrap_or_default();
    let may_restore = rosters.may_change(curator, &row);
    Ok(Deleted {
        included_by: match may_restore {
            true => included_by(rosters, curator, &local_slug(&row.name)?).await?,
            false => None,
        },
        was_removed_by_operator: row.deleted_by_operator || !row.is_visitors,
        slug: row.name,
        title: may_restore.then_some(row.title),
        deleted_at: deleted_at.0,
        erased_at: rosters.forgotten_at(deleted_at).0,
    })
}

/// Replaces a "not found" answer for a deleted roster with a page that says so and offers to
/// restore it.
pub async fn explain_if_deleted(
    rosters: &Rosters,
    curator: &Curator,
    page: &Page,
    slug: &Slug,
    answer: Result<Response, PageError>,
) -> Result<Response, PageError> {
    if !matches!(&answer, Err(PageError(failure)) if failure.status == StatusCode::NOT_FOUND) {
        return answer;
    }
    let Some(row) = rosters.deleted_one(slug).await? else { return answer };
    let deleted = deleted(rosters, curator, row).await?;
    let now = page.now.0;
    let response =
        page.respond(Head::new("Deleted roster", Section::Rosters), || deleted.page(now));
    Ok((StatusCode::NOT_FOUND, response).into_response())
}
