//! Pictures under a wiki's `/assets/` outlive it, unless its owner takes them back.

use bytesize::ByteSize;
use protocol::Host;
use sandbox::Answer;
use serde_json::json;

use super::asset;
use crate::service::{DAY, HOUR, Service};

impl Service {
    /// The addresses of the pictures that a page shows, flags aside.
    async fn picture_addresses(&self, path: &str) -> Vec<String> {
        let html = self.text(path).await;
        let sources = html.split("src=\"").skip(1).map(|rest| rest.split('"').next().unwrap());
        sources
            .filter(|src| src.contains("/picture?"))
            .map(|src| src.replace("&amp;", "&"))
            .collect()
    }

    /// What each of those pictures holds after its first bytes, or "lacking".
    async fn pictures(&self, path: &str) -> Vec<String> {
        let mut pictures = Vec::new();
        for address in self.picture_addresses(path).await {
            let text = self.text(&address).await;
            let lacks = || text.contains("is not available").then_some("lacking");
            pictures.push(text.split_once("PNG").map(|it| it.1).or_else(lacks).unwrap().into());
        }
        pictures
    }

    fn asked_for_assets(&self) -> Vec<String> {
        let paths = self.sandbox.take_requests().into_iter().map(|request| request.path);
        paths.filter(|path| path.starts_with("/assets/")).collect()
    }

    fn bury(&self, wiki: &Host, assets: &[&str], answer: Answer) {
        assets.iter().for_each(|name| self.sandbox.reset_path(wiki, &format!("/assets/{name}")));
        self.sandbox.set_site(wiki, answer);
    }
}

#[tokio::test]
async fn a_dead_wikis_pictures_are_shown_and_one_that_we_lack_says_so_until_it_returns() {
    let service = Service::start().await;
    let [ann, _other] = service.wikis(["ann", "other"]).await;
    let far = service.sandbox.add_wiki("far");
    for (wiki, name) in [(&ann, "a.png"), (&ann, "b.png"), (&ann, "c.png"), (&far, "d.png")] {
        service.upload(wiki, name, Some(name));
    }
    service.add(&ann, "Album", asset("a.png"));
    service.add(
        &ann,
        "Album",
        json!({"type": "html", "text": format!("<img src='http://{ann}/assets/b.png'>")}),
    );
    service.add(&ann, "Album", json!({"type": "markdown", "text": format!("![](/assets/c.png) ![](http://{far}/assets/d.png)")}));
    service.add(&ann, "Album", asset("late.png"));
    service.crawl().await;
    assert!(
        !service.asked_for_assets().contains(&"/assets/d.png".into()),
        "another host's is not kept"
    );

    // Whatever takes its place answers 404 for everything, just as the pictures fall due.
    service.bury(&ann, &["a.png", "b.png", "c.png"], Answer::status(404));
    service.after(31 * DAY).await;
    let album = format!("/pages/{ann}/album");
    assert_eq!(service.pictures(&album).await, ["a.png", "b.png", "c.png", "d.png", "lacking"]);
    let miss = service.get(&service.picture_addresses(&album).await[4]).await;
    assert_eq!(miss.headers()["cache-control"], "no-store");

    service.sandbox.set_site(&ann, sandbox::Behaviour::Normal);
    service.upload(&ann, "late.png", Some("late.png"));
    service.check(&ann).await;
    service.after(DAY).await;
    assert_eq!(service.pictures(&album).await[4], "late.png");
}

#[tokio::test]
async fn each_version_has_its_own_picture_and_the_diff_shows_both() {
    for second in ["first.png", "second.png"] {
        let service = Service::start().await;
        let [ann] = service.wikis(["ann"]).await;
        let mut journal = Vec::new();
        let mut addresses = Vec::new();
        let album = format!("/pages/{ann}/album");
        for (name, content) in [("first.png", "bud"), (second, "bloom")] {
            service.upload(&ann, name, Some(content));
            let mut item = asset(name);
            (item["id"], item["text"]) = ("i".into(), content.into());
            journal.push(json!({"type": "edit", "id": "i", "item": item, "date": service.now()}));
            let page = json!({"title": "Album", "story": [item], "journal": journal});
            service.sandbox.put_page(&ann, "album", page.to_string());
            service.check(&ann).await;
            assert_eq!(service.pictures(&album).await, [content]);
            addresses.extend(service.picture_addresses(&album).await);
            service.after(2 * DAY).await;
        }
        assert_ne!(addresses[0], addresses[1]);
        service.bury(&ann, &["first.png", second], Answer::status(502));
        assert_eq!(service.pictures(&format!("{album}?version=1")).await, ["bud"]);
        assert_eq!(service.pictures(&format!("{album}/diff?from=1&to=2")).await, ["bud", "bloom"]);
        let items = service.json("/api/v1/river").await;
        for (item, content) in items["items"].as_array().unwrap().iter().zip(["bloom", "bud"]) {
            assert!(
                service.text(&format!("/pictures/{}", item["number"])).await.ends_with(content)
            );
        }
    }
}

#[tokio::test]
async fn a_picture_is_asked_for_conditionally_at_each_edit_and_monthly_and_a_404_withholds_it() {
    let service = Service::start().await;
    let [ann] = service.wikis(["ann"]).await;
    service.upload(&ann, "a.png", Some("secret"));
    service.add(&ann, "Album", asset("a.png"));
    service.after(29 * DAY).await;
    let album = format!("/pages/{ann}/album");
    let address = service.picture_addresses(&album).await.remove(0);
    service.sandbox.take_requests();
    service.after(29 * DAY).await;
    assert!(service.asked_for_assets().is_empty());

    service.write(&ann, "Album", "An edit.");
    service.check(&ann).await;
    let asked = service.sandbox.take_requests().into_iter().find(|it| it.path == "/assets/a.png");
    assert_eq!(asked.unwrap().header("if-none-match"), Some("secret"));

    service.upload(&ann, "a.png", None);
    service.after(31 * DAY).await;
    assert_eq!(service.get(&address).await.status(), 404);
    assert_eq!(service.pictures(&album).await, ["lacking"]);
    let item = service.json("/api/v1/river").await["items"][0]["number"].clone();
    assert!(!service.text(&format!("/kept-copy-{item}.json")).await.contains("base64"));

    service.upload(&ann, "a.png", Some("secret"));
    service.after(DAY).await;
    assert_eq!(service.get(&address).await.status(), 200);
}

#[tokio::test]
async fn a_404_withholds_a_picture_on_every_page_at_once() {
    let service = Service::start().await;
    let [ann] = service.wikis(["ann"]).await;
    service.upload(&ann, "a.png", Some("secret"));
    service.add(&ann, "Album", asset("a.png"));
    service.add(&ann, "Wall", asset("a.png"));
    service.crawl().await;
    service.after(HOUR).await;
    service.upload(&ann, "a.png", None);
    service.write(&ann, "Album", "An edit.");
    service.check(&ann).await;
    assert_eq!(service.pictures(&format!("/pages/{ann}/wall")).await, ["lacking"]);
}

#[tokio::test]
async fn a_later_fork_gets_a_dead_wikis_picture_and_no_namesake_replaces_it() {
    let service = Service::start().await;
    let [ann, bo, cy] = service.wikis(["ann", "bo", "cy"]).await;
    service.upload(&ann, "a.png", Some("original"));
    service.add(&ann, "Album", asset("a.png"));
    service.crawl().await;
    service.sandbox.fork(&ann, &bo, "Album", service.now());
    service.bury(&ann, &["a.png"], Answer::status(502));
    service.check(&bo).await;
    assert_eq!(service.pictures(&format!("/pages/{bo}/album")).await, ["original"]);

    service.upload(&cy, "a.png", Some("namesake"));
    let mut page: serde_json::Value =
        serde_json::from_slice(service.sandbox.page(&bo, "album").unwrap().as_ref()).unwrap();
    let journal = page["journal"].as_array_mut().unwrap();
    journal.insert(1, json!({"type": "fork", "site": cy, "date": journal[0]["date"]}));
    service.after(HOUR).await;
    service.sandbox.put_page(&bo, "album", page.to_string());
    service.write(&bo, "Album", "An edit.");
    service.after(31 * DAY).await;
    assert_eq!(service.pictures(&format!("/pages/{bo}/album")).await, ["original"]);
}

#[tokio::test]
async fn a_page_that_is_restored_without_its_pictures_erases_none() {
    let service = Service::start().await;
    let [ann] = service.wikis(["ann"]).await;
    service.upload(&ann, "a.png", Some("only copy"));
    service.add(&ann, "Album", asset("a.png"));
    service.after(HOUR).await;
    let page = service.sandbox.page(&ann, "album").unwrap();
    service.sandbox.delete_page(&ann, "Album");
    service.upload(&ann, "a.png", None);
    service.write(&ann, "Album", "Made anew.");
    service.check(&ann).await;
    service.after(HOUR).await;
    service.sandbox.put_page(&ann, "album", page);
    service.check(&ann).await;
    assert_eq!(service.install.number("SELECT count(*) FROM versions WHERE id IN (SELECT version_id FROM assets) AND replaced_at IS NULL").await, Some(1));
    assert_eq!(service.install.number("SELECT count(*) FROM pictures").await, Some(1));
}

#[tokio::test]
async fn a_picture_is_withheld_with_the_last_of_its_pages_and_does_not_return_with_them() {
    let service = Service::start().await;
    let [ann, bo] = service.wikis(["ann", "bo"]).await;
    service.upload(&ann, "a.png", Some("secret"));
    service.add(&ann, "Album", asset("a.png"));
    service.sandbox.fork(&ann, &bo, "Album", service.now());
    service.crawl().await;
    let (album, page) =
        (format!("/pages/{ann}/album"), service.sandbox.page(&ann, "album").unwrap());
    let address = service.picture_addresses(&album).await.remove(0);
    service.sandbox.delete_page(&ann, "Album");
    service.upload(&ann, "a.png", Some("secret"));
    service.check(&ann).await;
    assert_eq!(service.get(&address).await.status(), 404);
    assert_eq!(service.operator_gets(&address).await.headers()["cache-control"], "no-store");
    service.sandbox.set_path(&ann, "/assets/a.png", Answer::status(500));
    assert_eq!(service.pictures(&format!("/pages/{bo}/album")).await, ["secret"]);

    service.sandbox.put_page(&ann, "album", page);
    service.check(&ann).await;
    assert_eq!(service.pictures(&album).await, ["lacking"]);

    service.process.store.remove_sites(&[ann, bo]).await.unwrap();
    assert_eq!(service.process.store.space(None).await.unwrap().bytes, 0);
}

#[tokio::test]
async fn pictures_keep_to_robots_txt_the_background_rate_and_the_archives_limits() {
    let service = Service::with(|settings| {
        settings.archive.per_wiki = ByteSize::kb(20);
        settings.crawl.background_rate =
            policy::schedule::Crawling::default().crawl.background_rate;
    })
    .await;
    let [ann] = service.wikis(["ann"]).await;
    service.sandbox.set_path(
        &ann,
        "/robots.txt",
        Answer::text("User-agent: *\nDisallow: /assets/no"),
    );
    for name in ["no.png", "a.png", "b.png", "c.png"] {
        let picture = [b"\x89PNG", name.repeat(1200).as_bytes()].concat();
        service.sandbox.set_path(
            &ann,
            &format!("/assets/{name}"),
            Answer::ok("image/png", picture),
        );
        service.add(&ann, "Album", asset(name));
    }
    let mut asked = Vec::new();
    for _ in 0..10 {
        service.after(HOUR / 3600).await;
        let now = service.asked_for_assets();
        assert!(now.len() <= 1, "{now:?} within one moment");
        asked.extend(now);
    }
    asked.sort();
    assert_eq!(asked, ["/assets/a.png", "/assets/b.png", "/assets/c.png"]);
    assert_eq!(service.install.number("SELECT count(*) FROM pictures").await, Some(2));
}

#[tokio::test]
async fn an_svg_is_served_under_a_policy_that_runs_nothing() {
    let service = Service::start().await;
    let [ann] = service.wikis(["ann"]).await;
    let svg = "<svg xmlns='http://www.w3.org/2000/svg'><script>run()</script></svg>";
    service.add(&ann, "Plan", json!({"type": "graphviz", "text": "digraph {}", "svg": svg}));
    service.crawl().await;
    let picture =
        service.get(&service.picture_addresses(&format!("/pages/{ann}/plan")).await[0]).await;
    let policy = picture.headers()["content-security-policy"].to_str().unwrap().to_owned();
    assert!(policy.starts_with("default-src 'none'") && policy.ends_with("sandbox"), "{policy}");
    assert_eq!(picture.text().await.unwrap(), svg);
}
