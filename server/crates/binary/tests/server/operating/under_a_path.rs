//! A public URL that has a path.

use std::collections::BTreeSet;

use crate::{
    browser::Browser,
    live::Listener,
    service::{MINUTE, Service},
};

const BASE: &str = "https://feeds.example/news";

async fn service() -> Service {
    Service::with(|settings| settings.public_url = Some(BASE.parse().unwrap())).await
}

#[tokio::test]
async fn every_address_that_the_pages_lead_to_lies_under_the_path_and_answers_there() {
    let service = service().await;
    let kiln = service.wiki("kiln", &["Ash"]).await;
    service.crawl().await;
    service.write(&kiln, "Clay", "Fired with [[Ash]].");
    service.after(MINUTE).await;
    let mut operator = Browser::of_operator(&service);
    operator.submit("/news/rosters/new", &[("title", "Potters"), ("text", kiln.as_str())]).await;

    let (mut waiting, mut kinds) = (vec!["/news".to_owned()], BTreeSet::new());
    while let Some(path) = waiting.pop() {
        let answer = operator.get(&path).await;
        assert!(answer.status().as_u16() < 400, "{path}: {}", answer.status());
        let moved = answer.headers().get("location").map(|to| to.to_str().unwrap().to_owned());
        let is_page = answer
            .headers()
            .get("content-type")
            .is_some_and(|kind| kind.as_bytes().starts_with(b"text/html"));
        let text = answer.text().await.unwrap();
        for (index, _) in text.match_indices("https://feeds.example") {
            assert!(text[index..].starts_with(BASE), "{path} has {}", &text[index..][..60]);
        }
        let named = |attribute| {
            text.split(attribute)
                .skip(1)
                .map(|rest: &str| rest.split('"').next().unwrap().replace("&amp;", "&"))
        };
        let links = named(" href=\"").chain(named(" src=\"")).filter(|_| is_page).chain(moved);
        let own = |address: &String| address.starts_with('/') && !address.starts_with("//");
        for address in named("action=\"").filter(own) {
            assert!(address.starts_with("/news/"), "{path} posts to {address}");
        }
        for address in links.filter(own) {
            assert!(address.starts_with("/news/"), "{path} leads to {address}");
            if kinds.insert(address.split(['?', '#']).next().unwrap().to_owned()) {
                waiting.push(address);
            }
        }
    }
    for reached in [
        "/news/settings",
        "/news/farms/kiln.localhost",
        "/news/rosters/potters/edit",
        "/news/river.xml",
    ] {
        assert!(kinds.contains(reached), "{reached} is not among {kinds:?}");
    }
}

#[tokio::test]
async fn a_proxy_may_take_the_path_off_and_cookies_stay_under_it() {
    let service = service().await;
    assert_eq!(service.text("/river.xml").await, service.text("/news/river.xml").await);
    Listener::connect(&service, "", "").await;
    let answer = Browser::of_operator(&service).post("/dashboard/pause", &[]).await;
    assert_eq!(answer.headers()["location"], "/news/dashboard");
    assert!(answer.headers()["set-cookie"].to_str().unwrap().contains("Path=/news"));
}

#[tokio::test]
async fn the_rest_of_the_host_is_not_ours_and_no_line_for_a_wiki_is_offered() {
    let service = service().await;
    let rosters = &service.process.services.rosters;
    let named = |pasted| {
        rosters.named_by(pasted, Some(&"feeds.example".parse().unwrap())).unwrap().to_string()
    };
    assert_eq!(named("https://feeds.example/view/friends"), "feeds.example/friends");
    assert_eq!(named("https://feeds.example/news/rosters/friends"), "friends");
    let roster = [("title", "Potters"), ("text", "kiln.localhost")];
    Browser::of_operator(&service).submit("/news/rosters/new", &roster).await;
    assert!(!service.text("/news/rosters/potters/members").await.contains("ROSTER feeds.example"));
}
