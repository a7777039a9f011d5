//! The dashboard's first line: is all well and, if not, whose fault is it?

use app::ui::widgets::{Tone, Verdict};
use model::text::grouped;
use policy::outage::incident::Factor;
use protocol::{Host, IncidentKind, SiteState, Timestamp, TroubleKind, text::counted};
use service::status::{CrawlerState, LONGEST_SILENCE, Report};
use store::{Census, Incident};

use crate::http::failure::sentence;

/// Sums up the crawl's health. `open` holds the incidents that have not ended, and `failing_jobs`
/// the names of the jobs that are failing.
pub(super) fn judge(
    status: &Report,
    open: &[Incident],
    census: &Census,
    failing_jobs: &[&str],
    emptied: &[Host],
    has_directory: bool,
    now: Timestamp,
) -> Verdict {
    let of_kind = |kind| open.iter().filter(move |incident| incident.kind == kind);
    let theirs: Vec<_> =
        of_kind(IncidentKind::MassFailure).map(|it| sentence(&it.summary)).collect();
    let total = census.total();
    let up = census.in_state(SiteState::Up);
    let tally = format!("{} of {} up.", grouped(up), counted(total as usize, "site"));
    let trouble = |kinds: [TroubleKind; 2]| {
        kinds
            .iter()
            .find_map(|kind| status.troubles.get(kind))
            .map(|trouble| sentence(&trouble.message))
    };
    let (tone, headline, detail) = if let Some(trouble) =
        trouble([TroubleKind::Database, TroubleKind::Files])
    {
        (Tone::Bad, "The fault is ours.", trouble)
    } else if let Some(outage) = of_kind(IncidentKind::Outage).next() {
        let detail = format!("{} The crawler resumes by itself.", sentence(&outage.summary));
        (Tone::Bad, "The fault is ours.", detail)
    } else if of_kind(IncidentKind::Pause).next().is_some() {
        (Tone::Warn, "Paused by the operator.", "No site is checked until it is resumed.".into())
    } else if status.crawler == CrawlerState::Paused {
        (Tone::Bad, "The fault is ours.", status.notice.clone().unwrap_or_default())
    } else if status.crawler_seen_at.is_none_or(|seen| now.since(seen) > LONGEST_SILENCE) {
        let detail = "Nothing is checked until a process runs with the role all or crawler.";
        (Tone::Bad, "No crawler is running.", detail.into())
    } else if status.crawler == CrawlerState::Verifying {
        let detail = status.notice.as_deref().unwrap_or("the crawler is testing its own network");
        (Tone::Warn, "Finding out whose fault it is.", sentence(detail))
    } else if !theirs.is_empty() {
        (Tone::Warn, "The fault is theirs.", format!("{} Our network is fine.", theirs.join(" ")))
    } else if let [first, others @ ..] = emptied {
        let who = match others.len() {
            0 => format!("{first} has lost most of its"),
            more => format!("{first} and {} have lost most of their", counted(more, "more wiki")),
        };
        let detail =
            format!("{who} pages. Those are withheld, and the operator can still read them.");
        (Tone::Warn, "Pages were lost.", detail)
    } else if total == 0 {
        let or_wait = if has_directory { ", or wait for the directory" } else { "" };
        (Tone::Quiet, "No sites yet.", format!("Add some under Sites{or_wait}."))
    } else if census.overdue() * 20 > total {
        let overdue = counted(census.overdue() as usize, "site");
        (Tone::Warn, "Falling behind.", format!("{overdue} overdue. {tally}"))
    } else if up == 0 && census.unreachable() > 0 {
        (Tone::Warn, "No site is up.", "Each site’s page says what went wrong.".into())
    } else if !failing_jobs.is_empty() {
        let detail = format!("{tally} Failing: {}.", failing_jobs.join(", ").to_lowercase());
        (Tone::Warn, "Crawling, with a snag.", detail)
    } else if let Some(past) = trouble([TroubleKind::Clock, TroubleKind::Off]) {
        (Tone::Good, "All is well again.", format!("{tally} {past}"))
    } else {
        (Tone::Good, "All is well.", tally)
    };
    let to_emptied =
        emptied.first().map(|_| ("See the emptied wikis".into(), "/changes?what=emptied".into()));
    Verdict {
        links: open.iter().filter_map(link).chain(to_emptied).collect(),
        ..Verdict::new(tone, headline, detail)
    }
}

/// Returns the text and address of a link to the page that lists an incident's affected sites.
fn link(incident: &Incident) -> Option<(String, String)> {
    let words = match (incident.kind, incident.factor()) {
        (IncidentKind::Outage, _) => "See the outage and its sites".into(),
        (_, Some(Factor::Farm(domain))) => format!("See the wikis of {domain}"),
        (_, Some(Factor::Release { software, version })) => {
            format!("See the instances on {software} {version}")
        }
        (IncidentKind::MassFailure, _) => {
            format!("See the {}", counted(incident.sites as usize, "site"))
        }
        _ => return None,
    };
    Some((words, format!("/incidents/{}", incident.id)))
}
