//! A whole wiki comes back, as a download or a folder.

use std::{collections::BTreeMap, fs, io::Read};

use reqwest::Response;
use sandbox::{Answer, Behaviour};
use serde_json::{Value, json};

use super::{asset, image};
use crate::service::{DAY, HOUR, Service, assert_refused};

async fn unpacked(download: Response) -> BTreeMap<String, Vec<u8>> {
    assert_eq!(download.status(), 200);
    let bytes = download.bytes().await.unwrap();
    let mut archive = tar::Archive::new(flate2::read::GzDecoder::new(&bytes[..]));
    let file = |entry: std::io::Result<tar::Entry<_>>| {
        let (mut entry, mut bytes) = (entry.unwrap(), Vec::new());
        entry.read_to_end(&mut bytes).unwrap();
        (entry.path().unwrap().display().to_string(), bytes)
    };
    archive.entries().unwrap().map(file).collect()
}

#[tokio::test]
async fn a_visitor_downloads_what_can_be_read_and_is_told_what_is_missing() {
    let service = Service::start().await;
    let titles = Vec::from_iter((0..230).map(|number| format!("Note {number}")));
    let ann = service.wiki("ann", &Vec::from_iter(titles.iter().map(String::as_str))).await;
    let long = format!("{}/a.png", "deep".repeat(40));
    service.upload(&ann, &long, Some("kept"));
    for item in [image(1, 300_000).0, asset(&long), asset("lost.png"), asset("..%2fout.png")] {
        service.add(&ann, "Album", item);
    }
    service.upload(&ann, "..%2fout.png", Some("outside"));
    service.crawl().await;
    service.sandbox.delete_page(&ann, "Note 7");
    service.check(&ann).await;

    let files = unpacked(service.get(&format!("/wikis/{ann}/export.tar.gz")).await).await;
    let (pages, others): (Vec<_>, Vec<_>) =
        files.keys().partition(|path| path.starts_with("pages/"));
    assert_eq!(others, ["MISSING.txt", &format!("assets/{long}"), "status/favicon.png"]);
    assert_eq!(pages.len(), 230);
    for path in pages {
        assert_eq!(files[path], service.sandbox.page(&ann, &path[6..]).unwrap());
    }
    let missing = String::from_utf8_lossy(&files["MISSING.txt"]);
    assert_eq!(missing, "2 pictures not kept:\n/assets/..%2fout.png\n/assets/lost.png\n");

    let pages = service.json(&format!("/wikis/{ann}/export.json")).await;
    assert_eq!(pages["album"], serde_json::from_slice::<Value>(&files["pages/album"]).unwrap());
    assert_eq!((pages.as_object().unwrap().len(), &pages["note-7"]), (231, &Value::Null));
    assert!(pages["missing-from-this-export"].to_string().contains("only in export.tar.gz"));

    // A browser asks for every download to be compressed.
    for path in [&format!("/wikis/{ann}/export.json"), "/sites.csv"] {
        let asked = service.request(reqwest::Method::GET, path).header("accept-encoding", "gzip");
        let packed = asked.send().await.unwrap().bytes().await.unwrap();
        let text = std::io::read_to_string(flate2::read::GzDecoder::new(&*packed)).unwrap();
        assert_eq!(text, service.text(path).await);
    }

    assert_refused(service.get("/wikis/nobody.example/export.json").await, 404, "not known").await;
    service.sandbox.set_site(&ann, Behaviour::LoginOnly);
    service.check(&ann).await;
    assert_refused(service.get(&format!("/wikis/{ann}/export.tar.gz")).await, 403, "private").await;
}

#[tokio::test]
async fn pages_that_would_stop_the_clients_import_are_mended_in_export_json() {
    let service = Service::start().await;
    let [ann] = service.wikis(["ann"]).await;
    service.sandbox.put_page(&ann, "no-title", r#"{"story": [{"text": "a"}], "own": 1e400}"#);
    service.sandbox.put_page(&ann, "new", r#"{"title": "New", "story": [], "journal": [ ]}"#);
    service.crawl().await;
    let pages = service.text(&format!("/wikis/{ann}/export.json")).await;
    assert!(pages.contains(r#""own":1e400"#) && pages.contains(r#""title":"No Title""#), "{pages}");
    assert!(pages.contains(r#""new":{"journal":null"#), "{pages}");
}

#[tokio::test]
async fn the_operator_gets_a_lost_disk_back_with_each_page_at_its_fullest() {
    let service = Service::start().await;
    let ann = service.wiki("ann", &["Tides", "Plans", "Moon"]).await;
    service.upload(&ann, "a.png", Some("kept"));
    let backup = service.sandbox.page(&ann, "tides").unwrap();
    service.add(&ann, "Tides", asset("a.png"));
    service.write(&ann, "Plans", "These were long plans, with much in them.");
    service.after(DAY).await;
    let before = ["tides", "plans", "moon"].map(|slug| service.sandbox.page(&ann, slug).unwrap());

    service.sandbox.put_page(&ann, "tides", backup);
    ["Plans", "Moon"].into_iter().for_each(|title| service.sandbox.delete_page(&ann, title));
    service.upload(&ann, "a.png", None);
    service.write(&ann, "Plans", "Anew.");
    service.after(HOUR).await;
    service.check(&ann).await;

    let download =
        service.operator_gets(&format!("/wikis/{ann}/export.tar.gz?withheld=true")).await;
    assert_eq!(download.headers()["cache-control"], "no-store");
    let files = unpacked(download).await;
    for (path, page) in ["pages/tides", "recycle/plans", "pages/moon"].into_iter().zip(&before) {
        assert_eq!(files[path], *page, "{path}");
    }
    assert_eq!(files["pages/plans"], service.sandbox.page(&ann, "plans").unwrap());
    assert_eq!((&files["assets/a.png"][..], files.len()), (&b"\x89PNGkept"[..], 6));

    let install = &service.install;
    install.run(&format!("export {ann} all --withheld")).await.succeeds();
    for (path, bytes) in &files {
        assert_eq!(fs::read(install.path("all").join(path)).unwrap(), *bytes);
    }
    assert!(
        install
            .run(&format!("export {ann} shown"))
            .await
            .succeeds()
            .contains("2 pages and 0 picture files")
    );
    install.run(&format!("export {ann} all")).await.fails_in_one_line("exists already");
    install.run("export nobody.example new").await.fails_in_one_line("nobody.example is not known");
    assert!(!install.path("new").exists());
}

#[tokio::test]
async fn a_kept_copy_has_its_title_journal_and_pictures_and_credits_its_wiki() {
    let service = Service::start().await;
    let [ann] = service.wikis(["ann"]).await;
    service.upload(&ann, "a.png", Some("kept"));
    service.add(&ann, "Tides <b>", asset("a.png"));
    service.crawl().await;
    service.sandbox.set_site(&ann, Answer::status(502));
    for _ in 0..5 {
        service.after(HOUR).await;
    }
    let item = service.json("/api/v1/river").await["items"][0].clone();
    assert_eq!(item["is_wiki_down"], true);
    let offer = service.json(&format!("/kept-copy-{}.json", item["number"])).await;
    let page = &offer["story"][1]["pages"]["tides-b"];
    assert_eq!((&page["title"], &page["journal"][2]["site"]), (&json!("Tides ‹b›"), &json!(ann)));
    assert!(page["story"][0]["url"].as_str().unwrap().starts_with("data:image/png;base64,"));
}
