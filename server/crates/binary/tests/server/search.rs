//! Ranked search, and a search followed as a river.

use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    live::Listener,
    service::{HOUR, Service, assert_refused, column, short},
};

impl Service {
    pub async fn search(&self, typed: &str, more: &str) -> Value {
        let q = String::from_iter(form_urlencoded::byte_serialize(typed.as_bytes()));
        self.json(&format!("/api/v1/search?q={q}{more}")).await
    }

    /// A river of the same words must hold the same pages.
    pub async fn found(&self, typed: &str) -> Vec<String> {
        let ranked = column(&self.search(typed, "&exact=1").await["pages"], "slug");
        let q = String::from_iter(form_urlencoded::byte_serialize(typed.as_bytes()));
        let mut both = [
            ranked.clone(),
            column(&self.json(&format!("/api/v1/river?q={q}")).await["items"], "slug"),
        ];
        both.iter_mut().for_each(|slugs| slugs.sort());
        assert_eq!(both[0], both[1], "{typed}");
        ranked
    }
}

#[tokio::test]
async fn a_title_comes_before_a_text_however_old_it_is() {
    let service = Service::start().await;
    let [ann] = service.wikis(["ann"]).await;
    let filler = "And so on. ".repeat(10);
    for (title, text) in [
        ("Cold Frame", "A box with a lid."),
        ("Cold Frames", "Boxes with lids."),
        ("Building a Cold Frame", "Four boards."),
        ("Lettuce", &format!("{filler} It winters in a cold frame.")),
        ("Pictures", &format!("{filler} A frame warps in a cold room.")),
    ] {
        service.write(&ann, title, text);
    }
    service.crawl().await;
    assert_eq!(
        service.found("cold frame").await,
        ["cold-frame", "cold-frames", "building-a-cold-frame", "lettuce", "pictures"]
    );
    let lettuce = service.search("cold frame", "").await["pages"][3]["snippet"].take();
    assert!(
        lettuce.as_str().unwrap().ends_with("in a <mark>cold</mark> <mark>frame</mark>."),
        "{lettuce}"
    );
    let search_suggestions = service.json("/fn/leads?typed=cold+fr").await;
    assert_eq!(
        column(&search_suggestions, "title"),
        ["Cold Frame", "Cold Frames", "Building a Cold Frame"]
    );
    assert_eq!(service.json("/fn/leads?typed=ann").await[0]["link"], format!("/?site={ann}"));
}

#[tokio::test]
async fn words_are_found_and_only_they_in_every_script() {
    let service = Service::start().await;
    let [ann] = service.wikis(["ann"]).await;
    let long = format!("{}the end of the tether", "the cat sat. ".repeat(3000));
    for (title, text) in [
        ("A", "私の会社は東京です。バスで行く。"),
        ("B", "社会とパスタ。大会。社長。"),
        ("C", "Crème brûlée while gardening. Это мой дом."),
        ("D", "ฉันกินข้าว 학교에 간다. Это мои книги. كَتَبَ कम"),
        ("E", "The cream of the gardens. काम"),
        ("F", &long),
    ] {
        service.write(&ann, title, text);
    }
    let html = format!("{}<p>marjoram</p>", "<p>Fill and fill.</p>".repeat(2000));
    service.add(&ann, "G", json!({"type": "html", "text": html}));
    service.crawl().await;
    for (typed, slugs) in [
        ("会社", "a"),
        ("社会", "b"),
        ("バス", "a"),
        ("ﾊﾞｽ", "a"),
        ("パスタ", "b"),
        ("パス", "b"),
        ("京東", ""),
        ("ข้าว", "d"),
        ("ขาว", ""),
        ("학교", "d"),
        ("мой", "c"),
        ("мои", "d"),
        ("كتب", "d"),
        ("काम", "e"),
        ("CREME brulee", "c"),
        ("gardeni*", "c"),
        ("brû*", "c"),
        ("gardeni", ""),
        ("cream gard*", "e"),
        ("\"cream of the garden\"", "e"),
        ("“the cream gardens”", ""),
        ("\"of the tether\"", "f"),
        ("\"cream gardens", "e"),
        ("marjoram", "g"),
        ("\" OR * NEAR(<b> -- % ':* \\", ""),
    ] {
        assert_eq!(service.found(typed).await.concat(), slugs, "{typed}");
    }
}

#[tokio::test]
async fn copies_are_one_result_the_total_is_true_and_filters_narrow_it() {
    let service = Service::start().await;
    let [ann, bo, cy] = service.wikis(["ann", "bo", "cy"]).await;
    for number in 0..7 {
        service.write(&ann, &format!("Kelp {number}"), "It sways.");
    }
    service.sandbox.fork(&ann, &bo, "Kelp 3", service.now());
    service.write(&cy, "Kelp 3", "No kin of theirs.");
    service.crawl().await;
    let (first, rest) = (
        service.search("kelp", "&limit=5").await,
        service.search("kelp", "&limit=5&before=5").await,
    );
    assert_eq!(
        (&first["total"], &first["next"], &rest["next"]),
        (&json!(8), &json!("5"), &Value::Null)
    );
    assert_eq!(rest["pages"].as_array().unwrap().len(), 3);
    let forked = &first["pages"][0];
    assert_eq!((short(forked), short(&forked["copies"][0])), ("ann", "bo"));

    let roster = json!({"title": "Pair", "text": format!("{bo}\n{cy}")});
    service.as_operator(Method::POST, "/api/v1/rosters", roster).await;
    for (filter, total) in [
        (format!("&site={ann}"), 7),
        ("&roster=pair".into(), 2),
        ("&site=none.localhost".into(), 0),
    ] {
        assert_eq!(service.search("kelp", &filter).await["total"], total, "{filter}");
    }
    assert_refused(service.get("/api/v1/search").await, 400, "q:").await;
}

#[tokio::test]
async fn a_page_that_was_created_and_later_edited_is_found_by_either_kind() {
    let service = Service::start().await;
    let ann = service.wiki("ann", &["Kelp"]).await;
    for text in ["It sways.", "It drifts."] {
        service.after(HOUR).await;
        service.write(&ann, "Kelp", text);
    }
    service.after(HOUR).await;
    for (filter, kinds) in
        [("", ["edited"]), ("&kind=created", ["created"]), ("&kind=edited", ["edited"])]
    {
        assert_eq!(
            column(&service.json(&format!("/api/v1/river?q=sways{filter}")).await["items"], "kind"),
            kinds
        );
    }
}

#[tokio::test]
async fn a_live_search_lists_a_page_once_and_only_while_it_matches() {
    let service = Service::start().await;
    let ann = service.wiki("ann", &["Kelp"]).await;
    service.sandbox.edit(&ann, "Kelp", "It sways.", service.now() - HOUR);
    service.crawl().await;
    let listed = async || column(&service.json("/api/v1/river?q=sways").await["items"], "id");
    let (mut held, mut listener) =
        (listed().await, Listener::connect(&service, "q=sways", "").await);
    for (round, text) in
        ["It sways and sways.", "It drifts.", "It sways again."].into_iter().enumerate()
    {
        service.sandbox.edit(&ann, "Kelp", text, service.now());
        service.after(HOUR).await;
        // A new page marks the end of what the edit brought.
        service.write(&ann, &format!("Mark {round}"), "It sways.");
        service.after(HOUR).await;
        loop {
            let (event, item) = listener.next().await;
            held.retain(|id| item["id"] != *id);
            held.splice(0..0, (event == "item").then(|| item["id"].as_str().unwrap().to_owned()));
            if item["slug"] == format!("mark-{round}") {
                break;
            }
        }
        assert_eq!(held, listed().await, "{text}");
    }
}
