//! The archive: pages kept whole, what is news, and what is withheld.

mod erasing;
mod exports;
mod lives;
mod losses;
mod news;
mod pictures;
mod sources;
mod withholding;

use base64::{Engine, engine::general_purpose::STANDARD};
use protocol::Host;
use rand::{RngExt, SeedableRng, rngs::SmallRng};
use reqwest::{Method, Response};
use sandbox::Answer;
use serde_json::{Value, json};

use crate::service::{Service, column};

/// An image item with a picture of this many bytes that does not compress.
fn image(seed: u64, size: usize) -> (Value, Vec<u8>) {
    let mut picture = vec![0; size];
    SmallRng::seed_from_u64(seed).fill(picture.as_mut_slice());
    picture[..4].copy_from_slice(b"\x89PNG");
    let url = format!("data:image/png;base64,{}", STANDARD.encode(&picture));
    (json!({"type": "image", "url": url, "text": "A picture."}), picture)
}

fn asset(name: &str) -> Value {
    json!({"type": "image", "url": format!("/assets/{name}"), "text": "A picture."})
}

fn source_path(wiki: &Host, slug: &str) -> String {
    format!("/api/v1/pages/{wiki}/{slug}/source")
}

impl Service {
    /// Checks the wiki now, whatever its schedule.
    async fn check(&self, wiki: &Host) {
        let (hosts, now) = (std::slice::from_ref(wiki), self.now());
        self.process.store.edit_sites(hosts, now, |site| site.check_at(now)).await.unwrap();
        self.crawl().await;
    }

    /// Puts a picture under a wiki's `/assets/`, or takes it away.
    fn upload(&self, wiki: &Host, name: &str, content: Option<&str>) {
        let picture = |content: &str| {
            Answer::ok("image/png", [b"\x89PNG", content.as_bytes()].concat())
                .header("etag", content)
        };
        self.sandbox.set_path(
            wiki,
            &format!("/assets/{name}"),
            content.map_or(Answer::status(404), picture),
        );
    }

    async fn seq(&self) -> i64 {
        self.process.store.versions().await.unwrap().river
    }

    /// The slugs of the items that live readers were told to show after this sequence number.
    async fn announced_since(&self, seq: i64) -> Vec<String> {
        let items = self.process.store.announced(seq, i64::MAX, 10_000).await.unwrap();
        items
            .into_iter()
            .filter(|item| item.hidden == 0)
            .map(|item| item.slug.to_string())
            .collect()
    }

    async fn river_column(&self, field: &str) -> Vec<String> {
        column(&self.json("/api/v1/river?limit=500").await["items"], field)
    }

    async fn operator_gets(&self, path: &str) -> Response {
        self.as_operator(Method::GET, path, Value::Null).await
    }

    /// All that a visitor is shown of these pages, by every route that quotes a page or an item.
    async fn shown_of(&self, wiki: &Host, slugs: &[&str]) -> String {
        let mut paths = Vec::from(
            [
                "/",
                "/river.xml",
                "/river.xml?digest=daily",
                "/api/v1/river",
                "/api/v1/search?q=word*",
                "/catch-up",
                "/rosters",
                "/wikis",
            ]
            .map(String::from),
        );
        for slug in slugs {
            let page = format!("/pages/{wiki}/{slug}");
            paths.extend([source_path(wiki, slug), format!("{page}/diff?since=2020-01-01"), page]);
        }
        let items = self.install.number("SELECT value FROM counters WHERE name = 'items'").await;
        paths.extend((1..=items.unwrap_or(0)).map(|number| format!("/items/{number}")));
        let mut shown = String::new();
        for path in paths {
            shown += &format!("\n{path}: {}", self.get(&path).await.text().await.unwrap());
        }
        shown
    }
}
