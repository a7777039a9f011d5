//! One community: `discovery.only`, and what a container needs.

use protocol::{FoundBy, Host};
use sandbox::Behaviour;
use serde_json::json;
use store::NewSite;

use crate::{
    binary::Install,
    service::{HOUR, Service, assert_refused},
};

#[tokio::test]
async fn no_other_host_is_asked_for_a_fork_a_roster_a_picture_a_redirect_or_a_visitor() {
    let service = Service::with(|settings| {
        settings.discovery.only = vec!["*.school.localhost".parse().unwrap()]
    })
    .await;
    let other = service.sandbox.add_wiki("other");
    let (ann, moved) =
        (service.wiki("ann.school", &["Tides"]).await, service.wiki("bo.school", &[]).await);
    service.write(&other, "Kelp", "It sways.");
    service.sandbox.fork(&other, &ann, "Kelp", service.now());
    service.add(
        &ann,
        "Tides",
        json!({"type": "roster", "text": format!("{other}\nROSTER {other}/kelp")}),
    );
    service.add(&ann, "Tides", json!({"type": "image", "url": format!("http://{other}/sea.png")}));
    service.sandbox.set_site(&moved, Behaviour::MovedTo(other.clone()));
    service.crawl().await;
    service.after(HOUR).await;

    assert_refused(service.get(&format!("/{other}/rss.xml")).await, 403, "blocked").await;
    service.while_crawling(service.get(&format!("/{ann}/tides/roster.xml"))).await;
    let page = service.text(&format!("/pages/{ann}/tides")).await;
    let key = page.split("/picture?key=").nth(1).unwrap().split('"').next().unwrap();
    service.get(&format!("/pages/{ann}/tides/picture?key={key}")).await;
    assert!(service.sandbox.take_requests().iter().all(|request| request.host != other));
    assert!(service.titles("").await.contains(&"Kelp".into()));
}

#[tokio::test]
async fn known_wikis_outside_it_are_blocked_until_the_setting_goes_and_a_canary_is_asked_for() {
    let install = Install::new().await;
    let other: Host = "other.localhost:1".parse().unwrap();
    let store = install.store().await;
    store
        .add_sites(
            vec![NewSite::wiki(other.clone(), FoundBy::Operator)],
            protocol::Timestamp::now(),
        )
        .await
        .unwrap();
    install.write("class.toml", "discovery.only = ['*.school.localhost']");
    for (config, is_blocked) in [("class.toml", true), ("fast.toml", false)] {
        let server = install.serve(&format!("--config {config}")).await;
        let state = store.site(&other).await.unwrap().unwrap().health.state;
        assert_eq!(state == protocol::SiteState::Blocked, is_blocked);
        assert_eq!(server.log().contains("outage.canaries"), is_blocked);
    }
    install.run("add new.localhost --config class.toml").await.fails_in_one_line("discovery.only");
}

#[tokio::test]
async fn healthcheck_passes_only_while_the_server_runs() {
    let install = Install::new().await;
    let server =
        install.serve("--public-url https://river.example/news --trusted-proxy 10.0.0.0/8").await;
    let check = format!("healthcheck --listen 0.0.0.0:{}", server.port().unwrap());
    install.run(&check).await.succeeds();
    server.kill().await;
    install.run(&check).await.fails_in_one_line("no answer");
    let printed = install.run("config --trusted-proxy 10.0.0.0/8").await.succeeds();
    assert!(printed.contains(r#"trusted_proxies = ["10.0.0.0/8"]"#), "{printed}");
}
