//! NodeInfo as servers really have it, and their ways of opting out.

use protocol::{Host, SiteState};
use sandbox::{Answer, Behaviour, Instance};
use serde_json::{Value, json};

use crate::story::*;

const WELL_KNOWN: &str = "/.well-known/nodeinfo";
const DOCUMENT: &str = "/nodeinfo/2.0";

impl Story {
    async fn mastodon(&self, name: &str) -> Host {
        self.instance(name, Instance::running("mastodon", "4.3.2")).await
    }

    fn serve(&self, host: &Host, path: &str, document: Value) {
        self.sandbox.set_path(host, path, Answer::json(document.to_string()));
    }

    async fn total_users(&self) -> i64 {
        self.store.software_counts(None).await.unwrap().iter().map(|count| count.users).sum()
    }
}

fn link(schema: &str, host: &Host, path: &str) -> Value {
    let rel = format!("http://nodeinfo.diaspora.software/ns/schema/{schema}");
    json!({"rel": rel, "href": format!("http://{host}{path}")})
}

#[tokio::test]
async fn an_instance_is_described_stays_out_of_the_river_and_has_only_its_changes_stored() {
    let story = Story::begin().await;
    let town = Instance { title: "Town".into(), ..Instance::running("mastodon", "4.3.2") };
    let host = story.instance("town", town.clone()).await;
    story.sandbox.set_site(&host, Behaviour::HttpsOnly);
    story.crawl().await;
    let site = story.next_check(&host).await;
    assert_eq!(
        (site.facts.instance.title.as_deref(), site.facts.instance.version.as_deref()),
        (Some("Town"), Some("4.3.2"))
    );
    assert_eq!((site.facts.instance.users, site.facts.instance.posts), (Some(12), Some(340)));
    assert_eq!(story.store.figures(site.id).await.unwrap().len(), 1);

    story.sandbox.add_instance("town", Instance { users: 13, ..town });
    story.next_check(&host).await;
    assert_eq!(story.store.figures(site.id).await.unwrap().len(), 2);
    assert!(story.river().await.is_empty());
    assert!(story.sandbox.take_requests().iter().all(|r| r.header("user-agent").is_some()));
}

#[tokio::test]
async fn every_real_form_of_the_well_known_document_leads_to_the_figures() {
    let story = Story::begin().await;
    let mut hosts = Vec::new();
    for name in ["hubzilla", "wordpress", "friendica", "direct"] {
        hosts.push(story.mastodon(name).await);
    }
    let forms = [
        json!({"links": link("2.0", &hosts[0], DOCUMENT)}),
        json!({"links": [
            {"rel": "https://www.w3.org/ns/activitystreams#Application", "href": "/actor"},
            {"rel": "https://nodeinfo.diaspora.software/ns/schema/2.0", "href": DOCUMENT},
        ]}),
        json!({"links": [
            link("1.0", &hosts[2], "/oldest"),
            link("2.0", &hosts[2], DOCUMENT),
            link("2.1", &hosts[2], "/not-there"),
        ]}),
        json!({"software": {"name": "Mastodon"}, "usage": {"users": {"total": "12"}}}),
    ];
    story.serve(&hosts[2], "/oldest", json!({"software": {"name": "outdated"}}));
    hosts.iter().zip(forms).for_each(|(host, form)| story.serve(host, WELL_KNOWN, form));
    story.crawl().await;

    for host in &hosts {
        let site = story.site(host).await;
        assert_eq!(
            (site.facts.instance.software.as_deref(), site.facts.instance.users),
            (Some("mastodon"), Some(12)),
            "{host}"
        );
    }
}

#[tokio::test]
async fn missing_counts_are_no_fault() {
    let story = Story::begin().await;
    let host = story.mastodon("sparse").await;
    for usage in [json!({}), json!({"users": []}), json!({"users": {"total": null}})] {
        story.serve(&host, DOCUMENT, json!({"software": {"name": "Pleroma"}, "usage": usage}));
        let site = story.next_check(&host).await;
        assert_eq!(
            (site.health.state, site.facts.instance.users, site.health.last_error()),
            (SiteState::Up, None, None)
        );
    }
}

#[tokio::test]
async fn a_document_on_another_host_counts_but_an_alias_does_not_count_twice() {
    let story = Story::begin().await;
    let (alias, canonical) = (story.mastodon("alias").await, story.mastodon("home").await);
    let blog = story.mastodon("blog").await;
    let api = story.sandbox.add_instance("api", Instance::running("wordpress", "6.7.1"));
    story.serve(&alias, WELL_KNOWN, json!({"links": [link("2.0", &canonical, DOCUMENT)]}));
    story.serve(&blog, WELL_KNOWN, json!({"links": [link("2.0", &api, DOCUMENT)]}));
    story.crawl().await;

    assert_eq!(story.site(&alias).await.facts.alias_of, Some(canonical));
    assert_eq!(story.site(&blog).await.facts.instance.software.as_deref(), Some("wordpress"));
    assert_eq!(story.total_users().await, 24);
}

#[tokio::test]
async fn an_instance_whose_robots_txt_forbids_us_is_private_and_is_asked_for_nothing_else() {
    let story = Story::begin().await;
    let host = story.instance("corner", Instance::running("gotosocial", "0.17.3")).await;
    let rules = "User-agent: *\nCrawl-delay: 500\nDisallow: /api/\nDisallow: /.well-known/nodeinfo";
    story.sandbox.set_path(&host, "/robots.txt", Answer::text(rules));
    story.pass(3 * DAY, 12 * HOUR).await;

    assert_eq!(story.site(&host).await.health.state, SiteState::Private);
    let asked = story.asked_of(&host);
    assert!(asked.len() <= 3 && asked.iter().all(|path| path == "/robots.txt"), "{asked:?}");
}

#[tokio::test]
async fn an_instance_that_opts_out_is_private_and_no_longer_counted() {
    let story = Story::begin().await;
    let (shy, hidden) = (story.mastodon("shy").await, story.mastodon("hidden").await);
    let hub = story.instance("hub-site", Instance::running("hubzilla", "9.4")).await;
    story.crawl().await;
    assert_eq!(story.total_users().await, 36);

    for (host, flag) in [(&shy, "private"), (&hidden, "hide_in_statistics")] {
        story.serve(host, DOCUMENT, json!({"software": {"name": "x"}, "metadata": {flag: true}}));
    }
    story.serve(&hub, "/siteinfo.json", json!({"hide_in_statistics": 1}));
    story.after(HOUR).await;
    assert_eq!(story.count_in(SiteState::Private).await, 3);
    assert_eq!(story.total_users().await, 0);
}

#[tokio::test]
async fn a_malformed_document_costs_one_check_and_the_last_good_figures_stay() {
    let story = Story::begin().await;
    let host = story.mastodon("town").await;
    story.crawl().await;
    for (body, cause) in
        [(r#"{"software": {"na"#, "truncated"), ("<html>", "HTML"), ("{}", "software")]
    {
        story.sandbox.set_path(&host, DOCUMENT, Answer::json(body));
        let site = story.next_check(&host).await;
        assert_eq!((site.health.state, site.facts.instance.users), (SiteState::Up, Some(12)));
        assert_says(site.health.last_error().unwrap(), cause);

        story.sandbox.reset_path(&host, DOCUMENT);
        assert_eq!(story.next_check(&host).await.health.last_error(), None);
    }
}

#[tokio::test]
async fn absurd_counts_are_flagged_and_left_out_of_the_totals() {
    let story = Story::begin().await;
    story.mastodon("honest").await;
    let claims = [("mastodon", 9_000_000_000), ("pleroma", -5), ("gotosocial", 700_000)];
    for (software, users) in claims {
        let host =
            story.instance(software, Instance { users, ..Instance::running(software, "1") }).await;
        assert!(story.next_check(&host).await.facts.instance.doubt.is_some(), "{software}");
    }
    assert_eq!(story.total_users().await, 12);
}

#[tokio::test]
async fn an_instance_waits_a_quarter_of_an_hour_at_least_wordpress_an_hour_and_a_still_one_longer()
{
    let story = Story::begin().await;
    let town = story.mastodon("town").await;
    let blog = story.instance("blog", Instance::running("wordpress", "6.7.1")).await;
    story.crawl().await;
    assert_eq!(story.site(&town).await.schedule.next_check_at, START + 15 * MINUTE);
    assert_eq!(story.site(&blog).await.schedule.next_check_at, START + HOUR);

    story.after(30 * DAY).await;
    assert!(story.site(&town).await.schedule.next_check_at > story.now() + 6 * HOUR);
}

#[tokio::test]
async fn json_is_asked_for_and_a_document_at_a_very_long_address_is_stored() {
    let story = Story::begin().await;
    let host = story.mastodon("town").await;
    // Random, or PostgreSQL would compress it to fit its index.
    let noise: String = (0..400).map(|_| format!("{:016x}", rand::random::<u64>())).collect();
    story.serve(
        &host,
        WELL_KNOWN,
        json!({"links": [link("2.0", &host, &format!("{DOCUMENT}?{noise}"))]}),
    );
    story.crawl().await;

    assert_eq!(story.site(&host).await.health.state, SiteState::Up);
    for request in story.sandbox.take_requests() {
        assert!(request.header("accept").unwrap().starts_with("application/json"));
    }
}

#[tokio::test]
async fn counts_that_contradict_each_other_by_far_are_doubted() {
    let story = Story::begin().await;
    let host = story.mastodon("town").await;
    for (active, posts, is_doubted) in [(900_000, 40, true), (2, 90_000_000, true), (4, 40, false)]
    {
        let usage = json!({"users": {"total": 3, "activeMonth": active}, "localPosts": posts});
        story.serve(&host, WELL_KNOWN, json!({"software": {"name": "mastodon"}, "usage": usage}));
        let doubt = story.next_check(&host).await.facts.instance.doubt;
        assert_eq!(doubt.is_some(), is_doubted, "{usage}");
    }
}

#[tokio::test]
async fn a_living_server_that_switches_its_statistics_off_is_not_down() {
    let story = Story::begin().await;
    let friendica = story.instance("friend", Instance::running("friendica", "2024.08")).await;
    let (empty, other, gone) = (
        story.mastodon("empty").await,
        story.mastodon("other").await,
        story.instance("gone", Instance::running("friendica", "2024.08")).await,
    );
    story.crawl().await;
    for host in [&friendica, &other, &gone] {
        for path in [WELL_KNOWN, DOCUMENT] {
            story.sandbox.set_path(host, path, Answer::status(404));
        }
    }
    story.sandbox.set_path(
        &friendica,
        "/",
        Answer::html(r#"<meta name="generator" content="Friendica 2024.08">"#),
    );
    story.serve(&empty, WELL_KNOWN, json!({"links": []}));
    let host_meta = Answer::ok("application/xrd+xml", r#"<XRD><Link rel="lrdd"/></XRD>"#);
    story.sandbox.set_path(&other, "/.well-known/host-meta", host_meta);
    story.pass(4 * DAY, DAY).await;
    for host in [&friendica, &empty, &other] {
        assert_eq!(story.site(host).await.health.state, SiteState::Private, "{host}");
        assert_says(&story.error(host).await, "switched its statistics off");
    }
    assert_eq!(story.site(&gone).await.health.state, SiteState::Down);
}
