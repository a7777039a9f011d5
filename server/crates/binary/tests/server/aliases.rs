//! What goes on working under a wiki's old name.

use reqwest::Method;
use sandbox::Behaviour;
use serde_json::json;

use crate::{
    live::Listener,
    service::{HOUR, MINUTE, PUBLIC_URL, Service},
};

#[tokio::test]
async fn a_moved_wikis_feed_follows_rosters_streams_and_pings_go_on_under_its_old_name() {
    let service = Service::start().await;
    let (old, new) = (service.wiki("old", &["Wax"]).await, service.sandbox.add_wiki("new"));
    service.sandbox.edit(&new, "Wax", "Notes on Wax.", service.now() - HOUR);
    service.crawl().await;
    service.sandbox.set_site(&old, Behaviour::MovedTo(new.clone()));
    service.after(MINUTE).await;
    for (title, text) in [("Before", old.to_string()), ("Both", format!("{old}\n{new}"))] {
        service
            .as_operator(Method::POST, "/api/v1/rosters", json!({"title": title, "text": text}))
            .await;
    }
    let (feed, guid) = (
        format!("/{old}/rss.xml"),
        format!("http://{old}/wax.html#{}", (service.now() - MINUTE - HOUR).0),
    );
    assert_eq!(service.feed_guids(&feed).await, std::slice::from_ref(&guid));
    assert_eq!(service.json(&format!("/api/v1/sites/{old}")).await["alias_of"], new.as_str());
    let mut listener = Listener::connect(&service, &format!("site={old}"), "").await;
    let pinged = service.sandbox.pings().len();

    service.sandbox.edit(&new, "Comb", "Six sides.", service.now());
    service.request(Method::POST, "/ping").form(&[("url", old.as_str())]).send().await.unwrap();
    service.after(MINUTE / 20).await;
    assert_eq!(listener.next_item().await["title"], "Comb");
    assert!(service.sandbox.pings()[pinged..].contains(&format!("{PUBLIC_URL}{feed}")));
    for path in [&feed, "/rosters/before/roster.xml", "/rosters/both/roster.xml", "/river.xml"] {
        assert_eq!(service.feed_titles(path).await, ["Comb", "Wax"], "{path}");
        assert_eq!(service.feed_guids(path).await[1], guid, "{path}");
    }
    assert_eq!(service.titles(&format!("roster=before&site={new}")).await, ["Comb", "Wax"]);
    assert!(service.text(&format!("/following?site={old}")).await.contains("Six sides."));
    for (list, name) in [
        ("/river.opml", &new),
        ("/rosters/both/roster.opml", &new),
        ("/rosters/before/roster.opml", &old),
    ] {
        assert_eq!(service.listed(list).await, [name.as_str()], "{list}");
    }
}

#[tokio::test]
async fn a_fork_that_names_either_of_a_wikis_names_is_a_fork_of_it() {
    let service = Service::start().await;
    let (hive, copy) = (service.wiki("hive", &["Wax"]).await, service.wiki("copy", &["Own"]).await);
    let www = service.wiki("www.hive", &["Wax"]).await;
    service.crawl().await;
    service.sandbox.fork(&www, &copy, "Wax", service.now());
    service.after(MINUTE).await;
    for filter in ["forked_from", "mentions"] {
        assert_eq!(service.titles(&format!("{filter}={hive}")).await, ["Wax"]);
    }
}

#[tokio::test]
async fn asking_for_the_feed_of_an_unknown_name_that_has_moved_gives_the_wikis_pages() {
    let service = Service::start().await;
    let (old, new) = (service.sandbox.host("old"), service.sandbox.add_wiki("new"));
    service.sandbox.edit(&new, "Wax", "Six sides.", service.now() - HOUR);
    service.sandbox.set_site(&old, Behaviour::MovedTo(new));
    assert_eq!(
        service.while_crawling(service.feed_titles(&format!("/{old}/rss.xml"))).await,
        ["Wax"]
    );
}
