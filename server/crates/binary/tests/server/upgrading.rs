//! Pages that earlier releases stored are indexed at the start and fetched again, and no reader notices.

use protocol::Host;
use reqwest::Method;
use sandbox::Answer;
use serde_json::Value;

use crate::{
    binary::{Install, until},
    released::{as_released, assert_answers, fixture, json, serve},
    service::{HOUR, Service, column},
};

const RELEASE: &str = "8b9c339";

/// With its wikis as they were, and their second names gone, so that nothing else changes.
async fn with_its_wikis(release: &str, install: Install) -> Service {
    install.execute("DELETE FROM sites WHERE host LIKE 'www.%' OR host LIKE 'old-%'").await;
    let service = serve(install).await;
    for (name, pages) in json(release, "wikis.json") {
        let host: Host = name.parse().unwrap();
        for (slug, page) in pages.as_object().unwrap() {
            service.sandbox.put_page(&host, slug, page.to_string());
        }
        service.sandbox.set_path(&host, "/ghost.json", Answer::status(404));
    }
    service
}

#[tokio::test]
async fn old_pages_show_what_is_known_and_are_read_again_with_no_item_event_or_ping() {
    let service = with_its_wikis(RELEASE, as_released(RELEASE).await.0).await;
    let [orchard, kiln]: [Host; 2] =
        ["orchard.farm.localhost", "kiln.localhost"].map(|name| name.parse().unwrap());
    let store = &service.process.store;
    let before = service.page(&kiln, "grafting").await;
    assert!(before["html"].as_str().unwrap().contains("Cut the scion in winter."));
    assert_eq!(
        (column(&before["history"], "kind").len(), column(&before["copies"], "site")),
        (0, vec![orchard.to_string()])
    );
    assert_eq!(service.json("/api/v1/search?q=%22scion+in+winter%22").await["total"], 1);
    assert!(service.text("/dashboard").await.contains("4 to go"));

    // One that has gone missing is for its sitemap to take away.
    service.sandbox.set_path(&kiln, "/glazes.json", Answer::status(404));
    store.drop_notifications().await.unwrap();
    let (feed, seq) = (service.text("/river.xml").await, store.versions().await.unwrap().river);
    service.process.crawler.as_ref().unwrap().run_until_idle().await.unwrap();
    assert_eq!(
        column(&service.page(&kiln, "grafting").await["history"], "kind"),
        ["forked", "created"]
    );
    assert_eq!(service.relations(&kiln, "grafting").await, ["orchard same"]);
    assert_eq!(service.text("/river.xml").await, feed);
    assert!(store.announced(seq, i64::MAX, 10).await.unwrap().is_empty());
    let due =
        store.claim_notifications(service.now(), service.now(), service.now(), 10).await.unwrap();
    assert!(due.iter().all(|ping| !ping.path.contains("kiln")), "{due:?}");

    service.sandbox.reset_path(&kiln, "/glazes.json");
    service.after(HOUR).await;
    assert!(!service.text("/dashboard").await.contains("to go"));
}

#[tokio::test]
async fn a_wikis_habit_begins_as_the_weeks_of_its_items() {
    let install = as_released("8b9c339").await.0;
    let site =
        install.store().await.site(&"kiln.localhost".parse().unwrap()).await.unwrap().unwrap();
    assert!(site.facts.habit().weeks(std::time::Duration::ZERO) >= 1.0);
}

#[tokio::test]
async fn old_items_get_their_sizes() {
    let service = serve(as_released(RELEASE).await.0).await;
    let river = service.json("/api/v1/river").await;
    let measured = Vec::from_iter(
        river["items"].as_array().unwrap().iter().filter(|item| item["has_changes"] == true),
    );
    assert!(
        !measured.is_empty() && measured.iter().all(|item| item["size"].is_string()),
        "{river}"
    );
}

#[tokio::test]
async fn a_backup_of_that_release_is_read_again_too() {
    let install = Install::new().await;
    install.store().await.restore(&fixture(RELEASE, "sqlite.db"), false).await.unwrap();
    let service = with_its_wikis(RELEASE, install).await;
    service.crawl().await;
    let page = service.page(&"orchard.farm.localhost".parse().unwrap(), "pears").await;
    assert_eq!(column(&page["history"], "kind"), ["edited", "created"]);
}

#[tokio::test]
async fn summaries_become_whole_pages_and_no_feed_changes() {
    let (install, mut answers) = as_released("db5edf5").await;
    let service = with_its_wikis("db5edf5", install).await;
    let (store, pears) =
        (&service.process.store, "/api/v1/pages/orchard.farm.localhost/pears/source");
    assert_eq!(service.json(pears).await["partial"], true);
    store.drop_notifications().await.unwrap();
    let seq = store.versions().await.unwrap().river;
    service.process.crawler.as_ref().unwrap().run_until_idle().await.unwrap();

    for (name, pages) in json("db5edf5", "wikis.json") {
        for (slug, page) in pages.as_object().unwrap() {
            assert_eq!(service.json(&format!("/api/v1/pages/{name}/{slug}/source")).await, *page);
        }
    }
    answers.retain(|path, _| path.contains(".xml"));
    assert_answers(&service, &answers).await;
    assert_eq!(store.versions().await.unwrap().river, seq);
    assert_eq!(store.waiting_notifications().await.unwrap().0, 0);
    let concerning = service.json("/api/v1/river?concerning=orchard.farm.localhost").await;
    assert_eq!(column(&concerning["items"], "concern"), ["fork"]);
}

#[tokio::test]
async fn a_summary_whose_wiki_is_gone_keeps_its_story_and_journal_and_says_that_it_is_partial() {
    let service = serve(as_released("db5edf5").await.0).await;
    let source = service.json("/api/v1/pages/lapsed.localhost/sails/source").await;
    assert_eq!((&source["title"], &source["partial"]), (&"Sails".into(), &true.into()));
    let story = ["Mend in winter.", "Reef early, and shake out late.", "For the mugs."];
    assert_eq!(column(&source["story"], "text"), story);
    let journal = ["create", "add", "add", "add", "add", "remove", "move", "edit"];
    assert_eq!(column(&source["journal"], "type"), journal);
    assert_eq!(source["journal"][6]["order"], serde_json::json!(["2", "1", "4"]));
}

#[tokio::test]
async fn what_an_earlier_release_withheld_stays_withheld_and_takes_its_roster_along() {
    let service = with_its_wikis("db5edf5", as_released("db5edf5").await.0).await;
    assert!(!service.text("/rosters").await.contains("Regret"));
    let diary: Host = "diary.localhost".parse().unwrap();
    service.sandbox.put_page(&diary, "monday", "{}");
    service.sandbox.set_path(&diary, "/monday.json", Answer::status(500));
    service.after(24 * HOUR).await;
    assert_eq!(service.json("/api/v1/sites/diary.localhost").await["state"], "up");
    assert!(!service.text("/river.xml").await.contains("private thought"));
    for path in ["diary.localhost/monday", "orchard.farm.localhost/regret"] {
        let source = format!("/api/v1/pages/{path}/source");
        assert_eq!(service.get(&source).await.status(), 404);
        assert_eq!(service.as_operator(Method::GET, &source, Value::Null).await.status(), 200);
    }
}

#[tokio::test]
async fn an_upgrade_that_is_killed_halfway_carries_on() {
    const MORE: i64 = 3000;
    for (release, step) in
        [("8b9c339", "indexed"), ("db5edf5", "converted"), ("db5edf5", "indexed")]
    {
        let (install, answers) = as_released(release).await;
        // Hidden, so that the release's answers still hold.
        let numbers = format!(
            "WITH RECURSIVE numbers (n) AS (SELECT 1000 UNION ALL SELECT n + 1 FROM numbers WHERE n < 999 + {MORE})"
        );
        install.execute(&format!(
            "{numbers} INSERT INTO pages (id, site_id, slug, title, listed, gone, entry_fingerprint, is_news, attempts, fingerprint, updated_at, item_id, search_place, referenced, synopsis, text)
             SELECT n, (SELECT min(id) FROM sites), 'p' || n, 'Filler', FALSE, FALSE, n, FALSE, 0, n, n, n, n, '', '', 'Straw.' FROM numbers;
             {numbers} INSERT INTO items (id, guid, site_id, page_id, slug, title, kind, at, found_at, place, hidden, feedable, in_feeds, mentioned, opening)
             SELECT n, 'g' || n, (SELECT min(id) FROM sites), n, 'p' || n, 'Filler', 'edited', n, n, n, 4, FALSE, FALSE, '', '' FROM numbers"
        )).await;
        let query = format!("SELECT value FROM counters WHERE name = '{step}'");
        let mut upgrading = install.command("compact").spawn().unwrap();
        until("the first batch", async || install.number(&query).await > Some(0)).await;
        upgrading.kill().await.unwrap();
        assert!(
            install.number(&query).await.is_some_and(|id| id < 999 + MORE),
            "it was not killed halfway"
        );

        let service = serve(install).await;
        assert_answers(&service, &answers).await;
        service.install.execute("UPDATE items SET hidden = 0 WHERE id >= 1000").await;
        assert_eq!(service.json("/api/v1/search?q=straw").await["total"], MORE);
    }
}
