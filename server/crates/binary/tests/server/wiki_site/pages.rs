//! Its flag, its sitemap and its pages.

use protocol::{FoundBy, Host, Slug, page::Page};
use reqwest::Method;
use sandbox::Answer;
use serde_json::{Value, json};
use store::NewSite;

use crate::service::{DAY, HOUR, MINUTE, Service, assert_refused, column, words};

async fn roster(service: &Service, title: &str, text: impl ToString) -> String {
    let roster = json!({"title": title, "text": text.to_string()});
    let made = service.as_operator(Method::POST, "/api/v1/rosters", roster).await;
    made.json::<Value>().await.unwrap()["slug"].as_str().unwrap().into()
}

async fn items(service: &Service, slug: &str, kind: &str) -> Value {
    let page = service.json(&format!("/{slug}.json")).await;
    page["story"].as_array().unwrap().iter().filter(|item| item["type"] == kind).cloned().collect()
}

#[tokio::test]
async fn every_page_of_the_sitemap_is_open_to_all_and_its_journal_gives_its_story() {
    let service = Service::start().await;
    let hive = service.wiki("hive", &["Wax"]).await;
    service.crawl().await;
    roster(&service, "Bees", &hive).await;
    let sitemap = service.json("/system/sitemap.json").await;
    let own = ["welcome-visitors", "federation-river", "recent-activity", "visible-federation"];
    let slugs = [&own[..], &["federation-search", "bees", "bees-river"]].concat();
    assert_eq!(column(&sitemap, "slug"), slugs);

    let pages = slugs.iter().map(|slug| format!("/{slug}.json"));
    for path in pages.chain(["/favicon.png", "/system/sitemap.json"].map(String::from)) {
        let answer = service.get(&path).await;
        assert_eq!(answer.status(), 200, "{path}");
        assert_eq!(answer.headers()["access-control-allow-origin"], "*", "{path}");
    }
    assert!(service.get("/system/sitemap.json").await.headers().contains_key("last-modified"));
    for entry in sitemap.as_array().unwrap() {
        let slug = entry["slug"].as_str().unwrap();
        let page = Page::parse(service.text(&format!("/{slug}.json")).await.as_bytes()).unwrap();
        assert_eq!(Slug::from_title(page.title.as_ref().unwrap()).unwrap().as_str(), slug);
        assert_eq!(page.story_after(page.journal.len()), Vec::from_iter(&page.story));
        assert_eq!(json!(page.journal.last().unwrap().date), entry["date"], "{slug}");
        assert!(
            words(&service.text(&format!("/view/{slug}")).await).contains(&page.title.unwrap())
        );
    }
}

#[tokio::test]
async fn a_river_has_one_reference_a_page_whose_id_outlasts_edits() {
    let service = Service::start().await;
    let (hive, kiln) = (service.wiki("hive", &["Wax"]).await, service.wiki("kiln", &[]).await);
    service.crawl().await;
    roster(&service, "Bees", &hive).await;
    let before = items(&service, "bees-river", "reference").await;
    service.write(&kiln, "Clay", "Wedged.");
    service.after(HOUR).await;
    service.write(&hive, "Wax", "Melted.");
    service.after(HOUR).await;

    let expected = json!({"type": "reference", "site": hive, "slug": "wax", "title": "Wax", "text": "Notes on Wax. Melted.", "id": before[0]["id"]});
    assert_eq!(items(&service, "bees-river", "reference").await, json!([expected]));
    assert_eq!(
        column(&items(&service, "federation-river", "reference").await, "slug"),
        ["wax", "clay"]
    );
}

#[tokio::test]
async fn wikis_move_through_the_periods_of_recent_activity_as_time_passes() {
    let service = Service::start().await;
    let (hive, kiln) = (service.wiki("hive", &["Wax"]).await, service.wiki("kiln", &[]).await);
    service.write(&kiln, "Clay", "Wedged.");
    service.crawl().await;
    let markup = async || items(&service, "recent-activity", "roster").await[0]["text"].clone();
    assert_eq!(markup().await, format!("Last hour\n{kiln}\n\nLast day\n{hive}"));
    service.process.clock.advance(8 * DAY);
    assert_eq!(markup().await, format!("Last month\n{kiln}\n{hive}"));
    service.process.clock.advance(30 * DAY);
    assert_eq!(markup().await, "");
}

#[tokio::test]
async fn the_visible_federation_is_the_wikis_of_ten_pages_that_answer_by_domain() {
    let (service, titles) = (Service::start().await, "A B C D E F G H I J".split(' '));
    let titles = Vec::from_iter(titles);
    let (ann, bo) =
        (service.wiki("ann.farm", &titles).await, service.wiki("bo.farm", &titles).await);
    let (kiln, shy) = (service.wiki("kiln", &titles).await, service.wiki("shy", &titles).await);
    service.wiki("small.farm", &titles[1..]).await;
    service.crawl().await;
    service.sandbox.set_path(
        &shy,
        "/system/sitemap.json",
        Answer::ok("application/json", r#"["Login Required"]"#),
    );
    service.after(HOUR).await;
    assert_eq!(
        items(&service, "visible-federation", "roster").await[0]["text"],
        format!("2 wikis at farm.localhost\n{ann}\n{bo}\n\n1 wiki at kiln.localhost\n{kiln}")
    );
}

#[tokio::test]
async fn a_wikis_text_can_be_neither_markup_nor_a_link_and_still_leads_to_its_page() {
    let service = Service::start().await;
    let [hive] = service.wikis(["hive"]).await;
    let trap = r#"[http://a"onmouseover="steal() here] <img src=x onerror=steal()>"#;
    service.add(&hive, "<img src=x onerror=steal()>]] Wax", json!({"type": "code", "text": trap}));
    let renamed =
        json!({"title": "蜂蜜", "story": [{"type": "paragraph", "id": "a", "text": "Sweet."}]});
    service.sandbox.put_page(&hive, "raw-honey", renamed.to_string());
    service.crawl().await;
    let slug = roster(&service, "<b>Bees</b> [x]", &hive).await;

    let references = items(&service, "federation-river", "reference").await;
    for item in references.as_array().unwrap() {
        let [slug, title, text] =
            ["slug", "title", "text"].map(|field| item[field].as_str().unwrap());
        assert!(!format!("{title}{text}").contains(['<', '>', '[', ']']), "{item}");
        assert_eq!(Slug::from_title(title).unwrap().as_str(), slug);
    }
    assert_eq!([&references[1]["title"], &references[1]["text"]], ["Raw Honey", "蜂蜜: Sweet."]);
    for page in [&slug, &format!("{slug}-river"), "welcome-visitors", "system/sitemap"] {
        let text = service.text(&format!("/{page}.json")).await;
        assert!(!text.contains('<') && !text.contains("[x]"), "{text}");
    }
}

#[tokio::test]
async fn a_roster_that_has_a_pages_name_keeps_it_and_a_new_one_takes_none() {
    let service = Service::start().await;
    assert_eq!(roster(&service, "Hudson River", "a.localhost").await, "hudson-river");
    assert_eq!(roster(&service, "Hudson", "b.localhost").await, "hudson");
    assert_eq!(items(&service, "hudson-river", "roster").await[0]["text"], "a.localhost");
    roster(&service, "Nile", "").await;
    roster(&service, "Federation", "").await;
    assert!(!service.text("/rosters/federation").await.contains("/view/federation-river"));
    assert_eq!(roster(&service, "Nile River", "").await, "nile-river-roster");
    assert_eq!(roster(&service, "Recent Activity", "").await, "recent-activity-roster");

    let older = "INSERT INTO rosters (name, is_local, title, text, revision, asked_at, tried_at, stale, description, members, sources, problems)
                 SELECT 'recent-activity', is_local, title, text, revision, asked_at, tried_at, stale, description, members, sources, problems FROM rosters WHERE name = 'hudson'";
    service.install.execute(older).await;
    assert_eq!(items(&service, "recent-activity", "roster").await[0]["text"], "b.localhost");
    let slugs = column(&service.json("/system/sitemap.json").await, "slug");
    assert_eq!(slugs.iter().filter(|slug| *slug == "recent-activity").count(), 1);
    assert_refused(service.get("/amazon-river.json").await, 404, "amazon-river").await;
}

#[tokio::test]
async fn an_unlisted_roster_has_its_pages_and_no_other_page_names_them() {
    let service = Service::start().await;
    let slug = roster(&service, "Hushed", "a.localhost").await;
    service.install.execute("UPDATE rosters SET is_listed = FALSE").await;
    service.text(&format!("/{slug}-river.json")).await;
    roster(&service, "Loud", format!("REFERENCES feeds.example/{slug}-river")).await;
    assert_eq!(service.get(&format!("/feeds.example/{slug}/roster.json")).await.status(), 404);
    for path in ["/system/sitemap.json", "/welcome-visitors.json", "/rosters"] {
        assert!(!service.text(path).await.to_lowercase().contains("hushed"), "{path}");
    }
}

#[tokio::test]
async fn a_lineup_shows_its_last_page_wherever_that_is() {
    let service = Service::start().await;
    let ours = service.text("/view/welcome-visitors/view/recent-activity").await;
    assert!(ours.contains("<title>Recent Activity"));
    let theirs = service.get("/view/federation-river/hive.localhost/wax").await;
    assert_eq!(theirs.headers()["location"], "/pages/hive.localhost/wax");
    assert_eq!(service.get("/view/no-such-page").await.status(), 404);
}

#[tokio::test]
async fn neither_its_own_pages_nor_another_tributarys_enter_its_river() {
    let other = Service::start().await;
    let hive = other.wiki("hive", &["Wax"]).await;
    other.crawl().await;
    roster(&other, "Bees", &hive).await;
    let theirs: Host = other.process.settings.listen.to_string().parse().unwrap();
    let service = Service::on(crate::binary::Install::new().await, |settings, sandbox| {
        settings.public_url = format!("http://{}", sandbox.host("self")).parse().ok();
    })
    .await;
    service.wiki("self", &["Echo"]).await;
    let (store, now) = (&service.process.store, service.now());
    store.add_sites(vec![NewSite::wiki(theirs.clone(), FoundBy::Fork)], now).await.unwrap();
    service.crawl().await;
    let candidate = store.site(&theirs).await.unwrap().unwrap();
    assert!(candidate.candidate && candidate.health.last_error().unwrap().contains("a Tributary"));

    store.add_sites(vec![NewSite::wiki(theirs.clone(), FoundBy::Operator)], now).await.unwrap();
    service.after(MINUTE).await;
    assert_eq!(service.titles("").await, [""; 0]);
    assert!(
        service
            .sandbox
            .take_requests()
            .iter()
            .all(|request| !request.host.as_str().starts_with("self"))
    );
    let members = service.text(&format!("/{theirs}/bees/members")).await;
    assert!(members.contains(hive.as_str()));
}
