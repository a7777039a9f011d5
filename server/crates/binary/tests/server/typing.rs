//! What the pages make of what people type.

use reqwest::Method;

use crate::service::Service;

#[tokio::test]
async fn a_part_of_a_name_finds_its_wiki_or_the_choices() {
    let service = Service::start().await;
    let tides = service.wiki("tides", &["Neaps"]).await;
    let timber = service.wiki("timber", &["Oak"]).await;
    service.crawl().await;

    let found = service.get("/?site=TIDES&kind=").await;
    let address = format!("/?site={}", tides.as_str().replace(':', "%3A"));
    assert_eq!(found.headers()["location"], address);
    assert!(service.text("/following?site=tides").await.contains("Neaps"));

    let several = service.get("/?site=ti").await;
    assert_eq!(several.status(), 400);
    let page = several.text().await.unwrap();
    assert!(page.contains(tides.as_str()) && page.contains(timber.as_str()), "{page}");
}

#[tokio::test]
async fn the_preview_points_out_a_site_among_other_words() {
    let service = Service::start().await;
    let text = "Kitchen\nferments.localhost - pickles\n[Sky](http://sky.localhost/)";
    let request = service.request(Method::POST, "/fn/roster-preview").form(&[("text", text)]);
    let preview: serde_json::Value = request.send().await.unwrap().json().await.unwrap();
    let problem = |row: usize| preview["rows"][row]["problem"].as_str().unwrap_or_default();
    assert_eq!(problem(0), "");
    assert!(problem(1).starts_with("ferments.localhost is not taken"), "{preview}");
    assert!(problem(2).starts_with("sky.localhost is not taken"), "{preview}");
}

#[tokio::test]
async fn a_documents_title_is_its_words_and_nothing_else() {
    let page = Service::start().await.text("/?q=%3C/title%3E").await;
    assert!(page.contains("<title>Search for “&lt;/title&gt;” · Tributary</title>"), "{page}");
}
