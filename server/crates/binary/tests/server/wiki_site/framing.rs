//! `/embed`, and the text that puts it into a wiki.

use reqwest::Method;
use serde_json::json;

use crate::service::{PUBLIC_URL, Service, TOKEN};

#[tokio::test]
async fn only_the_embedded_river_may_be_framed() {
    let service = Service::start().await;
    for (path, status, ancestors) in [
        ("/embed", 200, "*"),
        ("/embed?kind=burnt", 400, "*"),
        ("/embed?roster=none", 404, "*"),
        ("/embed/more", 404, "'none'"),
        ("/", 200, "'none'"),
        ("/login", 200, "'none'"),
        ("/view/federation-river", 200, "'none'"),
    ] {
        let answer = service.get(path).await;
        let policy = answer.headers()["content-security-policy"].to_str().unwrap();
        assert_eq!(answer.status(), status, "{path}");
        assert!(policy.ends_with(&format!("frame-ancestors {ancestors}")), "{path}: {policy}");
    }
}

#[tokio::test]
async fn the_operator_gets_the_same_frame_as_anybody_with_no_form_in_it() {
    let service = Service::start().await;
    service.wiki("hive", &["Wax"]).await;
    service.crawl().await;
    for (path, words) in [("/embed", "Notes on Wax"), ("/embed?kind=burnt", "is not one of")] {
        let request = service.request(Method::GET, path).bearer_auth(TOKEN);
        let answer = request.header("cookie", "tributary_notice=Hello").send().await.unwrap();
        assert!(!answer.headers().contains_key("set-cookie"));
        let text = answer.text().await.unwrap();
        assert!(text.contains(words) && !text.contains("<form"), "{text}");
        assert_eq!(text, service.get(path).await.text().await.unwrap());
    }
}

#[tokio::test]
async fn wherever_there_is_subscribe_there_is_the_text_for_a_wiki() {
    let service = Service::start().await;
    let hive = service.wiki("hive", &["Wax"]).await;
    service.crawl().await;
    let bees = json!({"title": "Bees", "text": format!("Keepers\n{hive}")});
    service.as_operator(Method::POST, "/api/v1/rosters", bees).await;
    let site = format!("?site={}", hive.as_str().replace(':', "%3A"));
    for (path, filters, roster) in [
        ("/", "", Some("recent-activity")),
        ("/catch-up?since=2027-01-01", "?since=2027-01-01", None),
        ("/search?q=wax", "?q=wax", None),
        (&format!("/following{site}"), "?site=hive", None),
        ("/rosters/bees", "?roster=bees", Some("bees")),
        ("/rosters/bees/members", "?roster=bees", Some("bees")),
        ("/rosters/bees?category=Keepers", "?roster=bees&amp;category=Keepers", None),
        ("/rosters/bees?kind=forked", "?roster=bees&amp;kind=forked", None),
    ] {
        let html = service.text(path).await;
        assert_eq!(
            ["Subscribe<", "Use in your wiki<"].map(|menu| html.matches(menu).count()),
            [1, 1],
            "{path}"
        );
        let pasted = |id: &str| {
            Some(html.split_once(&format!("<textarea id=\"{id}\""))?.1.split_once('>')?.1)
        };
        let frame = pasted("for-frame").unwrap();
        assert!(frame.starts_with(&format!("{PUBLIC_URL}/embed{filters}")), "{path}: {frame:.90}");
        let line = pasted("for-roster").and_then(|rest| rest.split('<').next());
        assert_eq!(
            line,
            roster.map(|slug| format!("ROSTER feeds.example/{slug}")).as_deref(),
            "{path}"
        );
    }
}
