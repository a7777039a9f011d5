//! Answers a wiki's owner, who needs no login: is my wiki here and, if not, why?

use std::sync::Arc;

use app::{
    pages::{
        document::{Head, Section},
        sites::question::{Answer, question},
    },
    ui::widgets::{Tone, Verdict},
};
use axum::{
    Form,
    extract::{Query, State},
    response::Response,
};
use policy::site::{Facts, Site};
use protocol::{Fault, Host, SiteKind, SiteState, text::counted};
use serde::Deserialize;
use service::sites::{Admission, Standing, Tried};

use crate::{
    http::{
        context::Anyone,
        cookies::redirect_with_notice,
        failure::{Failure, PageError, sentence},
        page::Page,
    },
    views::site as wording,
};

#[derive(Deserialize)]
pub(super) struct Asked {
    #[serde(default)]
    host: String,
}

pub(super) async fn ask(
    State(admission): State<Arc<Admission>>,
    page: Page,
    Query(asked): Query<Asked>,
) -> Result<Response, PageError> {
    let answer = match Host::parse(&asked.host) {
        _ if asked.host.trim().is_empty() => None,
        Ok(host) => Some(answer(admission.standing(page.viewer, &host).await?, host)),
        Err(error) => {
            let verdict =
                Verdict::new(Tone::Bad, "That is no address.", sentence(&error.to_string()));
            Some(Answer { verdict, to_try: None, links: Vec::new() })
        }
    };
    let head = Head::new("Is my wiki here?", Section::None);
    Ok(page.respond(head, || question(asked.host, answer)))
}

pub(super) async fn try_it(
    State(admission): State<Arc<Admission>>,
    Anyone(viewer): Anyone,
    Form(asked): Form<Asked>,
) -> Result<Response, PageError> {
    let host = Host::parse(&asked.host).map_err(|error| Failure::bad_request(error.to_string()))?;
    let notice = match admission.try_now(viewer, &host).await {
        Ok(Tried::Added) => "It answered, and was added.".into(),
        Ok(Tried::Checked) => "It was just tried.".into(),
        Ok(Tried::Queued) => "It is in line to be tried. Look again in a minute.".into(),
        Err(error) => sentence(&error.message),
    };
    Ok(redirect_with_notice(format!("/is-my-wiki-here?host={host}"), notice))
}

fn answer(standing: Standing, host: Host) -> Answer {
    let final_answer = |tone, headline, detail: &str| Answer {
        verdict: Verdict::new(tone, headline, detail),
        to_try: None,
        links: Vec::new(),
    };
    let site = match standing {
        Standing::Blocked => {
            return final_answer(Tone::Bad, "No.", "The operator of this service has blocked it.");
        }
        Standing::Unknown => None,
        Standing::Known(site) => Some(*site),
    };
    let cause = site
        .as_ref()
        .and_then(|site| site.health.last_error())
        .map(|error| format!(" Last error: {error}."));
    let cause = cause.unwrap_or_default();
    let mut links = Vec::new();
    let (tone, headline, detail) = match site {
        Some(site) if site.kind == SiteKind::Instance && !site.candidate => {
            return final_answer(
                Tone::Quiet,
                "No.",
                "It is known as a fediverse instance, not a wiki.",
            );
        }
        Some(site) if site.health.state == SiteState::Private => {
            let detail = match site.health.fault {
                Some(Fault::Refused) => {
                    "Its server refuses our requests, so it is not shown. If it is meant to be public, ask whoever runs the server to let Tributary in."
                }
                _ => "It has opted out or wants a login, so it is not shown.",
            };
            (Tone::Warn, "No, it is private.", format!("{detail}{cause}"))
        }
        Some(site) if site.candidate && site.health.checked_at.is_some() => {
            let detail = "It was tried, and no pages could be taken from its /system/sitemap.json.";
            (Tone::Bad, "No.", format!("{detail}{cause}"))
        }
        Some(Site { facts: Facts { alias_of: Some(canonical), .. }, .. }) => {
            links = vec![
                ("Its river", app::ui::flag::site_river(canonical.as_str())),
                ("Its feed", wording::feed(&canonical)),
            ];
            (
                Tone::Good,
                "Yes, under another name.",
                format!("It is the same wiki as {canonical}, and is read there."),
            )
        }
        Some(site) if !site.candidate => {
            if site.facts.wiki.pages > 0 {
                links = vec![
                    ("Its river", app::ui::flag::site_river(host.as_str())),
                    ("Its feed", wording::feed(&host)),
                    ("A feed that says when it is down", format!("/changes.xml?site={host}")),
                ];
            }
            let schedule = wording::interval_with_reasons(&site);
            match site.health.state {
                SiteState::Up => {
                    let pages = counted(site.facts.wiki.pages as usize, "page");
                    (
                        Tone::Good,
                        "Yes.",
                        format!("It has {pages}, and is checked {schedule}.{cause}"),
                    )
                }
                SiteState::New => {
                    (Tone::Quiet, "Nearly.", format!("It is known, but not read yet.{cause}"))
                }
                _ => (
                    Tone::Bad,
                    "Yes, but we cannot reach it.",
                    format!("It is tried {schedule}.{cause}"),
                ),
            }
        }
        _ => (
            Tone::Quiet,
            "Not yet.",
            "If it answers with a sitemap that has pages, it joins.".into(),
        ),
    };
    let verdict = Verdict::new(tone, headline, detail);
    Answer { verdict, to_try: Some(host.to_string()), links }
}
