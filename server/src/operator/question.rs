//! Answers a wiki's owner, who needs no login: is my wiki here and, if not, why?

use std::time::Duration;

use app::{
    pages::sites::question::{Answer, question},
    ui::widgets::{Tone, Verdict},
};
use axum::{
    Form,
    extract::{Query, State},
    response::Response,
};
use policy::site::{Facts, Site};
use protocol::{Host, SiteKind, SiteState, text::counted};
use serde::Deserialize;

use super::{Viewer, narrow_head, redirect_with_notice, wording};
use crate::{
    context::Context,
    failure::Failure,
    page::{self, PageError, sentence},
    visitor::Visitor,
};

/// How long "try it now" waits for a known wiki's check, and how often it looks.
const LONGEST_WAIT: Duration = Duration::from_secs(5);
const GLANCE: Duration = Duration::from_millis(100);

#[derive(Deserialize)]
pub(super) struct Asked {
    #[serde(default)]
    host: String,
}

pub(super) async fn ask(
    State(context): State<Context>,
    viewer: Viewer,
    Query(asked): Query<Asked>,
) -> Result<Response, PageError> {
    let answer = match Host::parse(&asked.host) {
        _ if asked.host.trim().is_empty() => None,
        Ok(host) => Some(answer(&context, host).await?),
        Err(error) => {
            let verdict =
                Verdict::new(Tone::Bad, "That is no address.", sentence(&error.to_string()));
            Some(Answer { verdict, to_try: None, links: Vec::new() })
        }
    };
    let head = narrow_head("Is my wiki here?");
    Ok(page::respond(&context, &viewer, head, || question(asked.host, answer)).await)
}

pub(super) async fn try_it(
    State(context): State<Context>,
    visitor: Visitor,
    Form(asked): Form<Asked>,
) -> Result<Response, PageError> {
    let host = Host::parse(&asked.host).map_err(|error| Failure::bad_request(error.to_string()))?;
    let notice = match context.store.site(&host).await?.filter(|site| !site.candidate) {
        Some(site) if site.kind == SiteKind::Wiki => check_again(&context, site).await?.into(),
        _ => match context.admit(&host, visitor).await {
            Ok(_) => "It answered, and was added.".into(),
            Err(failure) => sentence(&failure.message),
        },
    };
    Ok(redirect_with_notice(format!("/is-my-wiki-here?host={host}"), notice))
}

/// However often it is asked for, a wiki is checked no more than the fastest schedule would.
async fn check_again(context: &Context, site: Site) -> store::Result<&'static str> {
    let (now, rest) = (context.now(), context.settings.schedule.fastest);
    let soonest = site.health.checked_at.map_or(now, |last| now.max(last + rest));
    if soonest < site.schedule.next_check_at && site.schedule.pinned_ms.is_none() {
        let hosts = [site.host.clone()];
        context.store.edit_sites(&hosts, now, |site| site.check_at(soonest)).await?;
    }
    for _ in 0..LONGEST_WAIT.div_duration_f64(GLANCE) as u32 {
        match context.store.site(&site.host).await? {
            Some(latest) if latest.health.checked_at != site.health.checked_at => {
                return Ok("It was just tried.");
            }
            Some(latest) if latest.schedule.next_check_at <= now + LONGEST_WAIT => {
                tokio::time::sleep(GLANCE).await
            }
            _ => break,
        }
    }
    Ok("It is in line to be tried. Look again in a minute.")
}

async fn answer(context: &Context, host: Host) -> store::Result<Answer> {
    let last_word = |tone, headline, detail: &str| {
        Ok(Answer {
            verdict: Verdict::new(tone, headline, detail),
            to_try: None,
            links: Vec::new(),
        })
    };
    if context.store.blocks().await?.iter().any(|block| block.matches(&host)) {
        return last_word(Tone::Bad, "No.", "The operator of this service has blocked it.");
    }
    let site = context.store.site(&host).await?;
    let cause = site
        .as_ref()
        .and_then(|site| site.health.last_error())
        .map(|error| format!(" Last error: {error}."));
    let cause = cause.unwrap_or_default();
    let mut links = Vec::new();
    let (tone, headline, detail) = match site {
        Some(site) if site.kind == SiteKind::Instance && !site.candidate => {
            return last_word(
                Tone::Quiet,
                "No.",
                "It is known as a fediverse instance, not a wiki.",
            );
        }
        Some(site) if site.health.state == SiteState::Private => {
            let detail = "It wants a login, or its robots.txt keeps us out, so it is not shown.";
            (Tone::Warn, "No, it is private.", format!("{detail}{cause}"))
        }
        Some(site) if site.candidate && site.health.checked_at.is_some() => {
            let detail = "It was tried, and gave no sitemap with pages at /system/sitemap.json.";
            (Tone::Bad, "No.", format!("{detail}{cause}"))
        }
        Some(Site { facts: Facts { alias_of: Some(home), .. }, .. }) => {
            links = vec![
                ("Its river", app::ui::flag::site_river(home.as_str())),
                ("Its feed", wording::feed(&home)),
            ];
            (
                Tone::Good,
                "Yes, under another name.",
                format!("It is the same wiki as {home}, and is read there."),
            )
        }
        Some(site) if !site.candidate => {
            if site.facts.wiki.pages > 0 {
                links = vec![
                    ("Its river", app::ui::flag::site_river(host.as_str())),
                    ("Its feed", wording::feed(&host)),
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
    Ok(Answer { verdict, to_try: Some(host.to_string()), links })
}
