//! Pages come back as their wikis served them, as far as the archive has room.

use bytesize::ByteSize;
use protocol::FoundBy;
use sandbox::Answer;
use serde_json::{Value, json};
use store::NewSite;

use super::{image, source_path};
use crate::service::{DAY, HOUR, Service, assert_refused, words};

#[tokio::test]
async fn a_page_comes_back_byte_for_byte_with_its_odd_values_even_when_its_wiki_is_down() {
    let service = Service::start().await;
    let [ann] = service.wikis(["ann"]).await;
    let ((mut item, picture), odd) =
        (image(1, 3000), r#""\ud83d \u0000", 1e400, 12345678901234567890123"#);
    item["id"] = "i".into();
    let page = format!(
        r#"{{"title": "Odd", "own": [{odd}], "story": [null, {item}], "journal": [{{"type": "add", "item": {item}}}]}}"#
    );
    service.sandbox.put_page(&ann, "odd", page.clone());
    service.crawl().await;
    service.sandbox.set_site(&ann, Answer::status(502));
    for _ in 0..5 {
        service.after(HOUR).await;
    }

    assert_eq!(service.text(&source_path(&ann, "odd")).await, page);
    let key = protocol::picture::hash(&picture);
    let served = service.get(&format!("/pages/{ann}/odd/picture?key={key}")).await;
    assert_eq!(served.bytes().await.unwrap(), picture);
    assert_refused(service.get(&source_path(&ann, "other")).await, 404, "no page").await;
}

#[tokio::test]
async fn a_picture_is_kept_once_for_all_its_copies_and_erased_with_the_last() {
    let service = Service::start().await;
    let [ann, bo] = service.wikis(["ann", "bo"]).await;
    service.add(&ann, "Moon", image(1, 100_000).0);
    service.sandbox.fork(&ann, &bo, "Moon", service.now());
    service.crawl().await;
    let store = &service.process.store;
    assert!((100_000..102_000).contains(&store.space(None).await.unwrap().bytes));

    store.remove_sites(std::slice::from_ref(&ann)).await.unwrap();
    assert_eq!(
        service.text(&source_path(&bo, "moon")).await,
        service.sandbox.page(&bo, "moon").unwrap()
    );
    store.remove_sites(&[bo]).await.unwrap();
    assert_eq!(store.space(None).await.unwrap().bytes, 0);
    assert_eq!(service.install.number("SELECT count(*) FROM pictures").await, Some(0));
}

#[tokio::test]
async fn the_indexes_are_rebuilt_from_the_archive_with_no_request() {
    let service = Service::start().await;
    let [ann, bo] = service.wikis(["ann", "bo"]).await;
    service.write(&ann, "Moon", "It pulls.");
    service.write(&ann, "Tides", "See [[Moon]].");
    service.sandbox.fork(&ann, &bo, "Tides", service.now() + HOUR);
    service.after(DAY).await;
    let paths = [
        "/api/v1/search?q=pulls".into(),
        format!("/api/v1/pages/{ann}/moon"),
        format!("/api/v1/pages/{bo}/tides"),
    ];
    let answers = async || {
        let sessions = service.install.number("SELECT count(*) FROM edit_sessions").await;
        (sessions, futures::future::join_all(paths.iter().map(|path| service.json(path))).await)
    };
    let before = answers().await;

    let tables = ["search", "family_fingerprints", "links", "edit_sessions"]
        .map(|table| format!("DELETE FROM {table};"));
    service.install.execute(&(tables.concat() + "UPDATE pages SET family = NULL")).await;
    assert_ne!(answers().await, before);
    service.sandbox.take_requests();
    service.install.run("rebuild").await.succeeds();
    assert_eq!(answers().await, before);
    assert!(service.sandbox.take_requests().is_empty());

    service.install.execute("UPDATE versions SET packed = trail WHERE id = 1").await;
    service.install.run("rebuild").await.succeeds();
}

#[tokio::test]
async fn an_edit_that_does_not_fit_leaves_the_page_before_it_with_the_operator() {
    let service = Service::with(|settings| settings.archive.per_wiki = ByteSize::kb(20)).await;
    let [ann] = service.wikis(["ann"]).await;
    service.add(&ann, "Album", image(1, 5000).0);
    service.after(DAY).await;
    let before = service.sandbox.page(&ann, "album").unwrap();
    for seed in 2..9 {
        service.add(&ann, "Album", json!({"type": "data", "data": image(seed, 30_000).1}));
        service.check(&ann).await;
        service.after(HOUR).await;
    }
    let path = source_path(&ann, "album");
    assert_eq!(service.json(&path).await["partial"], true);
    let kept = service.operator_gets(&format!("{path}?earlier=1")).await;
    assert_eq!(kept.bytes().await.unwrap(), before);
}

#[tokio::test]
async fn a_wiki_that_moves_to_a_name_which_serves_no_page_loses_none() {
    let service = Service::start().await;
    let ann = service.wiki("ann", &["Tides"]).await;
    service.crawl().await;
    let (page, new) =
        (service.sandbox.page(&ann, "tides").unwrap(), service.sandbox.add_wiki("new"));
    service.sandbox.put_page(&new, "tides", page.clone());
    service.sandbox.set_path(&new, "/tides.json", Answer::status(500));
    service.sandbox.set_site(&ann, sandbox::Behaviour::MovedTo(new.clone()));
    service.check(&ann).await;
    service.after(HOUR).await;
    assert_eq!(service.json(&format!("/api/v1/sites/{ann}")).await["alias_of"], new.as_str());
    let kept = service.operator_gets(&source_path(&ann, "tides")).await;
    assert_eq!(kept.bytes().await.unwrap(), page);
}

#[tokio::test]
async fn past_its_limit_a_wiki_loses_pictures_and_then_pages_until_the_limit_is_raised() {
    let service = Service::with(|settings| settings.archive.per_wiki = ByteSize::kb(100)).await;
    let [ann] = service.wikis(["ann"]).await;
    for number in 0..3 {
        service.add(&ann, &format!("Album {number}"), image(number, 30_000).0);
    }
    service.crawl().await;
    let site = async || words(&service.text(&format!("/sites/{ann}")).await);
    assert!(
        site().await.contains("Left out for lack of room pictures of 1 page"),
        "{}",
        site().await
    );
    let lacking = service.json(&source_path(&ann, "album-0")).await;
    assert_eq!(
        (&lacking["partial"], &lacking["story"][0]["url"]),
        (&json!(true), &json!("data:image/png;base64,"))
    );

    service.write(&ann, "Small", "It fits.");
    service.write(&ann, "Large", "It begins so.");
    service.add(&ann, "Large", json!({"type": "data", "data": image(9, 50_000).1}));
    service.after(HOUR).await;
    assert_eq!(service.json(&source_path(&ann, "small")).await["partial"], Value::Null);
    assert_eq!(service.titles("q=begins").await, ["Large"]);
    assert!(service.text(&format!("/pages/{ann}/large")).await.contains("no room for this page"));
    let dashboard = words(&service.text("/dashboard").await);
    assert!(
        dashboard.contains("of 10.0 GB used. Left out: 1 page, and pictures of 1 page."),
        "{dashboard}"
    );
    assert!(site().await.contains("kB of 100.0 kB"));

    let seq = service.seq().await;
    let mut service = service;
    service.process.settings.archive.per_wiki = ByteSize::mb(1);
    let service = service.restart().await;
    service.process.crawler.as_ref().unwrap().crawl_once(|_| {}).await.unwrap();
    for slug in ["album-0", "large"] {
        assert_eq!(
            service.text(&source_path(&ann, slug)).await,
            service.sandbox.page(&ann, slug).unwrap()
        );
    }
    assert_eq!(service.river_column("slug").await.len(), 5);
    assert!(service.announced_since(seq).await.is_empty());
}

#[tokio::test]
async fn a_full_archive_takes_no_new_picture_and_no_wiki_that_a_stranger_names() {
    let service = Service::with(|settings| settings.archive.total = ByteSize::kb(20)).await;
    let [ann] = service.wikis(["ann"]).await;
    service.add(&ann, "Table", json!({"type": "data", "data": image(1, 30_000).1}));
    service.crawl().await;
    let stranger = service.sandbox.add_wiki("stranger");
    service.write(&stranger, "Hello", "Let me in.");
    let named = vec![NewSite::wiki(stranger.clone(), FoundBy::Visitor)];
    service.process.store.add_sites(named, service.now()).await.unwrap();
    service.add(&ann, "Album", image(2, 1000).0);
    service.write(&ann, "Notes", "Words are still kept.");
    service.after(HOUR).await;

    assert_eq!(service.json(&source_path(&ann, "album")).await["partial"], true);
    assert_eq!(service.json(&source_path(&ann, "notes")).await["partial"], Value::Null);
    assert!(
        service
            .text(&format!("/is-my-wiki-here?host={stranger}"))
            .await
            .contains("the archive is full")
    );
    assert!(words(&service.text("/dashboard").await).contains("Archive full"));
}
