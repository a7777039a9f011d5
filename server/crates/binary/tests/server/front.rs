//! What browsers, proxies and crawlers meet at any address.

use reqwest::Method;
use texting_robots::Robot;

use crate::service::{Service, words};

const BROWSER: &str = "text/html,application/xhtml+xml,*/*;q=0.8";

#[tokio::test]
async fn a_browsers_errors_are_pages_and_a_programs_are_json() {
    let service = Service::start().await;
    let in_a_browser =
        |path: &str| service.request(Method::GET, path).header("accept", BROWSER).send();
    for (path, status, why) in [
        ("/incidents/abc", 404, "There is no incident abc."),
        ("/dashboard?period=ever", 400, "is missing or mistyped"),
        ("/logout", 405, "cannot be opened in that way"),
        ("/river.xml?kind=odd", 400, "kind:"),
    ] {
        let answer = in_a_browser(path).await.unwrap();
        assert_eq!(answer.status(), status, "{path}");
        let text = answer.text().await.unwrap();
        assert!(text.contains(why) && text.starts_with("<!DOCTYPE"), "{path}: {text}");
    }
    // These use up the names that one client may have tried.
    for number in 0..30 {
        service
            .request(Method::POST, &format!("/ping?url=w{number}.localhost"))
            .send()
            .await
            .unwrap();
    }
    let refused = in_a_browser("/another.localhost/rss.xml").await.unwrap();
    assert_eq!(
        (refused.status().as_u16(), refused.headers().contains_key("retry-after")),
        (429, true)
    );
    assert!(words(&refused.text().await.unwrap()).contains("Try again in a minute"));

    for answer in [
        service.get("/river.xml?kind=odd").await,
        in_a_browser("/api/v1/river?kind=odd").await.unwrap(),
    ] {
        assert_eq!(answer.headers()["content-type"], "application/json");
    }
}

#[tokio::test]
async fn slashes_that_a_proxy_or_a_person_adds_change_nothing() {
    let service =
        Service::with(|settings| settings.public_url = "https://feeds.example/news".parse().ok())
            .await;
    let plain = service.text("/wikis?sort=new").await;
    for path in ["//wikis", "/wikis/", "/news//wikis", "/news/wikis/"] {
        assert_eq!(service.text(&format!("{path}?sort=new")).await, plain, "{path}");
    }
    assert_eq!(service.text("//").await, service.text("/").await);
}

#[tokio::test]
async fn robots_are_kept_to_the_plain_pages_and_the_feeds() {
    let rules = Service::start().await.text("/robots.txt").await;
    let robot = Robot::new("AnyBot", rules.as_bytes()).unwrap();
    for path in [
        "/",
        "/wikis",
        "/?site=a.example",
        "/pages/a.example/seeds",
        "/rosters/bees",
        "/search.example/rss.xml",
        "/rosters/newcomers",
        "/river.xml?q=seeds",
        "/changes.xml?site=a.example",
        "/system/sitemap.json",
    ] {
        assert!(robot.allowed(path), "{path}");
    }
    for path in [
        "/?before=9",
        "/?site=a.example&before=9",
        "/pages/a.example/seeds?version=2",
        "/pages/a.example/seeds/diff",
        "/items/7",
        "/search?q=a",
        "/rosters/new?site=a.example",
        "/sites/a.example",
    ] {
        assert!(!robot.allowed(path), "{path}");
    }
}
