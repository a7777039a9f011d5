//! What a server says when it starts.

use anyhow::Result;
use app::pages::assets::Assets;
use protocol::{SiteKind, text::counted};

use super::{process::Process, report::say};
use crate::settings::Role;

pub(crate) async fn introduce(
    process: &Process,
    is_listening: bool,
    assets: &Assets,
) -> Result<()> {
    let settings = &process.settings;
    let census = process.services.status.census();
    let mut lines = Vec::new();
    if is_listening {
        lines.push(format!("Listening on {}", settings.local_address()));
    }
    let lifetime = if process.sandbox.is_some() { " (deleted on exit)" } else { "" };
    lines.push(format!("Data in {}{lifetime}", process.store.location()));
    let count = |kind, noun| counted(census.count(Some(kind), None) as usize, noun);
    let mut known = count(SiteKind::Wiki, "known wiki");
    if census.count(Some(SiteKind::Instance), None) > 0 {
        known = format!("{known} and {}", count(SiteKind::Instance, "instance"));
    }
    let directories: Vec<String> =
        settings.directory_urls().map(|url| policy::settings::directory_name(url, true)).collect();
    lines.push(match directories.as_slice() {
        _ if settings.role == Role::Web => {
            "Not crawling: that is left to a process with --role crawler".into()
        }
        _ if process.sandbox.is_some() => {
            "Crawling a simulated federation on loopback: nothing leaves this machine".into()
        }
        [] if census.total() == 0 => {
            "Nothing to crawl yet: add a wiki with `tributary add HOST`, or sign in and make a roster".into()
        }
        [] => format!("Crawling {known}"),
        names => format!("Crawling {known}, and those listed at {}", names.join(", ")),
    });
    let only = Vec::from_iter(settings.discovery.only.iter().map(ToString::to_string));
    if !only.is_empty() {
        lines.push(format!("Keeping to {}", only.join(", ")));
        if settings.outage.canaries.is_empty() {
            eprintln!(
                "WARNING: set outage.canaries, or the death of your farm cannot be told from a failure of this machine's network."
            );
        }
    }
    if settings.role != Role::Crawler {
        lines.extend(
            process.services.account.sign_in_link().await?.map(|link| format!("Sign in: {link}")),
        );
        if assets.script.is_none() {
            eprintln!(
                "WARNING: this build has no WASM, so pages are not live. Run `rustup target add wasm32-unknown-unknown` and build again."
            );
        }
    }
    let _no_reason_to_stop_serving = say(lines.join("\n"));
    Ok(())
}
