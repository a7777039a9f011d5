//! The demo's simulated federation, and the quicker settings that let a visitor watch it work.

use std::{path::Path, time::Duration};

use anyhow::{Context as _, Result, ensure};
use protocol::{Clock, FoundBy, Host, SiteKind, Slug, Timestamp};
use sandbox::{Behaviour, Sandbox, Showcase};
use store::{Filter, Location, NewSite, Store};
use tokio::task::JoinSet;

use super::process::Process;
use crate::settings::{Endpoint, Hub, Role, Settings};

const WIKIS: usize = 48;
const PAGES: usize = 600;
const INSTANCES: usize = 80;
const SEED: u64 = 2011;
const EDIT_EVERY: Duration = Duration::from_secs(3);

/// Starts the demo. Its simulated authors write for as long as the returned tasks are kept.
pub(crate) async fn stage(
    mut settings: Settings,
    sites: Option<&Path>,
    folder: &Path,
) -> Result<(Process, JoinSet<()>)> {
    let sandbox = Sandbox::start().await.context("cannot start the simulated federation")?;
    let mut editors = JoinSet::new();
    let mut instances = Vec::new();
    let mut showcase = None;
    if let Some(sites) = sites {
        let wikis = sandbox.load_folder(sites)?;
        ensure!(
            !wikis.is_empty(),
            "{} holds no wikis: each is a folder HOST/pages with a file for each page",
            sites.display()
        );
    } else {
        sandbox.populate(WIKIS, PAGES, SEED, Timestamp::now());
        showcase = Some(sandbox.stage_showcase(SEED, Timestamp::now()));
        instances = sandbox.populate_instances(INSTANCES, SEED);
        let sandbox = sandbox.clone();
        editors.spawn(async move { _ = sandbox.keep_editing(EDIT_EVERY).await });
    }
    let given = settings.rows();
    quicken(&mut settings);
    (settings.role, settings.loopback_only, settings.nameserver) = (Role::All, true, None);
    settings.database = Location::Sqlite(folder.join("demo.db"));
    settings.directory_url = vec![Endpoint(Some(sandbox.directory_url().parse()?))];
    settings.rsscloud_url = Hub::Named(sandbox.hub_url().parse()?);
    settings.outage.canaries = vec![sandbox.canary_url()];
    settings.alerts.webhook = sandbox.webhook_url();
    settings.crawl.proxy.clear();
    for changed in settings.rows().into_iter().filter(|row| !given.contains(row)) {
        settings.origins.note(changed.key, "the demo");
    }

    let process = Process::open(settings, Clock::system(), Some(sandbox.clone())).await?;
    let instances = instances
        .into_iter()
        .map(|host| NewSite::new(host, SiteKind::Instance, FoundBy::Operator))
        .collect();
    process.store.add_sites(instances, process.clock.now()).await?;
    process.services.status.refresh_census().await;
    if let Some(Showcase { wikis, doomed, forgetful }) = showcase {
        let slug = Slug::parse("the-valley").context("a slug")?;
        let markup = Vec::from_iter(wikis.iter().map(Host::as_str)).join("\n");
        process
            .store
            .create_roster(
                &slug,
                None,
                store::RosterEdit::by_operator("The Valley", &markup),
                process.clock.now(),
            )
            .await?;
        let store = process.store.clone();
        // The demo has a wiki whose pages outlive it, and one that the operator can give its pages back.
        editors.spawn(async move {
            until_read(&store, &doomed).await;
            sandbox.set_site(&doomed, Behaviour::HangUp);
            until_read(&store, &forgetful).await;
            // This leaves time for its picture to be fetched.
            tokio::time::sleep(Duration::from_secs(3)).await;
            sandbox.lose_the_mills_disk(Timestamp::now());
        });
    }
    Ok((process, editors))
}

/// Waits until a wiki's pages have been fetched.
async fn until_read(store: &Store, wiki: &Host) {
    let own = Filter { sites: Some(vec![wiki.clone()]), ..Filter::default() };
    let is_read = async || {
        let pages = store.site(wiki).await.ok()??.facts.wiki.pages;
        let items = store.river(&own, None, 100).await.ok()?;
        Some(
            pages > 0
                && items.iter().filter(|item| item.has_changes || item.untouched.is_some()).count()
                    as i64
                    >= pages,
        )
    };
    while is_read().await != Some(true) {
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
}

/// Shortens the demo's intervals, but only in the tables that no settings file has changed.
fn quicken(settings: &mut Settings) {
    let usual = Settings::default();
    let seconds = Duration::from_secs;
    if settings.schedule == usual.schedule {
        (settings.schedule.fastest, settings.schedule.active, settings.schedule.slowest) =
            (seconds(2), seconds(6), seconds(30));
    }
    if settings.instances == usual.instances {
        (settings.instances.fastest, settings.instances.slowest) = (seconds(4), seconds(15));
        settings.instances.floors.values_mut().for_each(|floor| *floor = seconds(6));
    }
    if settings.crawl == usual.crawl {
        (settings.crawl.timeout, settings.crawl.background_rate) = (seconds(5), 0.0);
    }
    if settings.outage == usual.outage {
        (settings.outage.recheck_every, settings.outage.window, settings.outage.min_changes) =
            (seconds(3), seconds(45), 5);
    }
    if settings.discovery == usual.discovery {
        settings.discovery.peers_every = seconds(10);
    }
}
