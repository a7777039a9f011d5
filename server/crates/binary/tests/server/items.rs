//! What an item of the river says of its page.

use protocol::Host;
use serde_json::{Value, json};

use crate::service::{HOUR, MINUTE, Service};

impl Service {
    async fn top_item(&self, wiki: &Host) -> Value {
        self.json(&format!("/api/v1/river?site={wiki}")).await["items"][0].take()
    }

    /// The runs of each paragraph that the wiki's latest item changed.
    async fn top_changes(&self, wiki: &Host) -> Value {
        let details =
            self.json(&format!("/fn/details?number={}", self.top_item(wiki).await["number"])).await;
        details["changes"].as_array().unwrap().iter().map(|change| change["runs"].clone()).collect()
    }
}

#[tokio::test]
async fn a_small_edit_comes_with_the_paragraph_before_it() {
    let service = Service::start().await;
    let ann = service.wiki("ann", &["Boards"]).await;
    service.write(&ann, "Boards", "Where we draw together:");
    service.after(HOUR).await;
    service.write(&ann, "Boards", "[https://boards.example site]");
    service.after(HOUR).await;
    let excerpt = service.top_item(&ann).await["excerpt"].as_str().unwrap().to_owned();
    assert!(
        excerpt.starts_with("<div class=\"context\"><p>Where we draw together:</p></div><p><a"),
        "{excerpt}"
    );
}

#[tokio::test]
async fn a_pages_first_item_tells_the_same_changes_before_and_after_the_page_is_replaced() {
    let service = Service::start().await;
    let (ann, bo) =
        (service.wiki("ann", &["Tides"]).await, service.wiki("bo", &["Tides", "Sand"]).await);
    service.after(HOUR).await;
    let details = format!("/fn/details?number={}", service.top_item(&ann).await["number"]);
    let runs = async || service.json(&details).await["changes"][0]["runs"].take();
    assert_eq!(runs().await, json!([["Inserted", "Notes on Tides."]]));

    service.write(&bo, "Tides", "Twice a day.");
    service.sandbox.fork(&bo, &ann, "Tides", service.now());
    service.after(HOUR).await;
    assert_eq!(service.top_item(&ann).await["kind"], "forked");
    assert_eq!(service.json(&details).await["changes"].as_array().unwrap().len(), 1);
    assert_eq!(runs().await, json!([["Inserted", "Notes on Tides."]]));
}

#[tokio::test]
async fn a_rewritten_fork_is_not_folded_with_an_untouched_one() {
    let service = Service::start().await;
    let ann = service.wiki("ann", &["Tides"]).await;
    let [bo, cy, di] = service.wikis(["bo", "cy", "di"]).await;
    for wiki in [&bo, &cy, &di] {
        service.sandbox.fork(&ann, wiki, "Tides", service.now());
    }
    service.sandbox.edit(&bo, "Tides", "Rewritten whole.", service.now());
    service.crawl().await;
    let page = service.text("/").await;
    let shown = page.rsplit_once("<div class=\"river\">").unwrap().1;
    assert_eq!(
        (shown.matches("<article").count(), shown.matches("Also forked by").count()),
        (3, 1)
    );
    assert!(shown.contains("Rewritten whole."));
}

#[tokio::test]
async fn a_fork_over_a_page_is_compared_with_what_we_had_and_so_are_the_edits_that_follow() {
    let service = Service::start().await;
    let [ann, bo] = service.wikis(["ann", "bo"]).await;
    service.sandbox.edit(&ann, "Tides", "Twice a day", service.now() - 9 * HOUR);
    service.sandbox.fork(&ann, &bo, "Tides", service.now() - 8 * HOUR);
    service.sandbox.edit(&ann, "Tides", "Twice a lunar day", service.now() - 7 * HOUR);
    service.crawl().await;
    service.sandbox.fork(&ann, &bo, "Tides", service.now());
    service.after(2 * MINUTE).await;
    let lunar = json!([["Kept", "Twice a "], ["Inserted", "lunar "], ["Kept", "day"]]);
    assert_eq!(service.top_changes(&bo).await, json!([lunar]));

    service.write(&bo, "Tides", "Mine.");
    service.after(2 * MINUTE).await;
    assert_eq!(service.top_changes(&bo).await, json!([lunar, [["Inserted", "Mine."]]]));
}

#[tokio::test]
async fn a_save_from_the_browsers_storage_is_compared_with_what_we_had() {
    let service = Service::start().await;
    let [ann] = service.wikis(["ann"]).await;
    let save = |text: &str, journal: Value| {
        let page = json!({"title": "Tides", "story": [{"type": "paragraph", "id": "a", "text": text}], "journal": journal});
        service.sandbox.put_page(&ann, "tides", page.to_string());
    };
    let create = json!({"type": "create", "date": service.now() - 9 * HOUR});
    save("Twice", json!([create]));
    service.crawl().await;
    save("Twice daily", json!([create, {"type": "fork", "date": service.now()}]));
    service.after(HOUR).await;
    assert_eq!(
        service.top_changes(&ann).await,
        json!([[["Kept", "Twice"], ["Inserted", " daily"]]])
    );
}

#[tokio::test]
async fn a_deleted_pages_text_does_not_come_back_in_the_diff_of_its_successor() {
    let service = Service::start().await;
    let [ann, bo] = service.wikis(["ann", "bo"]).await;
    service.write(&ann, "Tides", "Regretted words.");
    service.write(&bo, "Tides", "Twice a day.");
    service.crawl().await;
    service.sandbox.delete_page(&ann, "Tides");
    service.after(HOUR).await;
    service.sandbox.fork(&bo, &ann, "Tides", service.now());
    service.after(HOUR).await;
    assert_eq!(
        (service.top_item(&ann).await["kind"].take(), service.top_changes(&ann).await),
        (json!("forked"), json!([]))
    );
}
