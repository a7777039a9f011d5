//! Rosters that visitors keep: their edit links, their caps, and what the operator does with them.

use policy::{
    rules::keeping::{
        MOST_UNFETCHED_INCLUDES, MOST_VISITORS_ROSTERS, NEW_HOSTS_A_DAY, NEW_ROSTERS_A_DAY,
    },
    schedule::slots::Lane,
};
use reqwest::{Method, Response};
use serde_json::json;

use super::{create, write_roster};
use crate::browser::Browser;
use crate::service::{DAY, MINUTE, Service, column, words};

fn api(path: &str) -> String {
    format!("/api/v1{path}")
}

async fn assert_handed_back(response: Response, status: u16, why: &str, text: &str) {
    assert_eq!(response.status(), status);
    let page = response.text().await.unwrap();
    assert!(words(&page).contains(why) && page.contains(text), "{}", words(&page));
}

#[tokio::test]
async fn without_its_edit_link_nothing_of_a_visitors_roster_can_be_changed() {
    let service = Service::start().await;
    let (mut owner, mut stranger) = (Browser::new(&service), Browser::new(&service));
    let path = owner.create("Class", "ann.localhost").await;
    let (own, slug) = (stranger.create("Other", "").await, &path["/rosters/".len()..]);
    let (before, wrong_link) = (service.json(&api(&path)).await, stranger.edit_link(&own).await);

    let edit = stranger
        .submit(&format!("{path}/edit"), &[("title", "Mine now"), ("text", "my.localhost")])
        .await;
    assert_handed_back(edit, 401, "through its edit link", "my.localhost").await;
    let fields = [
        ("revision", "1"),
        ("listed", "true"),
        ("link", &wrong_link),
        ("roster", slug),
        ("site", "bo.localhost"),
    ];
    for action in ["delete", "restore", "versions", "edit-link", "listing", "unlock", "../add"] {
        assert_eq!(
            stranger.post(&format!("{path}/{action}"), &fields).await.status(),
            401,
            "{action}"
        );
    }
    for page in ["edit", "versions"] {
        assert_eq!(stranger.get(&format!("{path}/{page}")).await.status(), 401);
    }
    // The link opens the browser's forms, sent from our own pages, and nothing else.
    for method in [Method::PUT, Method::DELETE] {
        assert_eq!(
            owner.request(method, &api(&path)).json(&json!({})).send().await.unwrap().status(),
            401
        );
    }
    assert_eq!(owner.post(&format!("{path}/listing"), &fields).await.status(), 401);
    let elsewhere = owner
        .request(Method::POST, &format!("{path}/delete"))
        .header("sec-fetch-site", "same-site");
    assert_eq!(elsewhere.send().await.unwrap().status(), 401);
    assert_eq!(service.json(&api(&path)).await, before);
}

#[tokio::test]
async fn an_edit_link_opens_another_browser_until_it_is_replaced() {
    let service = Service::start().await;
    let (mut owner, mut helper) = (Browser::new(&service), Browser::new(&service));
    let path = owner.create("Class", "").await;
    let (link, editor) = (owner.edit_link(&path).await, format!("{path}/edit"));
    let unlocked =
        helper.post(&format!("{path}/unlock"), &[("link", &format!(" <{link}>."))]).await;
    let cookie = unlocked.headers()["set-cookie"].to_str().unwrap().to_owned();
    assert!(["HttpOnly", "Secure", "Path=/;"].iter().all(|part| cookie.contains(part)), "{cookie}");
    assert_eq!(helper.get(&editor).await.status(), 200);

    // A double click: the second request still has the old cookie.
    let form = [("form", &*"5a".repeat(24))];
    let first = owner.request(Method::POST, &format!("{path}/edit-link")).form(&form);
    assert_eq!(first.send().await.unwrap().status(), 303);
    assert_eq!(owner.post(&format!("{path}/edit-link"), &form).await.status(), 303);
    assert_ne!(owner.edit_link(&path).await, link);
    assert_eq!(
        (owner.get(&editor).await.status().as_u16(), helper.get(&editor).await.status().as_u16()),
        (200, 401)
    );
    let refused = helper.post(&format!("{path}/unlock"), &[("link", &link)]).await;
    assert!(refused.text().await.unwrap().contains("has been replaced"));
}

#[tokio::test]
async fn the_secret_is_stored_hashed_and_is_in_no_answer_that_may_be_kept() {
    let service = Service::start().await;
    let (wiki, mut owner) = (service.wiki("hive", &["Wax"]).await, Browser::new(&service));
    let path = owner.create("Class", wiki.as_str()).await;
    service.crawl().await;
    let link = owner.edit_link(&path).await;
    let (secret, slug) = (link.split_once("#key=").unwrap().1, &path["/rosters/".len()..]);
    let stored = service
        .process
        .store
        .local_roster(&protocol::Slug::parse(slug).unwrap())
        .await
        .unwrap()
        .unwrap();
    assert!(stored.key_hash.is_some() && !format!("{stored:?}").contains(secret));

    let ends = [
        "",
        "/members",
        "/edit",
        "/versions",
        "/roster.xml",
        "/roster.opml",
        "/roster.json",
        "/members.csv",
    ];
    let pages = ends.map(|end| format!("{path}{end}")).into_iter().chain([
        api(&path),
        format!("/{slug}.json"),
        "/rosters".into(),
    ]);
    let mut spec = Vec::new();
    for page in pages {
        let answer = owner.get(&page).await;
        assert_eq!(answer.status(), 200, "{page}");
        let caching = answer.headers().get("cache-control").cloned();
        if answer.text().await.unwrap().contains(secret) {
            spec.push((page.clone(), caching.unwrap()));
        }
        assert!(!Browser::new(&service).text(&page).await.contains(secret), "{page}");
    }
    assert_eq!(spec, [(format!("{path}/members"), "no-store".parse().unwrap())]);
    assert!(owner.text(&path).await.contains(&format!("{path}/edit")));
    assert!(!service.text(&path).await.contains(&format!("{path}/edit")));
}

#[tokio::test]
async fn a_visitors_roster_is_unlisted_until_the_operator_lists_it_and_stays_removed() {
    let service = Service::start().await;
    let (hive, mut owner, mut operator) =
        (service.sandbox.add_wiki("hive"), Browser::new(&service), Browser::of_operator(&service));
    service.write(&hive, "Wax", "Six sides.");
    let path = owner.create("Beekeepers", hive.as_str()).await;
    service.crawl().await;
    let slug = &path["/rosters/".len()..];
    let positions = [
        "/rosters".into(),
        "/".into(),
        api("/rosters"),
        format!("/?site={hive}"),
        format!("/sites/{hive}"),
        api(&format!("/sites/{hive}")),
    ];
    for position in &positions {
        assert!(!service.text(position).await.contains(slug), "{position}");
    }
    for page in [path.clone(), format!("{path}/members"), format!("/?roster={slug}&kind=created")] {
        assert!(service.text(&page).await.contains("noindex"), "{page}");
    }
    assert!(words(&service.text(&path).await).contains("dropped after a year"));
    assert!(
        owner.text("/rosters").await.contains(slug)
            && operator.text("/unlisted-rosters").await.contains(slug)
    );
    assert!(operator.text(&api("/rosters")).await.contains(slug));

    operator.post("/unlisted-rosters", &[("action", "list"), ("slug", slug)]).await;
    assert_eq!(column(&service.json(&api("/rosters")).await["rosters"], "slug"), [slug]);
    assert!(!service.text(&path).await.contains("noindex"));

    operator.post("/unlisted-rosters", &[("action", "remove"), ("slug", slug)]).await;
    assert_eq!(owner.post(&format!("{path}/restore"), &[]).await.status(), 401);
    assert_eq!(service.get(&path).await.status(), 404);
}

#[tokio::test]
async fn a_roster_that_nobody_uses_for_a_year_is_dropped() {
    let service = Service::start().await;
    let mut owner = Browser::new(&service);
    let mut paths = Vec::new();
    for title in ["Forgotten", "Subscribed", "Included", "Listed"] {
        paths.push(owner.create(title, "").await);
    }
    create(&service, "Outer", &format!("ROSTER {}", &paths[2]["/rosters/".len()..])).await;
    Browser::of_operator(&service)
        .post(&format!("{}/listing", paths[3]), &[("listed", "true")])
        .await;
    let mut left = Vec::new();
    for days in [182, 182, 2] {
        service.text(&format!("{}/roster.opml", paths[1])).await;
        service.text("/rosters/outer/roster.xml").await;
        service.after(days * DAY).await;
        left.push(
            service
                .install
                .number("SELECT count(*) FROM rosters WHERE is_visitors AND deleted_at IS NULL")
                .await
                .unwrap(),
        );
    }
    assert_eq!(left, [4, 4, 3]);
    assert!(words(&owner.text(&paths[0]).await).contains("Restore Forgotten"));
}

#[tokio::test]
async fn past_a_cap_the_refusal_is_clear_and_keeps_the_text() {
    let service = Service::behind_a_proxy().await;
    let mut visitor = Browser::new(&service);
    let lines = |count, line: &str| {
        String::from_iter((0..count).map(|number| line.replace('#', &format!("{number}")) + "\n"))
    };
    for (text, why) in [
        (lines(1001, "w#.localhost"), "1001 sites, and the limit is 1000"),
        (lines(201, "Name #"), "201 categories, and the limit is 200"),
        (lines(11, "ROSTER r#"), "the limit is 10"),
        (lines(3000, "A name that is number #"), "the limit is 64 KB"),
    ] {
        assert_handed_back(
            visitor.submit("/rosters/new", &[("title", "Big"), ("text", &text)]).await,
            413,
            why,
            &text,
        )
        .await;
    }
    let fields = [("title", "One more"), ("text", "last.localhost")];
    for _ in 0..NEW_ROSTERS_A_DAY {
        visitor.create("Another", "").await;
    }
    assert_handed_back(
        visitor.submit("/rosters/new", &fields).await,
        429,
        "30 a day",
        "last.localhost",
    )
    .await;

    visitor.client = 2;
    let copies = format!(
        "INSERT INTO rosters (name, is_local, title, description, revision, asked_at, tried_at, stale, sources, problems, text, members, is_listed)
         WITH RECURSIVE numbers (n) AS (SELECT {NEW_ROSTERS_A_DAY} + 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {MOST_VISITORS_ROSTERS})
         SELECT 'r' || n, TRUE, '', '', 1, 0, 0, FALSE, '', '', '', '[]', FALSE FROM numbers"
    );
    service.install.execute(&copies).await;
    assert_handed_back(
        visitor.submit("/rosters/new", &fields).await,
        429,
        "ask the operator",
        "last.localhost",
    )
    .await;
    assert_eq!(create(&service, "Another", "").await["slug"], "another");
    Browser::of_operator(&service)
        .post("/unlisted-rosters", &[("action", "remove-page"), ("shown", "r99")])
        .await;
    visitor.create("One more", "").await;
}

#[tokio::test]
async fn a_flood_of_rosters_brings_in_few_hosts_and_those_wait_among_the_candidates() {
    let service = Service::behind_a_proxy().await;
    let (hive, mut flooder) = (service.wiki("hive", &["Wax"]).await, Browser::new(&service));
    write_roster(&service, &hive, "Friends", hive.to_string());
    service.crawl().await;
    for roster in 0..5 {
        let text =
            String::from_iter((0..500).map(|site| {
                format!("w.farm{roster}x{site}.localhost:{}\n", service.sandbox.port())
            }));
        let path = flooder.create("Flood", &format!("{text}ROSTER {hive}/friends")).await;
        assert!(
            words(&flooder.text(&format!("{path}/members")).await)
                .contains("will not be tried yet")
        );
    }
    let waiting = format!(
        "SELECT count(*) FROM sites WHERE candidate AND lane = {}",
        Lane::Candidates as i32
    );
    assert_eq!(service.install.number(&waiting).await, Some(NEW_HOSTS_A_DAY.into()));
    assert_eq!(
        service.install.number("SELECT count(*) FROM sites").await,
        Some(i64::from(NEW_HOSTS_A_DAY) + 1)
    );
    assert_eq!(service.listed("/river.opml").await, [hive.as_str()]);
    assert_eq!(service.process.store.needed_rosters([].into_iter()).await.unwrap(), []);

    let (pond, mut teacher) = (service.sandbox.add_wiki("pond"), Browser::new(&service));
    service.write(&pond, "Newts", "Three of them.");
    teacher.client = 2;
    let path = teacher.create("Class", pond.as_str()).await;
    service.after(MINUTE).await;
    assert_eq!(service.feed_titles(&format!("{path}/roster.xml")).await, ["Newts"]);
}

#[tokio::test]
async fn with_visitors_turned_off_only_the_operator_keeps_rosters() {
    let service = Service::with(|settings| settings.rosters.visitors = false).await;
    let (hive, mut visitor) = (service.wiki("hive", &["Wax"]).await, Browser::new(&service));
    service.crawl().await;
    for page in ["/rosters/new".into(), format!("/rosters/add?site={hive}")] {
        assert_eq!(visitor.get(&page).await.status(), 401);
    }
    assert_handed_back(
        visitor.submit("/rosters/new", &[("title", "Mine"), ("text", "my.localhost")]).await,
        401,
        "Only the operator",
        "my.localhost",
    )
    .await;
    for page in [
        "/".into(),
        "/rosters".into(),
        "/wikis".into(),
        format!("/pages/{hive}/wax"),
        format!("/following?site={hive}"),
        format!("/{hive}/peers.html"),
    ] {
        let offers = |page: String| page.contains("/rosters/new") || page.contains("/rosters/add");
        assert!(
            !offers(visitor.text(&page).await)
                && offers(Browser::of_operator(&service).text(&page).await),
            "{page}"
        );
    }
}

#[tokio::test]
async fn includes_that_name_nothing_are_explained_and_take_few_turns_from_real_rosters() {
    let service = Service::behind_a_proxy().await;
    let (hive, mut visitor) = (service.wiki("hive", &["Wax"]).await, Browser::new(&service));
    for client in 1..5 {
        visitor.client = client;
        let text = String::from_iter(
            (0..10).map(|number| format!("ROSTER {hive}/junk-{client}-{number}\n")),
        );
        let path = visitor.create("Junk", &text).await;
        assert!(
            service.json(&api(&path)).await["problems"].to_string().contains("there is no page")
        );
        service.process.clock.advance(MINUTE);
    }
    assert_eq!(
        service.process.store.count_wiki_rosters().await.unwrap(),
        MOST_UNFETCHED_INCLUDES as i64
    );
    assert!(!service.text("/rosters").await.contains("junk-"));
}

#[tokio::test]
async fn what_no_roster_could_hold_is_refused_before_it_is_read() {
    let (service, lines) = (Service::start().await, "a\n".repeat(200_000));
    for (field, why) in [
        ("text", "the limit is 200 KB"),
        ("added", "the limit is 200 KB"),
        ("file", "over 25000 lines"),
    ] {
        let answer = Browser::new(&service)
            .submit("/rosters/new/reading", &[("added", "ann.localhost"), (field, &lines)])
            .await;
        assert!(
            answer.status().is_client_error() && answer.text().await.unwrap().contains(why),
            "{field}"
        );
    }
}
