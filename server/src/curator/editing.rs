//! Making and editing local rosters. A refused form always comes back with its text.

use app::pages::{document::Head, rosters::form::Form};
use axum::{
    extract::{Multipart, Path, State},
    http::StatusCode,
    response::{IntoResponse, Response},
};
use protocol::{
    Slug,
    roster::{LONGEST_TEXT, MOST_MEMBERS},
};

use super::{local_roster, parse_slug, preview, submission::Submission};
use crate::{
    context::Context,
    failure::Failure,
    operator::{SignedIn, Viewer, redirect_with_notice},
    page::{self, PageError, sentence},
    scope::RiverQuery,
    visitor::Visitor,
};

/// `?site=` starts the roster off with sites, and `?roster=` as a copy of another.
pub(super) async fn blank(
    State(context): State<Context>,
    _: SignedIn,
    viewer: Viewer,
    visitor: Visitor,
    query: RiverQuery,
) -> Result<Response, PageError> {
    let mut draft = Submission::default();
    draft.text = query.sites.iter().map(|host| format!("{host}\n")).collect();
    if let Some(name) = &query.roster {
        let original = context.roster(name, visitor).await?.row;
        draft.title = original.title;
        draft.text.push_str(&original.text);
    }
    Ok(show(&context, &viewer, form(&context, None, draft).await).await)
}

pub(super) async fn open(
    State(context): State<Context>,
    _: SignedIn,
    viewer: Viewer,
    Path(slug): Path<String>,
) -> Result<Response, PageError> {
    let slug = parse_slug(&slug)?;
    let row = local_roster(&context, &slug).await?;
    let draft = Submission::new(row.title, row.text, Some(row.revision));
    Ok(show(&context, &viewer, form(&context, Some(&slug), draft).await).await)
}

pub(super) async fn create(
    State(context): State<Context>,
    _: SignedIn,
    viewer: Viewer,
    body: Multipart,
) -> Result<Response, PageError> {
    submit(&context, &viewer, None, Submission::read(body).await?).await
}

pub(super) async fn update(
    State(context): State<Context>,
    _: SignedIn,
    viewer: Viewer,
    Path(slug): Path<String>,
    body: Multipart,
) -> Result<Response, PageError> {
    submit(&context, &viewer, Some(&parse_slug(&slug)?), Submission::read(body).await?).await
}

async fn submit(
    context: &Context,
    viewer: &Viewer,
    slug: Option<&Slug>,
    mut draft: Submission,
) -> Result<Response, PageError> {
    let Failure { status, message } = match save(context, slug, &mut draft).await {
        Ok(response) => return Ok(response),
        Err(failure) => failure,
    };
    let mut form = form(context, slug, draft).await;
    form.refusal = Some(format!("Not saved. {}", sentence(&message)));
    if let (Some(slug), StatusCode::CONFLICT | StatusCode::NOT_FOUND) = (slug, status) {
        // Having been told, the curator may save over the other edit.
        let saved = context.store.local_roster(slug).await?;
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
    Ok((status, show(context, viewer, form).await).into_response())
}

async fn save(
    context: &Context,
    slug: Option<&Slug>,
    draft: &mut Submission,
) -> Result<Response, Failure> {
    let skipped = draft.take_in_file()?;
    let saved = match slug {
        Some(slug) => {
            context.update_roster(slug, draft.revision, &draft.title, &draft.text).await?
        }
        None => context.create_roster(&draft.title, &draft.text).await?,
    };
    let notice =
        format!("Saved, with {}.{skipped}", protocol::text::counted(saved.members.len(), "site"));
    Ok(redirect_with_notice(format!("/rosters/{}/members", saved.row.name), notice))
}

async fn form(context: &Context, slug: Option<&Slug>, draft: Submission) -> Form {
    Form {
        editing: slug.map(|slug| (slug.to_string(), draft.revision.unwrap_or_default())),
        // A failed preview must not cost the text.
        preview: preview(context, &draft.text).await.unwrap_or_default(),
        title: draft.title,
        text: draft.text,
        longest: LONGEST_TEXT,
        most_members: MOST_MEMBERS,
        ..Form::default()
    }
}

async fn show(context: &Context, viewer: &Viewer, form: Form) -> Response {
    let head = Head { wide: true, ..super::head(form.heading()) };
    page::respond(context, viewer, head, || form.view()).await
}
