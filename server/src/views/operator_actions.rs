//! The operator's actions that a site's form and a farm's form share, and the notices that follow
//! them.

use std::time::Duration;

use policy::settings::DAY;
use protocol::{Host, HostPattern, text::counted};
use service::{Operator, Services, sites::Unblocked, status::CrawlerState};

pub const HOW_TO_WRITE_AN_INTERVAL: &str =
    "Write an interval from 1s to 365d, such as 30s, 5m or 2h.";

pub fn interval(typed: &str) -> Option<Duration> {
    let allowed = Duration::from_secs(1)..=365 * DAY;
    // The rest keeps its case, since `M` means months.
    let words = typed.split_whitespace().skip_while(|word| word.eq_ignore_ascii_case("every"));
    humantime::parse_duration(&Vec::from_iter(words).join(" "))
        .ok()
        .filter(|interval| allowed.contains(interval))
}

pub async fn check(
    services: &Services,
    operator: Operator,
    hosts: &[Host],
) -> service::Result<String> {
    let (due, waiting) = services.moderation.check(operator, hosts).await?;
    let due = counted(due, "site");
    let mut notice = match services.status.report().await?.crawler {
        CrawlerState::Paused => {
            format!("The crawl is paused: {due} will be checked when it resumes.")
        }
        _ => format!("{due} will be checked now."),
    };
    if waiting > 0 {
        notice += &format!(" Left out, as blocked or having asked us to wait: {waiting}.");
    }
    Ok(notice)
}

pub fn blocked(patterns: &[HostPattern]) -> String {
    match patterns {
        [only] => format!("Blocked {only}."),
        several => format!("Blocked {}.", counted(several.len(), "site")),
    }
}

pub fn unblocked(Unblocked { lifted, staying }: Unblocked) -> String {
    let mut notice = format!("Unblocked {}.", counted(lifted, "site"));
    if !staying.is_empty() {
        notice += &format!(" Still on the block list: {}.", staying.join(", "));
    }
    notice
}
