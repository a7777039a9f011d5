//! `tributary import`, through the real binary.

use std::time::Duration;

use policy::settings::DAY;
use protocol::{Host, SiteKind, Timestamp};
use sandbox::Sandbox;
use serde_json::{Value, json};

use crate::binary::{Install, Process};

fn envelope(install: &Install, name: &str, data: Value) {
    install.write(&format!("old/data/{name}"), json!({"version": 3, "data": data}).to_string());
}

/// A feed as Federated Wiki Feeds stores it. Returns its guids.
fn old_feed(install: &Install, host: &Host, pages: &[(&str, Timestamp)]) -> Vec<String> {
    let item = |(slug, at): &(&str, Timestamp)| {
        let guid = format!("http://{host}/{slug}.html#{}", at.0);
        let item =
            json!({"title": slug, "text": "As it was.", "guid": guid, "pubDate": at.rfc3339()});
        (guid, item)
    };
    let items: serde_json::Map<_, _> = pages.iter().map(item).collect();
    let name = format!("{}/feed-json.json", host.as_str().replace(['.', ':'], "-"));
    envelope(install, &name, json!({"title": host, "items": items}));
    items.keys().cloned().collect()
}

async fn feed_guids(server: &Process, host: &Host) -> Vec<String> {
    let rss = server.text(&format!("/{host}/rss.xml")).await;
    let feed = feed_rs::parser::parse(rss.as_bytes()).unwrap();
    let mut guids: Vec<_> = feed.entries.into_iter().map(|entry| entry.id).collect();
    guids.sort();
    guids
}

async fn subscribers_notice_nothing_after(steps: &[&str]) {
    let (sandbox, install) = (Sandbox::start().await.unwrap(), Install::new().await);
    let (busy, quiet, now) =
        (sandbox.add_wiki("busy"), sandbox.add_wiki("quiet"), Timestamp::now());
    for (host, title, days) in
        [(&busy, "Ancient", 400), (&busy, "Glazes", 3), (&busy, "Kilns", 1), (&quiet, "Maps", 30)]
    {
        sandbox.edit(host, title, "As it is.", now - days * DAY);
    }
    let earlier_edit = ("kilns", now - 2 * DAY);
    let seen =
        old_feed(&install, &busy, &[("glazes", now - 3 * DAY), earlier_edit, ("kilns", now - DAY)]);
    let sites = json!({busy.as_str(): {"active": true}, quiet.as_str(): {"active": false}});
    envelope(&install, "-internal/allfeeds-json.json", sites);
    install.write("hosts.txt", format!("{busy}\n{quiet}"));
    for step in steps {
        install.run(step).await.succeeds();
    }

    let server = install.serve("--role web").await;
    assert_eq!(feed_guids(&server, &busy).await, seen);
    assert_eq!(feed_guids(&server, &quiet).await, [""; 0]);
    assert_eq!(server.river().await.len(), 5, "the two old pages join the archive, once");
}

#[tokio::test]
async fn importing_twice_and_crawling_changes_no_guid_and_floods_no_feed() {
    let steps = ["import old/data", "import old", "crawl --once", "import old", "crawl --once"];
    subscribers_notice_nothing_after(&steps).await;
}

#[tokio::test]
async fn wikis_that_were_crawled_before_the_import_flood_no_feed_either() {
    subscribers_notice_nothing_after(&["import hosts.txt", "crawl --once", "import old"]).await;
}

#[tokio::test]
async fn a_later_import_does_not_move_the_start_of_the_feeds() {
    let (install, now) = (Install::new().await, Timestamp::now());
    let host: Host = "kiln.localhost".parse().unwrap();
    envelope(&install, "-internal/allfeeds-json.json", json!({host.as_str(): {}}));
    for days in [6, 1] {
        old_feed(&install, &host, &[("glazes", now - days * DAY)]);
        install.run("import old").await.succeeds();
    }
    let site = install.store().await.site(&host).await.unwrap().unwrap();
    assert_eq!(site.facts.wiki.feeds_from, Some(now - 6 * DAY));
}

#[tokio::test]
async fn rosters_blocks_and_vanity_hosts_come_along_and_a_damaged_file_costs_only_itself() {
    let install = Install::new().await;
    let sites = json!({"kiln.localhost": {}, "a.spam.localhost": {}, "no name": {}});
    envelope(&install, "-internal/allfeeds-json.json", sites);
    envelope(&install, "-internal/allrosters-json.json", json!({"kiln.localhost/friends": {}}));
    install.write("old/data/kiln-localhost/feed-json.json", r#"{"data": {"tit"#);
    install.write("old/blacklist.json", r#"["*.spam.localhost"]"#);
    install.write(
        "old/data/cname.json",
        r#"[["club.localhost", "/kiln.localhost/friends/roster.html"]]"#,
    );

    let first = install.run("import old/data").await.succeeds();
    for line in [
        "Added 1 site\n  kiln.localhost\n",
        "Added 1 wiki roster",
        "Added 1 block",
        "Added 1 vanity host",
        "Skipped 3",
        "entry 3: \"no name\"",
        "kiln-localhost/feed-json.json: ",
        "a.spam.localhost is on the block list",
    ] {
        assert!(first.contains(line), "{line:?} is not in {first}");
    }
    let second = install.run("import old/data").await.succeeds();
    assert_eq!(second.matches("Added 0").count(), 4, "{second}");
}

#[tokio::test]
async fn a_dry_run_reports_and_changes_nothing() {
    let install = Install::on_sqlite();
    install.write("hosts.txt", "a.localhost\nb.localhost");
    assert!(
        install.run("import hosts.txt --dry-run").await.succeeds().contains("Would add 2 sites")
    );
    assert!(!install.path("test.db").exists());

    install.run("add a.localhost").await.succeeds();
    let report = install.run("import hosts.txt --dry-run").await.succeeds();
    assert!(report.starts_with("Would add 1 site\n  b.localhost\nKnew 1 site already"), "{report}");
    assert!(install.run("import hosts.txt").await.succeeds().contains("Added 1 site"));
}

#[tokio::test]
async fn a_list_gives_the_same_sites_however_it_was_saved() {
    let install = Install::on_sqlite();
    let spreadsheet =
        "\u{feff}Our wikis;\r\n\r\nNote;Host\r\nx;A.Localhost\r\n;\r\ny;http://b.localhost/\r\n";
    let opml = r#"<opml><body><outline text="R & D"><outline text="a.localhost"/>
        <outline xmlUrl="http://feeds.localhost/b.localhost/rss.xml"/></outline></body></opml>"#;
    let utf16: Vec<u8> = spreadsheet.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [b"a.localhost\nb.localhost", spreadsheet.as_bytes(), &utf16, opml.as_bytes()] {
        install.write("list", file);
        let report = install.run("import list --dry-run").await.succeeds();
        assert!(
            report.starts_with("Would add 2 sites\n  a.localhost\n  b.localhost\nThis"),
            "{report}"
        );
    }
}

#[tokio::test]
async fn a_bad_line_is_reported_with_its_number_and_the_rest_is_imported() {
    let install = Install::new().await;
    install.write(
        "list",
        "Friends\na.localhost\n\nb.localhost:99999\nROSTER a.localhost/club\nc.localhost",
    );
    let report = install.run("import list").await.succeeds();
    for line in ["Added 2 sites", "Added 1 wiki roster", "line 4: ", "line 1: \"Friends\""] {
        assert!(report.contains(line), "{line:?} is not in {report}");
    }
    install.write("letter", "Dear all");
    install.run("import letter").await.fails_in_one_line("it names no site (line 1");
    install.run("import missing").await.fails_in_one_line("cannot import missing");
    install.run("import .").await.fails_in_one_line("allfeeds-json.json");
}

#[tokio::test]
async fn instances_keep_their_first_seen_dates_even_when_already_known() {
    let install = Install::new().await;
    install.run("add --instance known.localhost").await.succeeds();
    install.write(
        "list.csv",
        "domain,first seen\nnew.localhost,1 Jan 1990\nknown.localhost,01.01.1990",
    );
    install.run("import --instance list.csv").await.succeeds();
    let first_seen = Timestamp(0) + Duration::from_secs(631_152_000);
    for host in ["new.localhost", "known.localhost"] {
        let site = install.store().await.site(&host.parse().unwrap()).await.unwrap().unwrap();
        assert_eq!((site.kind, site.added_at), (SiteKind::Instance, first_seen));
    }
}

#[tokio::test]
async fn a_file_that_is_too_large_is_refused_by_its_size() {
    let install = Install::on_sqlite();
    std::fs::File::create(install.path("huge.txt")).unwrap().set_len(300 << 20).unwrap();
    install.run("import huge.txt").await.fails_in_one_line("over 256 MB");
}
