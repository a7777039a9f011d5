//! Hosts that strangers name are candidates until they answer with pages.

use protocol::{FoundBy, Host, SiteKind};
use serde_json::json;
use store::NewSite;

use crate::service::{HOUR, MINUTE, Service, assert_refused, column};

impl Service {
    async fn site_count(&self) -> usize {
        let listed = self.listed("/river.opml").await.len();
        assert_eq!(
            column(&self.json("/api/v1/sites?limit=500").await["sites"], "host").len(),
            listed
        );
        listed
    }

    async fn roster_of(&self, members: &[Host]) -> String {
        let hive = self.wiki("hive", &["Wax"]).await;
        let text = members.iter().map(Host::as_str).collect::<Vec<_>>().join("\n");
        self.sandbox.add_item(
            &hive,
            "Friends",
            json!({"type": "roster", "text": text}),
            self.now(),
        );
        self.crawl().await;
        format!("/{hive}/friends/roster.opml")
    }
}

#[tokio::test]
async fn of_a_wikis_roster_only_the_hosts_that_answer_with_pages_become_sites() {
    let service = Service::start().await;
    let mut members: Vec<Host> =
        (0..300).map(|n| service.sandbox.host(&format!("made-up-{n}"))).collect();
    // More than a visitor could add under one domain.
    for pupil in 0..30 {
        members.push(service.sandbox.add_wiki(&format!("pupil-{pupil}.school")));
        service.sandbox.edit(&members[300 + pupil], "Homework", "Done.", service.now());
    }
    service.text(&service.roster_of(&members).await).await;
    assert_eq!(service.site_count().await, 1);

    service.crawl().await;
    assert_eq!(service.site_count().await, 31);
}

#[tokio::test]
async fn a_rosters_member_that_is_still_empty_or_down_joins_when_it_has_pages() {
    let service = Service::start().await;
    let (empty, late) = (service.sandbox.add_wiki("empty"), service.sandbox.host("late"));
    service.text(&service.roster_of(&[empty.clone(), late.clone()]).await).await;
    service.crawl().await;
    assert_eq!(service.site_count().await, 1);

    service.sandbox.add_wiki("late");
    for wiki in [empty, late] {
        service.sandbox.edit(&wiki, "Hello", "At last.", service.now());
    }
    service.after(MINUTE).await;
    assert_eq!(service.site_count().await, 3);
}

#[tokio::test]
async fn typos_on_an_open_farm_stay_candidates_and_keep_their_places_under_the_cap() {
    let service = Service::with(|settings| {
        settings.service.trusted_proxies = vec!["127.0.0.0/8".parse().unwrap()]
    })
    .await;
    let ann = service.wiki("ann.farm", &["Wax"]).await;
    let mut typos = Vec::new();
    for typo in 0..24 {
        // An open farm makes whatever wiki is asked for.
        typos.push(service.sandbox.add_wiki(&format!("typo-{typo}.farm")));
        let request = service.request(reqwest::Method::GET, &format!("/{}/rss.xml", typos[typo]));
        let request = request.header("x-forwarded-for", format!("198.51.100.{typo}")).send();
        let (status, why) =
            if typo < 20 { (404, "lists no pages") } else { (429, "were just asked for") };
        assert_refused(service.while_crawling(request).await.unwrap(), status, why).await;
    }
    service.after(HOUR).await;
    assert_eq!(service.site_count().await, 1);
    assert_eq!(service.listed(&format!("/{ann}/peers.opml")).await, [ann.as_str()]);

    service.sandbox.edit(&typos[0], "Hello", "It was meant.", service.now());
    service.after(MINUTE).await;
    assert_eq!(service.site_count().await, 2);
}

#[tokio::test]
async fn pings_bring_a_candidate_no_more_checks_than_they_would_a_site() {
    let service = Service::start().await;
    let empty = service.sandbox.add_wiki("empty");
    for _ in 0..5 {
        let ping = service.request(reqwest::Method::POST, "/ping");
        ping.form(&[("url", empty.as_str())]).send().await.unwrap();
        service.after(MINUTE / 600).await;
    }
    let requests = service.sandbox.take_requests();
    assert_eq!(requests.iter().filter(|request| request.path.contains("sitemap")).count(), 1);
}

#[tokio::test]
async fn a_wiki_that_a_peers_list_took_for_an_instance_can_still_be_added_by_its_owner() {
    let service = Service::start().await;
    let wiki = service.sandbox.add_wiki("hive");
    service.sandbox.edit(&wiki, "Wax", "Warm it first.", service.now() - HOUR);
    let mistaken = NewSite::new(wiki.clone(), SiteKind::Instance, FoundBy::Peer);
    service.process.store.add_sites(vec![mistaken], service.now()).await.unwrap();
    service.crawl().await;
    assert_eq!(
        service.while_crawling(service.feed_titles(&format!("/{wiki}/rss.xml"))).await,
        ["Wax"]
    );
}
