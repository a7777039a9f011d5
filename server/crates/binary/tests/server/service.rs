//! The whole service in this process, on real HTTP, with a clock that the test moves.

use std::time::Duration;

use protocol::{Clock, FoundBy, Host, Timestamp};
use reqwest::{Method, RequestBuilder, Response};
use sandbox::Sandbox;
use serde_json::Value;
use store::NewSite;
use tokio::task::JoinHandle;
use tributary::{
    cli::{process::Process, serve},
    settings::Settings,
};

use crate::binary::Install;

pub const PUBLIC_URL: &str = "https://feeds.example";
pub const TOKEN: &str = "a token for tests";
pub const MINUTE: Duration = Duration::from_secs(60);
pub const HOUR: Duration = Duration::from_secs(3600);
pub const DAY: Duration = Duration::from_hours(24);

pub struct Service {
    pub sandbox: Sandbox,
    pub process: Process,
    web: JoinHandle<()>,
    http: reqwest::Client,
    pub install: Install,
}

impl Service {
    pub async fn start() -> Self {
        Self::with(|_| {}).await
    }

    pub async fn with(adjust: impl FnOnce(&mut Settings)) -> Self {
        Self::on(Install::new().await, |settings, _| adjust(settings)).await
    }

    /// So that `X-Forwarded-For` tells clients apart.
    pub async fn behind_a_proxy() -> Self {
        Self::with(|settings| {
            settings.service.trusted_proxies = vec!["127.0.0.0/8".parse().unwrap()]
        })
        .await
    }

    pub async fn on(install: Install, adjust: impl FnOnce(&mut Settings, &Sandbox)) -> Self {
        let sandbox = Sandbox::start().await.unwrap();
        let mut settings = Settings {
            listen: "127.0.0.1:0".parse().unwrap(),
            public_url: Some(PUBLIC_URL.parse().unwrap()),
            database: install.database.parse().unwrap(),
            directory_url: Vec::new(),
            rsscloud_url: tributary::settings::Hub::Named(sandbox.hub_url().parse().unwrap()),
            loopback_only: true,
            token: Some(TOKEN.into()),
            ..Settings::default()
        };
        settings.crawl.background_rate = 0.0;
        adjust(&mut settings, &sandbox);
        Self::launch(settings, Clock::manual(Timestamp(1_800_000_000_000)), sandbox, install).await
    }

    async fn launch(
        mut settings: Settings,
        clock: Clock,
        sandbox: Sandbox,
        install: Install,
    ) -> Self {
        // Both ends of every connection are in this process.
        rlimit::increase_nofile_limit(u64::MAX).unwrap();
        let listener = serve::listen(&mut settings).unwrap();
        let process = Process::open(settings, clock, None).await.unwrap();
        let web = tokio::spawn(serve::serve_web(process.clone(), Some(listener), &assets::ASSETS));
        let http = reqwest::Client::builder().no_proxy().no_gzip().tls_certs_only([]);
        let http =
            http.redirect(reqwest::redirect::Policy::none()).timeout(MINUTE).build().unwrap();
        Self { sandbox, process, web, http, install }
    }

    pub async fn restart(self) -> Self {
        self.process.stop.cancel();
        self.web.await.unwrap();
        let settings =
            Settings { listen: "127.0.0.1:0".parse().unwrap(), ..self.process.settings.clone() };
        Self::launch(settings, self.process.clock.clone(), self.sandbox, self.install).await
    }

    pub fn now(&self) -> Timestamp {
        self.process.clock.now()
    }

    /// A known wiki with these pages, written an hour apart, the last an hour ago.
    pub async fn wiki(&self, name: &str, titles: &[&str]) -> Host {
        let host = self.sandbox.add_wiki(name);
        for (hours, title) in (1..).zip(titles.iter().rev()) {
            self.sandbox.edit(
                &host,
                title,
                &format!("Notes on {title}."),
                self.now() - hours * HOUR,
            );
        }
        self.process
            .store
            .add_sites(vec![NewSite::wiki(host.clone(), FoundBy::Operator)], self.now())
            .await
            .unwrap();
        host
    }

    /// Known wikis with nothing in them yet.
    pub async fn wikis<const N: usize>(&self, names: [&str; N]) -> [Host; N] {
        let hosts = names.map(|name| self.sandbox.add_wiki(name));
        let sites = hosts.iter().map(|host| NewSite::wiki(host.clone(), FoundBy::Operator));
        self.process.store.add_sites(sites.collect(), self.now()).await.unwrap();
        hosts
    }

    /// Appends a paragraph to a page, which is made if need be.
    pub fn write(&self, wiki: &Host, title: &str, text: &str) {
        self.add(wiki, title, serde_json::json!({"type": "paragraph", "text": text}));
    }

    /// No two calls share a moment, so no two pages share an item's id.
    pub fn add(&self, wiki: &Host, title: &str, item: Value) {
        self.process.clock.advance(Duration::from_millis(1));
        self.sandbox.add_item(wiki, title, item, self.now());
    }

    /// Lets time pass, then does all that fell due.
    pub async fn after(&self, span: Duration) {
        self.process.clock.advance(span);
        self.process.crawler.as_ref().unwrap().run_until_idle().await.unwrap();
        self.process.services.hub.send_notifications().await.unwrap();
        // The server's own count may have been taken while everything was overdue.
        self.process.services.status.refresh_census().await;
    }

    pub async fn crawl(&self) {
        self.after(Duration::ZERO).await;
    }

    /// For requests that wait on the crawler.
    pub async fn while_crawling<T>(&self, request: impl Future<Output = T>) -> T {
        let mut request = std::pin::pin!(request);
        loop {
            if let Ok(answer) = tokio::time::timeout(Duration::from_millis(30), &mut request).await
            {
                return answer;
            }
            self.crawl().await;
        }
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.http.request(method, format!("http://{}{path}", self.process.settings.listen))
    }

    pub async fn get(&self, path: &str) -> Response {
        self.request(Method::GET, path).send().await.unwrap()
    }

    pub async fn text(&self, path: &str) -> String {
        let response = self.get(path).await;
        let (status, text) = (response.status(), response.text().await.unwrap());
        assert_eq!(status, 200, "{path}: {text}");
        text
    }

    pub async fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.text(path).await).unwrap()
    }

    pub async fn as_operator(&self, method: Method, path: &str, body: Value) -> Response {
        self.request(method, path).bearer_auth(TOKEN).json(&body).send().await.unwrap()
    }

    pub async fn titles(&self, query: &str) -> Vec<String> {
        column(&self.json(&format!("/api/v1/river?{query}")).await["items"], "title")
    }

    pub async fn feed_titles(&self, path: &str) -> Vec<String> {
        let feed = feed_rs::parser::parse(self.text(path).await.as_bytes()).unwrap();
        feed.entries.into_iter().map(|entry| entry.title.unwrap().content).collect()
    }

    pub async fn feed_guids(&self, path: &str) -> Vec<String> {
        guids(&self.text(path).await)
    }

    /// The hosts that an OPML list names.
    pub async fn listed(&self, path: &str) -> Vec<String> {
        let text = self.text(path).await;
        let document = roxmltree::Document::parse(&text).unwrap();
        let feeds = document.descendants().filter(|node| node.has_attribute("xmlUrl"));
        feeds.map(|feed| feed.attribute("text").unwrap().to_owned()).collect()
    }
}

/// What a page says, without its markup and with single spaces.
pub fn words(html: &str) -> String {
    let texts = html.split('<').map(|piece| piece.split_once('>').unwrap_or_default().1);
    Vec::from_iter(texts.flat_map(str::split_whitespace)).join(" ")
}

/// Whether `text` holds these, one after another.
pub fn assert_in_order(text: &str, parts: &[&str]) {
    parts.iter().fold(text, |rest, part| {
        rest.split_once(part).unwrap_or_else(|| panic!("{part:?} is not in {rest}")).1
    });
}

pub fn guids(feed: &str) -> Vec<String> {
    feed_rs::parser::parse(feed.as_bytes())
        .unwrap()
        .entries
        .into_iter()
        .map(|entry| entry.id)
        .collect()
}

pub fn column(rows: &Value, field: &str) -> Vec<String> {
    rows.as_array().unwrap().iter().map(|row| row[field].as_str().unwrap().to_owned()).collect()
}

pub async fn assert_refused(response: Response, status: u16, naming: &str) {
    let (found, body): (_, Value) = (response.status(), response.json().await.unwrap());
    assert_eq!(found, status, "{body}");
    assert!(body["error"].as_str().unwrap().contains(naming), "{naming:?} is not in {body}");
}

/// The first label of a row's site.
pub fn short(row: &Value) -> &str {
    row["site"].as_str().unwrap().split('.').next().unwrap()
}
