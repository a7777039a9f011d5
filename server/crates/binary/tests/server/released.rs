//! Databases that a release made open whole in this one. The fixtures are never rewritten, so every
//! later migration is tried on them.
//!
//! Each folder of `released/` was made by that commit's binary, which crawled the pages of `wikis.json`
//! through `crawl.proxy`. `pears` had its last edit between two crawls. The PostgreSQL database is as
//! `pg_dump --inserts` wrote it, and the answers are those that the binary then served.
//!
//! For 8b9c339, `www.orchard.farm` was the same as `orchard.farm`, `old-kiln` redirected to `kiln`, and
//! the page `ghost` was missing. For db5edf5, after the first crawl `lapsed` went down, `diary` turned
//! private, and `orchard.farm` deleted the page `regret`, whose roster was being followed.

use std::{fs, path::PathBuf};

use protocol::Host;
use reqwest::Method;
use sandbox::{Answer, Behaviour};
use serde_json::Value;
use store::{SiteFilter, SiteOrder};

use crate::{
    binary::Install,
    service::{HOUR, Service, column, guids},
};

const RELEASES: [&str; 2] = ["8b9c339", "db5edf5"];

pub fn fixture(release: &str, name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/server/released", release, name].iter().collect()
}

pub fn json(release: &str, name: &str) -> serde_json::Map<String, Value> {
    serde_json::from_slice(&fs::read(fixture(release, name)).unwrap()).unwrap()
}

/// The service on that release's database, and what the release answered from it.
async fn upgraded(release: &str) -> (Service, serde_json::Map<String, Value>) {
    let (install, answers) = as_released(release).await;
    (serve(install).await, answers)
}

pub async fn as_released(release: &str) -> (Install, serde_json::Map<String, Value>) {
    let install = Install::new().await;
    let answers = if install.postgres.is_some() {
        let dump = fs::read_to_string(fixture(release, "postgres.sql")).unwrap();
        install.execute(&dump).await;
        json(release, "postgres-answers.json")
    } else {
        fs::copy(fixture(release, "sqlite.db"), &install.database).unwrap();
        json(release, "sqlite-answers.json")
    };
    (install, answers)
}

pub async fn serve(install: Install) -> Service {
    Service::on(install, |settings, sandbox| {
        settings.rsscloud_url = tributary::settings::Hub::None;
        settings.feeds.blocked = vec!["*.spam.localhost".parse().unwrap()];
        settings.crawl.proxy = format!("http://127.0.0.1:{}", sandbox.port());
    })
    .await
}

/// Later releases may add fields, plan a check for another time, and know better which pages are copies.
fn assert_holds(now: &Value, then: &Value, path: &str) {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            for (name, then) in
                then.iter().filter(|(name, _)| !["next_check_at", "twins"].contains(&name.as_str()))
            {
                // These two fields are for our own pages, and have new names.
                let name = name.replace("placed_ms", "positioned_ms").replace("place", "position");
                assert_holds(&now[&name], then, &format!("{path}.{name}"));
            }
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            now.iter().zip(then).for_each(|(now, then)| assert_holds(now, then, path));
        }
        // The markup around a page's words may change.
        (Value::String(now), Value::String(then)) if path.ends_with(".html") => {
            let words = |html: &str| {
                String::from_iter(
                    html.split('<').map(|it| it.split_once('>').map_or(it, |it| it.1)),
                )
            };
            assert_eq!(words(now), words(then), "{path}");
        }
        // A feed's entries may say more, but a feed reader must take none of them for a new one.
        (Value::String(now), Value::String(then)) if then.contains("<rss ") => {
            let identity = |feed: &str| {
                let may_change = ["<rss ", "\t\t\t<description>", "\t\t\t<dc:creator>"];
                let lines =
                    feed.lines().filter(|line| !may_change.iter().any(|it| line.starts_with(it)));
                Vec::from_iter(lines.map(String::from))
            };
            assert_eq!(identity(now), identity(then), "{path}");
        }
        _ => assert_eq!(now, then, "{path}"),
    }
}

pub async fn assert_answers(service: &Service, answers: &serde_json::Map<String, Value>) {
    for (path, then) in answers {
        let now = if then.is_string() {
            service.text(path).await.into()
        } else if path == "/api/v1/sites" {
            // Only the operator's list has the private ones.
            service.as_operator(Method::GET, path, Value::Null).await.json().await.unwrap()
        } else {
            service.json(path).await
        };
        match path.starts_with("/api/v1/search") {
            true => assert_eq!(pages_found(&now), pages_found(then), "{path}"),
            false => assert_holds(&now, then, path),
        }
    }
}

/// A search finds the same pages, though the order and the copy that leads may change.
fn pages_found(answer: &Value) -> std::collections::BTreeSet<String> {
    let copies = |page: &Value| {
        let copies = page["copies"].as_array().unwrap().iter().chain([page]);
        Vec::from_iter(
            copies.map(|copy| format!("{} {} {}", copy["site"], page["slug"], page["title"])),
        )
    };
    answer["pages"].as_array().unwrap().iter().flat_map(copies).collect()
}

#[tokio::test]
async fn a_released_database_answers_as_it_did() {
    for release in RELEASES {
        let (service, answers) = upgraded(release).await;
        assert_answers(&service, &answers).await;
        let store = &service.process.store;
        assert!(
            store.preference::<String>(store::Preference::PasswordHash).await.unwrap().is_some()
        );
        assert_eq!(
            service.get("/flags/kiln.localhost").await.headers()["content-type"],
            "image/png"
        );
    }
}

#[tokio::test]
async fn a_released_database_restores_as_a_backup() {
    for release in RELEASES {
        let install = Install::new().await;
        install.store().await.restore(&fixture(release, "sqlite.db"), false).await.unwrap();
        assert_answers(&serve(install).await, &json(release, "sqlite-answers.json")).await;
    }
}

#[tokio::test]
async fn the_wikis_that_8b9c339_stored_twice_are_joined_and_no_feed_gets_another_guid() {
    let (service, answers) = upgraded("8b9c339").await;
    let host = |name: &str| name.parse::<Host>().unwrap();
    for (name, pages) in json("8b9c339", "wikis.json") {
        for (slug, page) in pages.as_object().unwrap() {
            service.sandbox.put_page(&host(&name), slug, page.to_string());
        }
    }
    let (orchard, kiln) = (host("orchard.farm.localhost"), host("kiln.localhost"));
    service
        .sandbox
        .set_site(&host("www.orchard.farm.localhost"), Behaviour::SameAs(orchard.clone()));
    service.sandbox.set_site(&host("old-kiln.localhost"), Behaviour::MovedTo(kiln.clone()));
    service.sandbox.set_path(&orchard, "/ghost.json", Answer::status(404));
    service.crawl().await;

    let mut once = column(&answers["/api/v1/river"]["items"], "id");
    once.retain(|guid| !guid.contains("//www.") && !guid.contains("//old-"));
    assert_eq!(column(&service.json("/api/v1/river").await["items"], "id"), once);
    assert_eq!(service.json("/api/v1/sites/old-kiln.localhost").await["alias_of"], kiln.as_str());
    let sorted = |mut guids: Vec<String>| {
        guids.sort();
        guids
    };
    for (path, then) in
        answers.iter().filter(|(path, _)| path.ends_with(".xml") && *path != "/river.xml")
    {
        assert_eq!(
            sorted(service.feed_guids(path).await),
            sorted(guids(then.as_str().unwrap())),
            "{path}"
        );
    }

    service.sandbox.reset_path(&orchard, "/ghost.json");
    service.after(HOUR).await;
    assert_eq!(service.titles("q=missing").await, ["Ghost"]);
}

#[tokio::test]
async fn faults_stored_as_sentences_keep_their_meaning_and_lose_a_refused_address() {
    use protocol::Fault::*;
    for fault in
        [NoSuchName, DnsFailure, NoConnection, Timeout, Tls, Status(502), WrongContent, Forbidden]
    {
        let (install, _) = as_released(RELEASES[0]).await;
        let update =
            "UPDATE sites SET check_error = '10.1.2.3 is a private or reserved address', fault =";
        install.execute(&format!("{update} '{}'", fault.label())).await;
        let sites =
            install.store().await.sites(&SiteFilter::default(), SiteOrder::Host, false, 0, 1).await;
        let health = sites.unwrap().remove(0).health;
        assert_eq!(health.fault, Some(fault));
        assert_eq!(health.check_error.unwrap().contains("10.1.2.3"), fault != Forbidden);
    }
}
