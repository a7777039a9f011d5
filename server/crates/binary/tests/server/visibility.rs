//! What is withheld, and from whom.

use protocol::{FoundBy, Host};
use reqwest::Method;
use sandbox::Behaviour;
use serde_json::{Value, json};
use store::NewSite;

use crate::{
    binary::Install,
    service::{HOUR, Service, TOKEN, assert_refused},
};

#[tokio::test]
async fn a_wiki_that_turns_private_leaves_the_counts_of_copies_and_the_rosters_that_drew_on_it() {
    let service = Service::start().await;
    let (hive, loom) = (service.wiki("hive", &["Wax"]).await, service.wiki("loom", &["Wax"]).await);
    let (kiln, ash) = (service.wiki("kiln", &["Wax"]).await, service.wiki("ash", &["Soot"]).await);
    let roster = |text: String| json!({"type": "roster", "text": text});
    service.sandbox.add_item(&hive, "Friends", roster(ash.to_string()), service.now());
    service.sandbox.add_item(
        &loom,
        "Circle",
        roster(format!("{kiln}\nROSTER {hive}/friends")),
        service.now(),
    );
    service.crawl().await;
    let local = json!({"title": "Ours", "text": format!("ROSTER {hive}/friends")});
    service.as_operator(Method::POST, "/api/v1/rosters", local).await;
    let seen = async || {
        let river = service.json(&format!("/api/v1/river?site={kiln}")).await;
        let (theirs, ours) = (format!("/{loom}/circle/roster.opml"), "/rosters/ours/roster.opml");
        let others = river["items"][0]["twins"].as_i64().unwrap();
        (others, service.listed(&theirs).await.len(), service.listed(ours).await.len())
    };
    assert_eq!(seen().await, (2, 2, 1));

    service.sandbox.set_site(&hive, Behaviour::LoginOnly);
    service.after(HOUR).await;
    assert_eq!(seen().await, (1, 1, 0));
    assert_refused(service.get(&format!("/{hive}/friends/roster.opml")).await, 403, "private")
        .await;
    assert!(!service.text("/sites.csv").await.contains(hive.as_str()));

    service.sandbox.set_site(&hive, Behaviour::Normal);
    service.after(HOUR).await;
    assert_eq!(seen().await, (2, 2, 1));
}

/// Presses the dashboard's switch, and returns the page that it leads to.
async fn set_public(service: &Service, is_public: bool) -> String {
    let request = service.request(Method::POST, "/dashboard/visibility").bearer_auth(TOKEN);
    let answer = request.form(&[("public", is_public)]).send().await.unwrap();
    let notice = answer.headers()["set-cookie"].to_str().unwrap().split(';').next().unwrap();
    let dashboard = service.request(Method::GET, "/dashboard").bearer_auth(TOKEN);
    dashboard.header("cookie", notice).send().await.unwrap().text().await.unwrap()
}

/// Of the dashboard, the metrics and the API's list of sites.
async fn statuses(service: &Service) -> Vec<u16> {
    let mut statuses = Vec::new();
    for path in ["/dashboard", "/metrics", "/api/v1/sites"] {
        statuses.push(service.get(path).await.status().as_u16());
    }
    statuses
}

#[tokio::test]
async fn one_switch_hides_the_dashboard_and_all_that_gives_its_figures() {
    let service = Service::start().await;
    assert_eq!(service.json("/api/v1/status").await["sites"]["up"], 0);
    let page = set_public(&service, false).await;
    assert!(page.contains("Only you can now see") && page.contains("A wiki’s owner can still"));
    assert_eq!(statuses(&service).await, [401; 3]);
    let status = service.json("/api/v1/status").await;
    assert_eq!(status["crawler"], "running");
    assert_eq!((status.get("sites"), status.get("overdue")), (None, None));
    set_public(&service, true).await;
    assert_eq!(statuses(&service).await, [200; 3]);
}

#[tokio::test]
async fn the_apis_lists_stay_closed_by_an_earlier_releases_button_or_by_the_setting() {
    let service = Service::start().await;
    service.install.execute("INSERT INTO preferences VALUES ('public api', 'false')").await;
    assert_eq!(statuses(&service.restart().await).await, [200, 200, 401]);

    let service = Service::with(|settings| settings.service.public_api = false).await;
    assert!(set_public(&service, true).await.contains("still need your token"));
    assert_eq!(statuses(&service).await, [200, 200, 401]);
}

#[tokio::test]
async fn an_owner_leaves_by_making_a_page_and_returns_by_deleting_it() {
    let service = Service::start().await;
    let hive = service.wiki("hive", &["Wax"]).await;
    service.crawl().await;
    let (feed, question) = (format!("/{hive}/rss.xml"), format!("/is-my-wiki-here?host={hive}"));
    let guids = service.feed_guids(&feed).await;
    assert!(service.text(&question).await.contains("Not in Tributary"));

    service.write(&hive, "Not in Tributary", "Please.");
    service.after(HOUR).await;
    assert_refused(service.get(&feed).await, 403, "Not in Tributary").await;
    assert_eq!(service.json("/api/v1/sites?state=private").await["sites"], json!([]));
    assert!(service.text(&question).await.contains("No, it is private."));
    service.sandbox.take_requests();
    service.after(2 * HOUR).await;
    let asked = service.sandbox.take_requests();
    assert!(asked.iter().all(|request| request.path != "/wax.json"));

    service.sandbox.delete_page(&hive, "Not in Tributary");
    service.after(2 * HOUR).await;
    assert_eq!(service.feed_guids(&feed).await, guids);
}

#[tokio::test]
async fn only_the_operator_sees_the_private_address_that_a_name_leads_to() {
    let service = Service::on(Install::new().await, |settings, sandbox| {
        settings.nameserver = Some(sandbox.nameserver())
    })
    .await;
    let [known, asked]: [Host; 2] =
        ["known.test", "asked.test"].map(|name| service.sandbox.add_wiki(name));
    for host in [&known, &asked] {
        service.sandbox.resolve_to(host, [10, 1, 2, 3].into());
    }
    let sites = vec![NewSite::wiki(known.clone(), FoundBy::Operator)];
    service.process.store.add_sites(sites, service.now()).await.unwrap();
    service.crawl().await;

    for path in [
        format!("/{asked}/rss.xml"),
        format!("/{asked}/friends/roster.opml"),
        format!("/is-my-wiki-here?host={asked}"),
        format!("/sites/{known}"),
        format!("/api/v1/sites/{known}"),
        "/sites.csv".into(),
    ] {
        let text = service.while_crawling(service.get(&path)).await.text().await.unwrap();
        assert!(text.contains("not on loopback") && !text.contains("10.1.2.3"), "{path}: {text}");
    }
    let own =
        service.as_operator(Method::GET, &format!("/api/v1/sites/{known}"), Value::Null).await;
    assert!(own.text().await.unwrap().contains("(it is 10.1.2.3)"));
}

#[tokio::test]
async fn a_process_without_the_settings_file_leaves_its_blocks_alone() {
    let install = Install::new().await;
    install.write("blocks.toml", "feeds.blocked = ['*.spam.localhost']");
    let blocks = async || install.store().await.blocks().await.unwrap().blocked.len();
    let _server = install.serve("--config blocks.toml").await;

    let mut without_file = install.command("crawl --once");
    assert!(without_file.env_remove("TRIBUTARY_CONFIG").output().await.unwrap().status.success());
    assert_eq!(blocks().await, 1);

    install.write("blocks.toml", "");
    install.run("crawl --once --config blocks.toml").await.succeeds();
    assert_eq!(blocks().await, 0);
}

#[tokio::test]
async fn a_roster_is_withheld_when_a_holder_that_is_no_site_is_blocked_or_wants_a_login() {
    let service = Service::start().await;
    let member = service.wiki("ash", &["Soot"]).await;
    let [spam, shy] = ["spam", "shy"].map(|name| service.sandbox.add_wiki(name));
    let list = |holder: &Host| format!("/{holder}/friends/roster.opml");
    for holder in [&spam, &shy] {
        let roster = json!({"type": "roster", "text": member});
        service.sandbox.add_item(holder, "Friends", roster, service.now());
        assert_eq!(service.listed(&list(holder)).await, [member.to_string()]);
    }

    let blocks = [spam.as_str().parse().unwrap()];
    service.process.store.apply_block_settings(&blocks, service.now()).await.unwrap();
    assert_refused(service.get(&list(&spam)).await, 403, "blocked").await;
    assert!(!service.text("/rosters").await.contains(spam.as_str()));

    service.sandbox.set_site(&shy, Behaviour::LoginOnly);
    service.after(2 * HOUR).await;
    assert!(!service.text("/rosters").await.contains(shy.as_str()));
}

#[tokio::test]
async fn the_words_of_our_own_troubles_are_hidden_with_the_dashboard() {
    let service = Service::start().await;
    let status = &service.process.services.status;
    status.note_trouble(protocol::TroubleKind::Clock, "the clock jumped".into()).await;
    let trouble = async || service.json("/api/v1/status").await["troubles"][0].take();
    assert_eq!(trouble().await["message"], "the clock jumped");

    let hide = service.request(Method::POST, "/dashboard/visibility").bearer_auth(TOKEN);
    hide.form(&[("public", false)]).send().await.unwrap();
    let hidden = trouble().await;
    assert_eq!((&hidden["kind"], &hidden["message"]), (&json!("clock"), &Value::Null));
}
