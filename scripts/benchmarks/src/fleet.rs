//! Three crawlers and two web processes on one PostgreSQL, while crawlers are killed and the
//! database is restarted. It measures nothing but what was lost, repeated or wrongly blamed.

use std::{
    collections::{HashMap, HashSet},
    env,
    path::Path,
    process::Stdio,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use protocol::{Host, Timestamp};
use rand::{RngExt, SeedableRng, rngs::SmallRng};
use sandbox::{Behaviour, Sandbox};
use serde_json::Value;
use store::Store;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::Command,
    task::JoinHandle,
    time::{interval, sleep},
};

use crate::{
    crawling::add_wikis,
    install::{Install, Server, output, playwright, until},
    report,
};

const WIKIS: usize = 2_000;
/// The texts that each wiki's "Diary" page is given, in turn.
const EDITS: [&str; 3] = ["First thoughts.", "Second thoughts.", LAST_EDIT];
const LAST_EDIT: &str = "Last thoughts.";
const EDIT_EVERY: Duration = Duration::from_millis(25);
const SETTINGS: &str = "schedule = { fastest = '10s', active = '20s' }\ncrawl.background_rate = 0";

pub async fn drill(binary: &Path) -> Result<()> {
    let postgres = env::var("BENCH_POSTGRES").context("no PostgreSQL was started")?;
    let sandbox = Sandbox::start().await?;
    let install = Install::new(binary)?.on_postgres(postgres);
    let store = install.store().await?;
    // Each wiki has its own domain, so two requests at once to a domain are two to one wiki.
    let hosts = add_wikis(&sandbox, &store, (0..WIKIS).map(|wiki| format!("wiki-{wiki}"))).await?;
    for host in &hosts {
        sandbox.edit(host, "Welcome", "Come in.", Timestamp::now());
        sandbox.set_site(host, Behaviour::Slow(Duration::from_millis(100)));
    }
    output(install.command(&[], SETTINGS)?.args(["crawl", "--once"])).await?;
    let web = || install.serve(SETTINGS, &["--role", "web"]);
    let webs = [web().await?, web().await?];
    let browser = watch_in_browser(&webs[1]).await?;

    sandbox.take_requests();
    let mut overlaps = Overlaps::default();
    let mut crawlers = Vec::new();
    let mut rng = SmallRng::seed_from_u64(1);
    let mut kills = 0;
    let editors = tokio::spawn(edit(sandbox.clone(), hosts.clone()));
    while !editors.is_finished() {
        while crawlers.len() < 3 {
            crawlers.push(install.serve(SETTINGS, &["--role", "crawler"]).await?);
        }
        sleep(Duration::from_millis(rng.random_range(1000..8000))).await;
        crawlers.swap_remove(rng.random_range(0..3)).kill().await?;
        kills += 1;
        if kills == 12 {
            output(Command::new("bash").args(["-c", "crash_postgres 15"])).await?;
        }
        overlaps.note(&sandbox);
    }
    ensure!(kills > 12, "the edits ended before PostgreSQL was restarted");

    let edited_at = Instant::now();
    let has_all = async || {
        overlaps.note(&sandbox);
        sleep(Duration::from_secs(2)).await;
        river(&webs[0]).await.is_ok_and(|items| last_edits(&items) == WIKIS)
    };
    until("every last edit", Duration::from_secs(300), has_all).await?;
    let took = edited_at.elapsed().as_secs();
    for web in &webs {
        let items = river(web).await?;
        let pages: HashSet<_> = items.iter().map(|item| (&item["site"], &item["slug"])).collect();
        ensure!(last_edits(&items) == WIKIS, "the web processes differ");
        ensure!(items.len() == pages.len(), "{} items for {} pages", items.len(), pages.len());
    }
    browser.await??;
    let checks = overlaps.ensure_none()?;
    ensure_nobody_was_blamed(&store, &hosts).await?;
    let measured = format!(
        "{kills} kills and {checks} checks; all {WIKIS} last edits in both rivers and the browser, \
         {took} s after the last; no repeat, overlap or blame"
    );
    report("three crawlers and two web processes, under fire", measured);
    Ok(())
}

async fn edit(sandbox: Sandbox, hosts: Vec<Host>) {
    let mut pace = interval(EDIT_EVERY);
    for text in EDITS {
        for host in &hosts {
            pace.tick().await;
            sandbox.edit(host, "Diary", text, Timestamp::now());
        }
    }
}

/// Returns once the tab is live. The task ends when the tab has had every last edit.
async fn watch_in_browser(web: &Server) -> Result<JoinHandle<Result<()>>> {
    let mut browser = playwright("fleet")
        .envs([("RIVER", web.url("/")), ("WORDS", LAST_EDIT.into()), ("TIMES", WIKIS.to_string())])
        .stdout(Stdio::piped())
        .kill_on_drop(true)
        .spawn()?;
    let mut lines = BufReader::new(browser.stdout.take().context("no output")?).lines();
    while lines.next_line().await?.context("the browser never went live")? != "watching" {}
    Ok(tokio::spawn(async move {
        let mut said = String::new();
        while let Some(line) = lines.next_line().await? {
            said += &format!("{line}\n");
        }
        ensure!(browser.wait().await?.success(), "in the browser: {said}");
        Ok(())
    }))
}

async fn river(web: &Server) -> Result<Vec<Value>> {
    let mut items = Vec::new();
    let mut before = String::new();
    loop {
        let page = web.get(&format!("/api/v1/river?limit=500&before={before}"), "identity").await?;
        let page: Value = serde_json::from_slice(&page)?;
        items.extend_from_slice(page["items"].as_array().context("no items")?);
        let Some(next) = page["next"].as_str() else { return Ok(items) };
        before = next.into();
    }
}

fn last_edits(items: &[Value]) -> usize {
    items.iter().filter(|item| item["html"] == LAST_EDIT).count()
}

#[derive(Default)]
struct Overlaps {
    checks: usize,
    most_at_once: HashMap<Host, usize>,
    /// The wikis that were asked for their roll. That request is not a check, and may overlap one.
    asked_for_roll: HashSet<Host>,
}

impl Overlaps {
    fn note(&mut self, sandbox: &Sandbox) {
        for request in sandbox.take_requests() {
            self.checks += usize::from(request.path.ends_with("/sitemap.json"));
            if request.path.ends_with("/roll") {
                self.asked_for_roll.insert(request.host.clone());
            }
            let most = self.most_at_once.entry(request.host).or_default();
            *most = request.at_once.max(*most);
        }
    }

    /// Returns how many checks were seen.
    fn ensure_none(mut self) -> Result<usize> {
        self.most_at_once.retain(|host, most| *most > 1 && !self.asked_for_roll.contains(host));
        ensure!(self.most_at_once.is_empty(), "checked by two at a time: {:?}", self.most_at_once);
        Ok(self.checks)
    }
}

async fn ensure_nobody_was_blamed(store: &Store, hosts: &[Host]) -> Result<()> {
    for site in store.sites_in_order(hosts).await? {
        let has_failed = site.health.checks().any(|check| !check.went_well);
        let was_always_up = store.state_changes(site.id).await?.len() == 1;
        ensure!(
            was_always_up && !has_failed,
            "{} was blamed: {}",
            site.host,
            site.health.recent_checks
        );
    }
    let incidents = store.incidents(None, 10).await?;
    ensure!(incidents.is_empty(), "there were incidents: {incidents:?}");
    Ok(())
}
