//! What a feed's entry says.

use serde_json::json;

use crate::service::{DAY, HOUR, PUBLIC_URL, Service, assert_in_order, assert_refused};

/// Returns each entry's author and body.
async fn entries(service: &Service, path: &str) -> Vec<(String, String)> {
    let feed = feed_rs::parser::parse(service.text(path).await.as_bytes()).unwrap();
    feed.entries
        .into_iter()
        .map(|it| (it.authors[0].name.clone().unwrap(), it.summary.unwrap().content))
        .collect()
}

#[tokio::test]
async fn an_entry_says_who_did_what_and_shows_what_is_new() {
    let service = Service::start().await;
    let [ann, bo] = service.wikis(["ann", "bo"]).await;
    for paragraph in ["The sea rises.", "It falls."] {
        service.write(&ann, "Tides", paragraph);
    }
    service.after(DAY).await;
    service.sandbox.fork(&ann, &bo, "Tides", service.now());
    service.write(&bo, "Tides", "Twice a day, & 1 < 2.");
    service.add(
        &bo,
        "Tides",
        json!({"type": "image", "url": "/assets/moon.png", "text": "The moon."}),
    );
    service.after(DAY).await;

    let [(forker, fork), (author, first)] =
        entries(&service, "/river.xml").await.try_into().unwrap();
    assert_eq!([author, forker], [ann.to_string(), bo.to_string()]);
    assert_in_order(&first, &[&format!("Created on {ann}"), "The sea rises.", "It falls."]);
    let picture = format!("<img src=\"{PUBLIC_URL}/pages/{bo}/tides/picture?key=");
    assert_in_order(
        &fork,
        &[
            &format!("Forked to {bo} from {ann}"),
            "Twice a day, &amp; 1 &lt; 2.",
            &picture,
            &format!("{PUBLIC_URL}/items/"),
        ],
    );
    assert!(!fork.contains("The sea rises."));

    let whole = &entries(&service, &format!("/{bo}/rss.xml?full=1")).await[0].1;
    assert_in_order(whole, &["Forked to", "The sea rises.", "It falls.", "Twice a day", &picture]);
    assert_eq!(
        service.feed_guids("/river.xml?full=1").await,
        service.feed_guids("/river.xml").await
    );
    assert_refused(service.get("/river.xml?full=yes").await, 400, "full").await;

    let before = service.text("/river.xml").await;
    let service = service.restart().await;
    service.after(40 * DAY).await;
    assert_eq!(service.text("/river.xml").await, before);
}

#[tokio::test]
async fn a_sentence_at_the_end_of_a_long_paragraph_is_shown_and_removed_words_are_not() {
    let service = Service::start().await;
    let [ann] = service.wikis(["ann"]).await;
    let (long, mut journal) = ("The tide turns. ".repeat(200), Vec::new());
    for end in ["Secret.", "And so to bed."] {
        let item = json!({"type": "paragraph", "id": "p", "text": format!("{long}{end}")});
        journal.push(json!({"type": "edit", "id": "p", "item": item, "date": service.now()}));
        let page = json!({"title": "Tides", "story": [item], "journal": journal});
        service.sandbox.put_page(&ann, "tides", page.to_string());
        service.after(12 * HOUR).await;
    }
    let (_, body) = entries(&service, &format!("/{ann}/rss.xml")).await.remove(0);
    assert_in_order(&body, &["Edited on", "…", "<ins>And so to bed"]);
    assert!(!body.contains("Secret") && body.len() < 600, "{body}");
}

#[tokio::test]
async fn a_list_of_members_keeps_to_opml_2() {
    let service = Service::start().await;
    let [ann] = service.wikis(["ann"]).await;
    service.add(&ann, "Friends", json!({"type": "roster", "text": format!("{ann}\nlost.example")}));
    service.crawl().await;
    let opml = service.while_crawling(service.text(&format!("/{ann}/friends/members.opml"))).await;
    let document = roxmltree::Document::parse(&opml).unwrap();
    let head = document.descendants().find(|node| node.has_tag_name("head")).unwrap();
    assert!(head.children().filter(|it| it.is_element()).all(|it| it.has_tag_name("title")));
    let feed = document.descendants().find(|node| node.has_attribute("xmlUrl")).unwrap();
    assert_eq!(
        [feed.attribute("version"), feed.attribute("title")],
        [Some("RSS"), Some(ann.as_str())]
    );
}
