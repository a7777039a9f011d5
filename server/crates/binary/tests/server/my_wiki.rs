//! What concerns a wiki, and which of its copies are behind.

use serde_json::{Value, json};

use crate::{
    live::Listener,
    service::{HOUR, Service, short},
};

fn told(item: &Value) -> String {
    format!(
        "{} {} {}",
        short(item),
        item["slug"].as_str().unwrap(),
        item["concern"].as_str().unwrap()
    )
}

#[tokio::test]
async fn each_way_of_concerning_a_wiki_is_told_once_and_says_which_it_is() {
    let service = Service::start().await;
    let (me, ann) = (
        service.wiki("me", &["Tides", "Moon"]).await,
        service.wiki("ann", &["Kelp", "Sand"]).await,
    );
    service.sandbox.fork(&ann, &me, "Kelp", service.now());
    service.after(HOUR).await;
    let mut listener = Listener::connect(&service, &format!("concerning={me}"), "").await;
    let mut expected = Vec::new();
    let mut expect = async |words: &str| {
        service.after(HOUR).await;
        assert_eq!(told(&listener.next_item().await), words);
        expected.insert(0, words.to_owned());
    };

    service.write(&ann, "Sand", "Nothing to do with anybody.");
    service.write(&me, "Moon", &format!("My own [http://{me}/view/tides link]."));
    service.sandbox.fork(&me, &ann, "Tides", service.now());
    expect("ann tides fork").await;
    service.write(&ann, "Tides", "See [[Moon]].");
    expect("ann tides link").await;
    service.write(&ann, "Tides", "An edit that adds no link.");
    service.write(&ann, "Kelp", "It sways.");
    expect("ann kelp source").await;
    service.add(
        &ann,
        "Cited",
        json!({"type": "reference", "site": me, "slug": "moon", "title": "Moon", "text": ""}),
    );
    expect("ann cited reference").await;
    service.write(&ann, "Linked", &format!("[http://{me}/moon.html there]"));
    expect("ann linked link").await;
    service.add(&ann, "Friends", json!({"type": "roster", "text": me}));
    expect("ann friends roster").await;

    let river = service.json(&format!("/api/v1/river?concerning={me}")).await;
    assert_eq!(Vec::from_iter(river["items"].as_array().unwrap().iter().map(told)), expected);
    let feed = feed_rs::parser::parse(
        service.text(&format!("/river.xml?concerning={me}")).await.as_bytes(),
    )
    .unwrap();
    assert_eq!(feed.entries.len(), expected.len());
    assert!(
        feed.entries[0]
            .summary
            .as_ref()
            .unwrap()
            .content
            .starts_with("<p><em>Adds you to a roster</em></p>")
    );
    assert_eq!(service.titles(&format!("concerning={me}&q=sways")).await, ["Kelp"]);
}

#[tokio::test]
async fn a_copy_is_behind_until_it_is_forked_again() {
    let service = Service::start().await;
    let (me, ann) =
        (service.wiki("me", &["Moon"]).await, service.wiki("ann", &["Kelp", "Sand"]).await);
    let behind = async || {
        service.after(HOUR).await;
        let page = service.text(&format!("/my-wiki?site={me}")).await;
        ["kelp", "sand"].map(|slug| page.contains(&format!("/pages/{me}/{slug}/diff?with={ann}")))
    };
    for title in ["Kelp", "Sand"] {
        service.sandbox.fork(&ann, &me, title, service.now());
    }
    service.write(&me, "Sand", "I am ahead here.");
    assert_eq!(behind().await, [false, false]);
    service.write(&ann, "Kelp", "It sways.");
    service.write(&ann, "Sand", "We part ways.");
    assert_eq!(behind().await, [true, true]);
    service.sandbox.fork(&ann, &me, "Kelp", service.now());
    assert_eq!(behind().await, [false, true]);
}

#[tokio::test]
async fn a_fork_of_a_fork_is_behind_when_the_original_is_edited() {
    let service = Service::start().await;
    let ([bo, me], ann) = (service.wikis(["bo", "me"]).await, service.wiki("ann", &["Kelp"]).await);
    service.sandbox.fork(&ann, &bo, "Kelp", service.now() - HOUR / 2);
    service.sandbox.fork(&bo, &me, "Kelp", service.now() - HOUR / 3);
    service.write(&me, "Kelp", "My own note.");
    service.after(HOUR).await;
    service.write(&ann, "Kelp", "It sways.");
    service.after(HOUR).await;
    for (path, own, other) in [("my-wiki", &me, &ann), ("links", &ann, &me)] {
        let page = service.text(&format!("/{path}?site={own}")).await;
        assert!(page.contains(&format!("/pages/{own}/kelp/diff?with={other}")), "{path}");
    }
}
