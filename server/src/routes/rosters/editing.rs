//! Making and editing local rosters. A refused form always comes back with its text.

use std::sync::Arc;

use app::pages::{
    document::{Head, Section},
    rosters::form::Form,
};
use axum::{
    extract::{Multipart, Path, State},
    http::StatusCode,
    response::{IntoResponse, Response},
};
use protocol::{
    Slug,
    roster::{LONGEST_TEXT, MOST_MEMBERS},
};
use service::{
    Operator, Services,
    rosters::{RosterName, Rosters, local_slug},
};

use super::submission::Submission;
use crate::{
    http::{
        cookies::redirect_with_notice,
        failure::{Failure, PageError, sentence},
        filters::Filters,
        page::Page,
        reception::SignedIn,
    },
    views::roster_preview::preview,
};

/// `?site=` starts the roster off with sites, and `?roster=` as a copy of another.
pub(super) async fn blank(
    State(services): State<Arc<Services>>,
    SignedIn(operator): SignedIn,
    page: Page,
    Filters(query): Filters,
) -> Result<Response, PageError> {
    let mut draft = Submission::default();
    draft.text = query.sites.iter().map(|host| format!("{host}\n")).collect();
    if let Some(name) = &query.roster {
        let original = services.rosters.resolve(page.viewer, name).await?.row;
        draft.title = original.title;
        draft.text.push_str(&original.text);
    }
    Ok(show(&page, form(&services, operator, None, draft).await))
}

pub(super) async fn open(
    State(services): State<Arc<Services>>,
    SignedIn(operator): SignedIn,
    page: Page,
    Path(slug): Path<String>,
) -> Result<Response, PageError> {
    let slug = local_slug(&slug)?;
    let row = services.rosters.stored(page.viewer, &RosterName::Local(slug.clone())).await?.row;
    let draft = Submission::new(row.title, row.text, Some(row.revision));
    Ok(show(&page, form(&services, operator, Some(&slug), draft).await))
}

pub(super) async fn create(
    State(services): State<Arc<Services>>,
    SignedIn(operator): SignedIn,
    page: Page,
    body: Multipart,
) -> Result<Response, PageError> {
    submit(&services, operator, &page, None, Submission::read(body).await?).await
}

pub(super) async fn update(
    State(services): State<Arc<Services>>,
    SignedIn(operator): SignedIn,
    page: Page,
    Path(slug): Path<String>,
    body: Multipart,
) -> Result<Response, PageError> {
    submit(&services, operator, &page, Some(&local_slug(&slug)?), Submission::read(body).await?)
        .await
}

async fn submit(
    services: &Services,
    operator: Operator,
    page: &Page,
    slug: Option<&Slug>,
    mut draft: Submission,
) -> Result<Response, PageError> {
    let Failure { status, message } =
        match save(&services.rosters, operator, slug, &mut draft).await {
            Ok(response) => return Ok(response),
            Err(failure) => failure,
        };
    let mut form = form(services, operator, slug, draft).await;
    form.refusal = Some(format!("Not saved. {}", sentence(&message)));
    if let (Some(slug), StatusCode::CONFLICT | StatusCode::NOT_FOUND) = (slug, status) {
        // Having been told, the curator may save over the other edit.
        let saved = services.rosters.local(page.viewer, slug).await?;
        let why = match saved {
            Some(_) => {
                "changed while you were editing. Your text is kept below: save again to replace the other edit."
            }
            None => {
                "deleted while you were editing. Your text is kept below: save it as a new roster."
            }
        };
        form.refusal = Some(format!("Not saved. This roster was {why}"));
        form.editing = saved.as_ref().map(|saved| (saved.name.clone(), saved.revision));
        form.overtaken_by = saved.map(|saved| (saved.title, saved.text));
    }
    Ok((status, show(page, form)).into_response())
}

async fn save(
    rosters: &Rosters,
    operator: Operator,
    slug: Option<&Slug>,
    draft: &mut Submission,
) -> Result<Response, Failure> {
    let skipped = draft.take_in_file()?;
    let saved = match slug {
        Some(slug) => {
            rosters.update(operator, slug, draft.revision, &draft.title, &draft.text).await?
        }
        None => rosters.create(operator, &draft.title, &draft.text).await?,
    };
    let notice =
        format!("Saved, with {}.{skipped}", protocol::text::counted(saved.members.len(), "site"));
    Ok(redirect_with_notice(format!("/rosters/{}/members", saved.row.name), notice))
}

async fn form(
    services: &Services,
    operator: Operator,
    slug: Option<&Slug>,
    draft: Submission,
) -> Form {
    Form {
        editing: slug.map(|slug| (slug.to_string(), draft.revision.unwrap_or_default())),
        // A failed preview must not cost the text.
        preview: preview(services, operator.viewer(), &draft.text).await.unwrap_or_default(),
        title: draft.title,
        text: draft.text,
        longest: LONGEST_TEXT,
        most_members: MOST_MEMBERS,
        ..Form::default()
    }
}

fn show(page: &Page, form: Form) -> Response {
    page.respond(Head::wide(form.heading(), Section::Rosters), || form.view())
}
