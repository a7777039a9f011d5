//! Making and editing local rosters. A refused form always comes back with its text.

use std::sync::Arc;

use app::{
    data::rosters::ParsedRoster,
    pages::{
        document::{Head, Section},
        rosters::form::Form,
    },
};
use axum::{
    Json,
    extract::{FromRequestParts, Multipart, Path, RawQuery, State, multipart::MultipartRejection},
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
};
use policy::rules::keeping::Caps;
use protocol::{Slug, text::counted};
use service::{
    Secret, Services,
    river::{RiverQuery, parameter},
    rosters::{Curator, Draft, Saved, local_slug},
};

use super::{
    sharing, starting,
    submission::{Submission, some_of},
};
use crate::{
    http::{
        cookies::redirect_with_notice,
        curator::{Curating, remember},
        failure::{Failure, PageError, sentence},
        page::Page,
    },
    state::AppState,
    views::{
        roster_deletion::{explain_if_deleted, included_by},
        roster_preview::preview,
    },
};

type Body = Result<Multipart, MultipartRejection>;

/// The extractors that these handlers share.
#[derive(FromRequestParts)]
#[from_request(state(AppState))]
pub(super) struct Asked {
    #[from_request(via(State))]
    services: Arc<Services>,
    curating: Curating,
    page: Page,
    headers: HeaderMap,
}

pub(super) async fn blank(asked: Asked, RawQuery(raw): RawQuery) -> Result<Response, PageError> {
    let services = &asked.services;
    let viewer = asked.page.viewer;
    let raw = raw.unwrap_or_default();
    services.rosters.require_keeping(viewer)?;
    let query = RiverQuery::parse(&raw)?;
    let copies = parameter(&raw, "copies")?;
    services.rivers.prepare(viewer, &query).await?;
    let (draft, lacking) = starting::draft(services, viewer, &query, copies).await?;
    Ok(asked.show(Form { lacking, ..asked.form(None, Submission::new(draft, None)).await }))
}

pub(super) async fn open(asked: Asked, Path(slug): Path<String>) -> Result<Response, PageError> {
    let rosters = &asked.services.rosters;
    let slug = local_slug(&slug)?;
    let answer = match rosters.open(asked.curator(), &slug).await {
        Ok(row) => {
            let submission =
                Submission::new(Draft { title: row.title, text: row.text }, Some(row.revision));
            Ok(asked.show(asked.form(Some(&slug), submission).await))
        }
        Err(error) => sharing::or_locked(rosters, &asked.page, &slug, Err(error.into())).await,
    };
    explain_if_deleted(rosters, asked.curator(), &asked.page, &slug, answer).await
}

pub(super) async fn create(asked: Asked, body: Body) -> Result<Response, PageError> {
    asked.submit(None, body).await
}

pub(super) async fn update(
    asked: Asked,
    Path(slug): Path<String>,
    body: Body,
) -> Result<Response, PageError> {
    asked.submit(Some(&local_slug(&slug)?), body).await
}

/// Returns the rows and markup that the editor's form amounts to, without storing anything.
pub(super) async fn read(
    State(services): State<Arc<Services>>,
    body: Body,
) -> Result<Json<ParsedRoster>, Failure> {
    let reading = async {
        let mut submission = Submission::read(body).await?;
        let report = submission.settle()?;
        submission.draft.check_size()?;
        let rows = preview(&services, &submission.draft.text).await?.rows;
        Ok(Json(ParsedRoster {
            rows,
            names: submission.names_json(),
            markup: submission.draft.text,
            table: submission.table,
            report,
        }))
    };
    reading.await.map_err(for_the_editor)
}

fn for_the_editor(failure: Failure) -> Failure {
    Failure { message: sentence(&failure.message), ..failure }
}

impl Asked {
    fn curator(&self) -> &Curator {
        &self.curating.0
    }

    /// Returns whether the editor's script sent this request. It wants JSON, with the next address
    /// or an error.
    fn is_from_script(&self) -> bool {
        self.headers.get(header::ACCEPT).is_some_and(|accept| accept == "application/json")
    }

    async fn submit(&self, slug: Option<&Slug>, body: Body) -> Result<Response, PageError> {
        let mut submission = match Submission::read(body).await {
            Ok(submission) => submission,
            Err(failure) if self.is_from_script() => {
                return Ok(for_the_editor(failure).into_response());
            }
            Err(failure) => {
                // A visitor who may not save is told that, rather than what is wrong with the form.
                match slug {
                    Some(slug) => drop(self.services.rosters.open(self.curator(), slug).await?),
                    None => self.services.rosters.require_keeping(self.page.viewer)?,
                }
                return Err(failure.into());
            }
        };
        let failure = match self.save(slug, &mut submission).await {
            Ok(response) => return Ok(response),
            Err(failure) => for_the_editor(failure),
        };
        if self.is_from_script() {
            return Ok(failure.into_response());
        }
        let is_gone = failure.status == StatusCode::NOT_FOUND;
        let advice =
            if is_gone { " Your text is kept below: save it as a new roster." } else { "" };
        let mut form = self.form_without_preview(slug.filter(|_| !is_gone), submission);
        self.add_preview(&mut form).await;
        form.refusal = Some(format!("Not saved. {}{advice}", failure.message));
        form.needs_sign_in = failure.status == StatusCode::UNAUTHORIZED;
        Ok((failure.status, self.show(form)).into_response())
    }

    async fn save(
        &self,
        slug: Option<&Slug>,
        submission: &mut Submission,
    ) -> Result<Response, Failure> {
        let Services { rosters, base, .. } = &*self.services;
        let viewer = self.curator().viewer;
        let report = submission.settle()?;
        if submission.table.is_some() {
            return Err(Failure::bad_request(
                "say what each column of the table holds, and save again",
            ));
        }
        if submission.as_operator && !viewer.is_operator() {
            return Err(Failure::new(
                StatusCode::UNAUTHORIZED,
                "your session has ended: sign in, and save again",
            ));
        }
        let draft = &submission.draft;
        let saved = match slug {
            Some(slug) => rosters.save(self.curator(), slug, submission.revision, draft).await,
            None => rosters.create(viewer, draft, submission.form.as_ref()).await,
        }?;
        if !submission.names.is_empty() {
            let maker = saved.secret.clone().map(|secret| Curator::new(viewer, [secret]));
            let slug = local_slug(&saved.roster.row.name)?;
            rosters
                .name_members(
                    maker.as_ref().unwrap_or(self.curator()),
                    &slug,
                    &submission.names,
                    None,
                )
                .await?;
        }
        let next = format!("/rosters/{}/members", saved.roster.row.name);
        let mut response =
            redirect_with_notice(&next, format!("{} {report}", outcome(&saved)).trim());
        saved
            .secret
            .inspect(|secret| remember(&mut response, base, &saved.roster.row.name, secret));
        if self.is_from_script() {
            let cookies = response
                .headers()
                .get_all(header::SET_COOKIE)
                .iter()
                .map(|cookie| (header::SET_COOKIE, cookie.clone()));
            response = (HeaderMap::from_iter(cookies), Json(next)).into_response();
        }
        Ok(response)
    }

    fn form_without_preview(&self, slug: Option<&Slug>, submission: Submission) -> Form {
        let is_operator = submission.as_operator || self.page.viewer.is_operator();
        let names = submission.names_json();
        let token = submission.form.unwrap_or_else(Secret::random);
        let mut hidden = vec![match slug {
            Some(_) => (
                "revision",
                submission.revision.map(|revision| revision.to_string()).unwrap_or_default(),
            ),
            None => ("form", token.reveal().to_owned()),
        }];
        hidden.push(("names", names));
        hidden.extend(is_operator.then(|| ("as_operator", "true".into())));
        let caps = Caps::of(!is_operator);
        Form {
            slug: slug.map(Slug::to_string),
            title: submission.draft.title,
            text: submission.draft.text,
            hidden,
            table: submission.table,
            longest: caps.bytes,
            most_members: caps.sites,
            is_for_a_visitor: !is_operator,
            ..Form::default()
        }
    }

    async fn add_preview(&self, form: &mut Form) {
        form.rows = preview(&self.services, &form.text).await.unwrap_or_default().rows;
    }

    async fn form(&self, slug: Option<&Slug>, submission: Submission) -> Form {
        let mut form = self.form_without_preview(slug, submission);
        self.add_preview(&mut form).await;
        if let Some(slug) = slug {
            form.included_by =
                included_by(&self.services.rosters, self.curator(), slug).await.unwrap_or_default();
        }
        form
    }

    fn show(&self, form: Form) -> Response {
        let head = Head {
            is_kept_from_search_engines: true,
            ..Head::wide(form.heading(), Section::Rosters)
        };
        self.page.respond_with_secret(head, || form.view())
    }
}

fn outcome(saved: &Saved) -> String {
    let mut words = format!("Saved, with {}.", counted(saved.roster.members.len(), "site"));
    if saved.lacked_its_base {
        words.push_str(" It was saved many times since this edit began, so nothing was removed, by you or by them: check it under Versions.");
    } else if !saved.lost.is_empty() {
        let lost = some_of(saved.lost.iter().cloned());
        words.push_str(&format!(" Somebody else saved meanwhile, and these changes could not be kept: {lost}. Their save is under Versions."));
    } else if saved.was_merged {
        words.push_str(" Somebody else saved meanwhile, and their changes are kept too.");
    }
    if saved.untried > 0 {
        words.push_str(&format!(
            " {} that Tributary does not know will not be tried yet, as your network has named many today: save again tomorrow.",
            counted(saved.untried, "site")
        ));
    }
    words
}
