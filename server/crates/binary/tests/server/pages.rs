//! A page's home: its story, history, copies and backlinks.

use protocol::Host;
use reqwest::Method;
use sandbox::{Answer, Behaviour};
use serde_json::{Value, json};

use crate::service::{HOUR, PUBLIC_URL, Service, assert_refused, column, short};

impl Service {
    pub async fn page(&self, wiki: &Host, slug: &str) -> Value {
        self.json(&format!("/api/v1/pages/{wiki}/{slug}")).await
    }

    /// "bo newer", in the order of the names.
    pub async fn relations(&self, wiki: &Host, slug: &str) -> Vec<String> {
        let page = self.page(wiki, slug).await;
        let words = |copy| format!("{} {}", short(copy), copy["relation"].as_str().unwrap());
        let mut relations: Vec<String> =
            page["copies"].as_array().unwrap().iter().map(words).collect();
        relations.sort();
        relations
    }

    async fn backlinks(&self, wiki: &Host, slug: &str) -> Vec<String> {
        let mut slugs = column(&self.page(wiki, slug).await["backlinks"], "slug");
        slugs.sort();
        slugs
    }
}

#[tokio::test]
async fn copies_stand_by_their_edits_and_not_by_the_dates_of_their_forks() {
    let service = Service::start().await;
    let [ann, bo, cy] = service.wikis(["ann", "bo", "cy"]).await;
    service.sandbox.edit(&ann, "Tides", "Twice a day.", service.now() - 3000 * HOUR);
    service.sandbox.fork(&ann, &bo, "Tides", service.now() - 3 * HOUR);
    service.sandbox.edit(&bo, "Tides", "Nearly twice a day.", service.now() - 2 * HOUR);
    service.sandbox.fork(&ann, &cy, "Tides", service.now() - HOUR);
    service.crawl().await;
    assert_eq!(service.relations(&cy, "tides").await, ["ann same", "bo newer"]);
    assert_eq!(service.relations(&bo, "tides").await, ["ann older", "cy older"]);

    service.write(&ann, "Tides", "The moon does it.");
    service.after(HOUR).await;
    assert_eq!(service.relations(&ann, "tides").await, ["bo diverged", "cy older"]);
    let diff = service.text(&format!("/pages/{ann}/tides/diff?with={bo}")).await;
    assert!(
        diff.contains("<ins>Nearly twice") && diff.contains("<del>The moon does it."),
        "{diff}"
    );

    service.sandbox.set_site(&bo, Behaviour::LoginOnly);
    service.after(HOUR).await;
    assert_eq!(service.relations(&ann, "tides").await, ["cy older"]);
    assert_eq!(service.get(&format!("/pages/{ann}/tides/diff?with={bo}")).await.status(), 403);
}

#[tokio::test]
async fn pages_that_share_only_a_name_or_the_default_welcome_are_no_copies() {
    let service = Service::start().await;
    let wikis = service.wikis(["ann", "bo", "cy", "di"]).await;
    // As every wiki begins: with the same item, and an old fork from where the default was written.
    let stock = json!({"type": "paragraph", "id": "7b56f22a4b9ee974", "text": "Hello."});
    let journal = json!([{"type": "add", "item": stock, "date": 1_420_938_199_166_i64}, {"type": "fork", "site": "new.fed.wiki.org"}]);
    let welcome = json!({"title": "Welcome Visitors", "story": [stock], "journal": journal});
    for wiki in &wikis[..3] {
        service.sandbox.put_page(wiki, "welcome-visitors", welcome.to_string());
        service.write(wiki, "Welcome Visitors", "About me.");
        service.write(wiki, "Notes", "The same words.");
    }
    service.sandbox.fork(&wikis[0], &wikis[3], "Welcome Visitors", service.now());
    service.crawl().await;

    assert_eq!(service.relations(&wikis[0], "welcome-visitors").await, ["di same"]);
    assert_eq!(service.relations(&wikis[0], "notes").await, [""; 0]);
    let river = service.json(&format!("/api/v1/river?site={}", wikis[1])).await;
    assert!(river["items"].as_array().unwrap().iter().all(|item| item["twins"] == 0), "{river}");
}

#[tokio::test]
async fn a_copy_made_without_a_fork_is_known_by_its_items() {
    let service = Service::start().await;
    let [ann, bo] = service.wikis(["ann", "bo"]).await;
    let page = json!({"title": "Tides", "story": [{"type": "paragraph", "id": "c0ffee", "text": "Twice a day."}]});
    service.sandbox.put_page(&ann, "tides", page.to_string());
    service.sandbox.put_page(&bo, "tides", page.to_string());
    service.crawl().await;
    assert_eq!(service.relations(&ann, "tides").await, ["bo same"]);
}

#[tokio::test]
async fn a_link_means_the_page_on_its_own_wiki_or_else_on_one_that_it_came_through() {
    let service = Service::start().await;
    let [ann, bo, cy] = service.wikis(["ann", "bo", "cy"]).await;
    service.write(&ann, "Moon", "It pulls.");
    service.write(&ann, "Tides", "See [[Moon]] and [[Sun]].");
    service.add(&ann, "Tides", json!({"type": "video", "text": "YOUTUBE abc"}));
    service.sandbox.fork(&ann, &bo, "Tides", service.now());
    service.add(
        &cy,
        "Cited",
        json!({"type": "reference", "site": ann, "title": "Moon", "text": ""}),
    );
    service.write(&cy, "Linked", &format!("[http://{ann}/view/moon there]"));
    service.write(&cy, "Stranger", "My own [[Moon]].");
    service.crawl().await;
    assert_eq!(service.backlinks(&ann, "moon").await, ["cited", "linked", "tides", "tides"]);
    let html = service.page(&bo, "tides").await["html"].as_str().unwrap().to_owned();
    assert!(html.contains(&format!("\"{PUBLIC_URL}/pages/{ann}/moon\"")), "{html}");
    assert!(
        html.contains(&format!("\"http://{bo}/view/welcome-visitors/view/tides/view/sun\"")),
        "{html}"
    );
    assert!(html.contains("/view/tides\">on its wiki"), "{html}");

    service.write(&bo, "Moon", "Mine now.");
    service.sandbox.delete_page(&cy, "Linked");
    service.after(HOUR).await;
    assert_eq!(service.backlinks(&ann, "moon").await, ["cited", "tides"]);
    assert_eq!(service.backlinks(&bo, "moon").await, ["tides"]);
}

#[tokio::test]
async fn history_reaches_back_before_the_first_crawl_and_any_two_versions_can_be_compared() {
    let service = Service::start().await;
    let [ann] = service.wikis(["ann"]).await;
    for (hours, text) in [(30, "Sow in March."), (20, "Sow in April."), (10, "Sow in May.")] {
        service.sandbox.edit(&ann, "Seeds", text, service.now() - hours * HOUR);
    }
    service.crawl().await;
    assert_eq!(
        column(&service.page(&ann, "seeds").await["history"], "kind"),
        ["edited", "edited", "created"]
    );
    for versions in ["from=1&to=3", "from=3&to=1"] {
        let diff = service.text(&format!("/pages/{ann}/seeds/diff?{versions}")).await;
        assert!(diff.contains("<del>March") && diff.contains("<ins>May"), "{diff}");
    }
    assert!(service.text(&format!("/pages/{ann}/seeds?version=2")).await.contains("Sow in April."));
    assert_eq!(service.get(&format!("/pages/{ann}/seeds/diff?from=1&to=4")).await.status(), 404);
}

#[tokio::test]
async fn a_page_outlasts_its_wikis_fall_but_not_its_deletion_or_the_operators_hiding() {
    let service = Service::start().await;
    let ann = service.wiki("ann", &["Tides", "Moon", "Sun"]).await;
    service.crawl().await;
    service.sandbox.delete_page(&ann, "Moon");
    service.after(HOUR).await;
    let sun = service.json("/api/v1/river?q=sun").await["items"][0]["number"].clone();
    service.as_operator(Method::POST, &format!("/items/{sun}/hide"), Value::Null).await;
    for slug in ["moon", "sun"] {
        assert_refused(service.get(&format!("/api/v1/pages/{ann}/{slug}")).await, 404, "no page")
            .await;
    }

    service.sandbox.set_site(&ann, Answer::status(502));
    for _ in 0..5 {
        service.after(HOUR).await;
    }
    let home = service.text(&format!("/pages/{ann}/tides")).await;
    let canonical = format!("http://{ann}/view/welcome-visitors/view/tides");
    for words in [
        "Notes on Tides.",
        "is not answering",
        "CC BY-SA 4.0",
        "noindex",
        "rel=\"canonical\"",
        &canonical,
    ] {
        assert!(home.contains(words), "{words}: {home}");
    }
}

#[tokio::test]
async fn a_forks_picture_is_found_on_the_wiki_that_it_came_from() {
    let service = Service::start().await;
    let [ann, bo] = service.wikis(["ann", "bo"]).await;
    service.sandbox.set_path(
        &ann,
        "/assets/moon.png",
        Answer::ok("image/png", &b"\x89PNG moon"[..]),
    );
    service.add(&ann, "Moon", json!({"type": "image", "url": "/assets/moon.png", "text": "Full."}));
    service.sandbox.fork(&ann, &bo, "Moon", service.now());
    service.crawl().await;
    let number =
        service.json(&format!("/api/v1/river?site={bo}")).await["items"][0]["number"].clone();
    let html = service.page(&bo, "moon").await["html"].as_str().unwrap().to_owned();
    let on_page = html.split_once(PUBLIC_URL).unwrap().1.split_once('"').unwrap().0;
    for path in [&format!("/pictures/{number}"), on_page] {
        assert!(service.text(path).await.ends_with("PNG moon"), "{path}");
    }
    let unknown = service.text(&format!("/pages/{bo}/moon/picture?key=none")).await;
    assert!(unknown.contains("is not available"));
}

#[tokio::test]
async fn a_new_picture_under_the_same_caption_is_a_newer_copy() {
    let service = Service::start().await;
    let [ann, bo] = service.wikis(["ann", "bo"]).await;
    let image = |url| json!({"type": "image", "id": "i", "url": url, "text": "The moon."});
    let write = |url, hours| json!({"type": "edit", "item": image(url), "date": service.now() - hours * HOUR});
    let page = |url, journal| {
        json!({"title": "Moon", "story": [image(url)], "journal": journal}).to_string()
    };
    service.sandbox.put_page(&bo, "moon", page("/new.png", json!([write("/new.png", 9)])));
    service.sandbox.put_page(
        &ann,
        "moon",
        page("/full.png", json!([write("/new.png", 9), write("/full.png", 5)])),
    );
    service.crawl().await;
    assert_eq!(service.relations(&bo, "moon").await, ["ann newer"]);
}

#[tokio::test]
async fn an_undated_page_gives_no_date() {
    let service = Service::start().await;
    let [ann] = service.wikis(["ann"]).await;
    service.sandbox.put_page(
        &ann,
        "tides",
        json!({"title": "Tides", "story": [{"text": "High."}]}).to_string(),
    );
    service.crawl().await;
    for path in ["/".into(), format!("/pages/{ann}/tides")] {
        let page = crate::service::words(&service.text(&path).await);
        assert!(
            page.contains("High.") && !page.contains("undated") && !page.contains("Changed"),
            "{page}"
        );
    }
}
