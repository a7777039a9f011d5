//! What every test starts from: a sandbox, a database, a clock, and a crawler between them.

use std::time::{Duration, Instant};

use crawler::{Crawler, Scheduler};
use fetch::{Client, Network};
use policy::{schedule::Crawling, site::Site};
use protocol::{Clock, FoundBy, Host, SiteKind, SiteState, Timestamp, search::Query};
use sandbox::{Instance, Sandbox};
use store::{Filter, Incident, NewSite, RiverItem, Store};

use crate::database::Database;

pub use policy::settings::{DAY, HOUR, MINUTE};

pub const SECOND: Duration = Duration::from_secs(1);
pub const SITEMAP: &str = "/system/sitemap.json";
pub const START: Timestamp = Timestamp(1_760_000_000_000);

pub struct Story {
    pub sandbox: Sandbox,
    pub store: Store,
    pub clock: Clock,
    pub client: Client,
    pub crawler: Crawler,
    settings: Crawling,
    network: Network,
    pub database: Database,
}

impl Story {
    pub async fn begin() -> Self {
        Self::with(|_, _| {}).await
    }

    /// With nothing quickened.
    pub async fn at_defaults() -> Self {
        Self::with(|settings, _| *settings = Crawling::default()).await
    }

    pub async fn with(adjust: impl FnOnce(&mut Crawling, &Sandbox)) -> Self {
        let sandbox = Sandbox::start().await.unwrap();
        let mut settings = Crawling::default();
        settings.crawl.background_rate = 0.0;
        // Real time, and so generous enough for a busy machine.
        settings.crawl.timeout = MINUTE;
        adjust(&mut settings, &sandbox);
        let network = Network {
            loopback_only: true,
            nameserver: Some(sandbox.nameserver()),
            contact: "https://river.example/about".into(),
            extra_root: Some(sandbox.root_certificate()),
            ..Network::default()
        };
        let (database, clock) = (Database::new().await, Clock::manual(START));
        let (store, client, crawler) = process(&database, &network, &settings, &clock).await;
        Self { sandbox, store, clock, client, crawler, settings, network, database }
    }

    /// Forgets everything that is not in the database.
    pub async fn restart(&mut self) {
        (self.store, self.client, self.crawler) =
            process(&self.database, &self.network, &self.settings, &self.clock).await;
    }

    pub async fn restart_without_dns(&mut self) {
        self.network.nameserver = None;
        self.restart().await;
    }

    pub async fn second_crawler(&self) -> Crawler {
        process(&self.database, &self.network, &self.settings, &self.clock).await.2
    }

    pub async fn second_client(&self) -> Client {
        process(&self.database, &self.network, &self.settings, &self.clock).await.1
    }

    pub fn now(&self) -> Timestamp {
        self.clock.now()
    }

    pub async fn add(&self, hosts: &[Host], kind: SiteKind) {
        let sites = hosts.iter().map(|host| NewSite::new(host.clone(), kind, FoundBy::Operator));
        self.store.add_sites(sites.collect(), self.now()).await.unwrap();
    }

    /// An active wiki whose one page, "Welcome", is a day old. The crawler has not heard of it.
    pub fn unknown_wiki(&self, name: &str) -> Host {
        let host = self.sandbox.add_wiki(name);
        self.sandbox.edit(&host, "Welcome", "Come in.", self.now() - DAY);
        host
    }

    /// The same, added but not yet crawled.
    pub async fn wiki(&self, name: &str) -> Host {
        let host = self.unknown_wiki(name);
        self.add(std::slice::from_ref(&host), SiteKind::Wiki).await;
        host
    }

    pub async fn crawled_wiki(&self, name: &str) -> Host {
        let host = self.wiki(name).await;
        self.crawl().await;
        host
    }

    /// `count` wikis, with their number in place of the `#` in `pattern`.
    pub async fn wikis(&self, pattern: &str, count: usize) -> Vec<Host> {
        let wiki = |number: usize| self.unknown_wiki(&pattern.replace('#', &number.to_string()));
        let hosts: Vec<_> = (0..count).map(wiki).collect();
        self.add(&hosts, SiteKind::Wiki).await;
        hosts
    }

    pub async fn instance(&self, name: &str, instance: Instance) -> Host {
        let host = self.sandbox.add_instance(name, instance);
        self.add(std::slice::from_ref(&host), SiteKind::Instance).await;
        host
    }

    pub fn edit(&self, host: &Host, title: &str, text: &str) {
        self.sandbox.edit(host, title, text, self.now());
    }

    pub async fn crawl(&self) {
        self.crawler.run_until_idle().await.unwrap();
    }

    pub async fn make_due(&self, host: &Host) {
        let (hosts, now) = (std::slice::from_ref(host), self.now());
        self.store.edit_sites(hosts, now, |site| site.check_at(now)).await.unwrap();
    }

    /// Has another process make the visits that are due, and keep their reports for now.
    pub async fn unstored_visits(&self) -> Visits {
        let mut scheduler = Scheduler::new(&self.second_crawler().await);
        scheduler.step().await.unwrap();
        assert!(!scheduler.under_way().is_empty(), "no visit was due");
        until("the visits to end", async || scheduler.under_way().is_empty()).await;
        Visits(scheduler)
    }

    /// Jumps ahead, and does what is due then.
    pub async fn after(&self, span: Duration) {
        self.clock.advance(span);
        self.crawl().await;
    }

    pub async fn pass(&self, span: Duration, step: Duration) {
        for _ in 0..span.as_millis() / step.as_millis() {
            self.after(step).await;
        }
    }

    /// Lets time pass until every page that can be read has been, at the settings' pace.
    pub async fn read_all(&self) {
        self.crawl().await;
        while self.store.has_due_work(self.now(), self.now()).await.unwrap() {
            self.after(SECOND / 2).await;
        }
    }

    /// Jumps to the site's next check.
    pub async fn next_check(&self, host: &Host) -> Site {
        self.after(self.site(host).await.schedule.next_check_at.since(self.now())).await;
        self.site(host).await
    }

    pub async fn site(&self, host: &Host) -> Site {
        self.store.site(host).await.unwrap().unwrap_or_else(|| panic!("{host} is not known"))
    }

    pub async fn knows(&self, host: &Host) -> bool {
        self.store.site(host).await.unwrap().is_some()
    }

    pub async fn count_in(&self, state: SiteState) -> i64 {
        self.store.census(self.now()).await.unwrap().count(None, Some(state))
    }

    pub async fn error(&self, host: &Host) -> String {
        self.site(host).await.health.last_error().unwrap_or_default().to_owned()
    }

    pub async fn river(&self) -> Vec<RiverItem> {
        self.items(Filter::default()).await
    }

    pub async fn top(&self) -> RiverItem {
        self.river().await.remove(0)
    }

    pub async fn titles(&self) -> Vec<String> {
        titles(self.river().await)
    }

    pub async fn guids(&self) -> Vec<String> {
        self.river().await.into_iter().map(|item| item.guid).collect()
    }

    pub async fn feed(&self) -> Vec<String> {
        titles(self.items(Filter { feeds_only: true, ..Filter::default() }).await)
    }

    pub async fn search(&self, words: &str) -> Vec<String> {
        titles(self.items(Filter { query: Some(Query::parse(words)), ..Filter::default() }).await)
    }

    /// The items that live readers were told to show.
    pub async fn announced(&self) -> Vec<String> {
        let mut items = self.store.announced(0, i64::MAX, 10_000).await.unwrap();
        items.retain(|item| item.hidden == 0);
        titles(items)
    }

    pub async fn items(&self, filter: Filter) -> Vec<RiverItem> {
        self.store.river(&filter, None, 10_000).await.unwrap()
    }

    pub async fn incidents(&self) -> Vec<Incident> {
        self.store.incidents(None, 100).await.unwrap()
    }

    pub async fn is_paused(&self) -> bool {
        self.store.open_incidents().await.unwrap().iter().any(Incident::pauses_the_crawl)
    }

    /// The paths that `host` was asked for since the log was last taken, apart from its roll.
    pub fn asked_of(&self, host: &Host) -> Vec<String> {
        let requests = self.sandbox.take_requests().into_iter();
        let paths = requests.filter(|request| request.host == *host).map(|request| request.path);
        paths.filter(|path| !path.ends_with("/roll")).collect()
    }
}

pub struct Visits(Scheduler);

impl Visits {
    pub async fn store(mut self) {
        self.0.step().await.unwrap();
    }
}

async fn process(
    database: &Database,
    network: &Network,
    settings: &Crawling,
    clock: &Clock,
) -> (Store, Client, Crawler) {
    let store = Store::open(&database.location).await.unwrap();
    let client = Client::new(network, settings, store.clone(), clock.clone()).unwrap();
    let crawler = Crawler::new(store.clone(), client.clone(), settings.clone(), clock.clone());
    (store, client, crawler)
}

fn titles(items: Vec<RiverItem>) -> Vec<String> {
    items.into_iter().map(|item| item.title).collect()
}

/// Waits in real time, for a crawler that runs beside the test.
pub async fn until(what: &str, mut done: impl AsyncFnMut() -> bool) {
    let started = Instant::now();
    while !done().await {
        assert!(started.elapsed() < 45 * SECOND, "gave up waiting for {what}");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}

#[track_caller]
pub fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "{text:?} does not say {words:?}");
}
