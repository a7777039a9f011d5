//! Caps on size, time and redirects, and which addresses may be dialled.

use std::time::Duration;

use fetch::Network;
use sandbox::{Answer, Behaviour, Instance};
use serde_json::json;

use crate::story::*;

#[tokio::test]
async fn a_compression_bomb_is_cut_off_and_an_honest_compressed_sitemap_is_read() {
    let story = Story::begin().await;
    let (bomb, honest) = (story.wiki("bomb").await, story.wiki("honest").await);
    story.sandbox.set_path(&bomb, SITEMAP, Answer::json(vec![b' '; 40 << 20]).gzipped());
    story.sandbox.set_path(
        &honest,
        SITEMAP,
        Answer::json(story.sandbox.sitemap(&honest)).gzipped(),
    );
    story.crawl().await;

    assert_says(&story.error(&bomb).await, "too large");
    assert_eq!(story.top().await.host, honest);
}

#[tokio::test]
async fn a_page_larger_than_any_real_one_so_far_is_read() {
    let story = Story::begin().await;
    let wiki = story.wiki("orchard").await;
    let story_items = json!([{"type": "paragraph", "text": "Heavy."}, {"type": "data", "data": "x".repeat(5 << 20)}]);
    story.sandbox.put_page(&wiki, "big", json!({"title": "Big", "story": story_items}).to_string());
    story.crawl().await;

    assert_eq!(story.search("heavy").await, ["Big"]);
    assert_eq!(story.error(&wiki).await, "");
}

#[tokio::test]
async fn an_answer_past_its_size_is_refused_by_name_and_costs_only_itself() {
    let story = Story::begin().await;
    let padded = |bytes: usize| Answer::json(vec![b' '; bytes + 1]).gzipped();
    let wiki = story.wiki("orchard").await;
    story.edit(&wiki, "Huge", "Its synopsis.");
    story.sandbox.set_path(&wiki, "/huge.json", padded(16 << 20));
    let flag = [&b"\x89PNG"[..], &[0; 100 << 10]].concat();
    story.sandbox.set_path(&wiki, "/favicon.png", Answer::ok("image/png", flag));
    let instance = story.instance("town", Instance::running("mastodon", "4.3.2")).await;
    story.sandbox.set_path(&instance, "/nodeinfo/2.0", padded(1 << 20));
    story.crawl().await;

    assert_says(&story.error(&wiki).await, "/huge.json is too large: the limit is 16384 KB");
    assert_says(&story.error(&instance).await, "too large: the limit is 1024 KB");
    assert_eq!(story.store.flag(&wiki).await.unwrap(), None);
    assert_eq!(story.titles().await, ["Huge", "Welcome"]);
}

#[tokio::test]
async fn five_redirects_are_followed_and_six_are_not() {
    let story = Story::begin().await;
    for (redirects, error) in [(5, ""), (6, "more than 5 redirects")] {
        let wiki = story.wiki(&format!("wiki{redirects}")).await;
        let mut path = SITEMAP.to_owned();
        for hop in 0..redirects {
            story.sandbox.set_path(&wiki, &path, Answer::redirect(&format!("/{hop}")));
            path = format!("/{hop}");
        }
        story.sandbox.set_path(&wiki, &path, Answer::json(story.sandbox.sitemap(&wiki)));
        story.crawl().await;
        assert_eq!(story.error(&wiki).await, error);
    }
}

#[tokio::test]
async fn an_answer_that_drips_or_never_comes_times_out() {
    let story =
        Story::with(|settings, _| settings.crawl.timeout = Duration::from_millis(400)).await;
    let (drip, hang) = (story.wiki("drip").await, story.wiki("hang").await);
    story.sandbox.set_path(&drip, SITEMAP, Behaviour::Drip);
    story.sandbox.set_path(&hang, SITEMAP, Behaviour::Hang);
    story.wiki("healthy").await;
    story.crawl().await;

    for wiki in [drip, hang] {
        assert_says(&story.error(&wiki).await, "timed out");
    }
}

#[tokio::test]
async fn a_redirect_is_followed_but_not_round_in_circles() {
    let story = Story::begin().await;
    let (moved, circle) = (story.wiki("moved").await, story.wiki("circle").await);
    let new_canonical = story.unknown_wiki("new-home");
    story.sandbox.set_path(
        &moved,
        SITEMAP,
        Answer::redirect(&format!("http://{new_canonical}{SITEMAP}")),
    );
    story.sandbox.set_path(&circle, SITEMAP, Answer::redirect(SITEMAP));
    story.crawl().await;

    assert_eq!(story.top().await.host, moved);
    assert_says(&story.error(&circle).await, "redirects");
    assert!(story.asked_of(&circle).len() <= 7);
}

#[tokio::test]
async fn a_redirect_passes_the_address_check_and_its_targets_robots_txt() {
    let mut story = Story::begin().await;
    // Without a name server, only `localhost` names are known to be on loopback.
    story.restart_without_dns().await;
    let (unchecked, shy) = (story.unknown_wiki("elsewhere.test"), story.unknown_wiki("shy"));
    story.sandbox.set_path(&shy, "/robots.txt", Answer::text("User-agent: *\nDisallow: /"));
    for (name, target, cause) in [("a", unchecked, "not on loopback"), ("b", shy, "robots.txt")] {
        let wiki = story.wiki(name).await;
        story.sandbox.set_path(
            &wiki,
            SITEMAP,
            Answer::redirect(&format!("http://{target}{SITEMAP}")),
        );
        story.crawl().await;

        assert_says(&story.error(&wiki).await, cause);
        assert!(!story.asked_of(&target).contains(&SITEMAP.to_owned()));
    }
}

#[tokio::test]
async fn a_pages_picture_is_fetched_only_if_it_is_one() {
    let story = Story::begin().await;
    let wiki = story.unknown_wiki("orchard");
    let fetch = async |path| {
        story.client.picture(&format!("http://{wiki}{path}"), &Default::default()).await
    };

    assert!(fetch("/favicon.png").await.unwrap().bytes().starts_with(b"\x89PNG"));
    assert!(fetch("/view/welcome").await.is_err());
}

/// Only asks for the decision: nothing is dialled.
fn permitted(network: &Network, addresses: &str) -> Vec<String> {
    let addresses = addresses.split_whitespace().map(str::to_owned);
    addresses.filter(|address| network.permits(address.parse().unwrap())).collect()
}

#[test]
fn private_loopback_and_link_local_addresses_are_refused_in_every_spelling() {
    let reserved = "0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 127.9.9.9 169.254.1.1 172.31.255.255 \
        192.168.1.1 224.0.0.1 255.255.255.255 :: ::1 fe80::1 fd00::1 ff02::1 ::ffff:10.0.0.1 \
        ::ffff:127.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 2002:a00:1::";
    assert_eq!(permitted(&Network::default(), reserved), [""; 0]);
    let public = "11.0.0.1 172.32.0.1 2a00::1 64:ff9b::11.0.0.1";
    assert_eq!(permitted(&Network::default(), public).len(), 4);
}

#[test]
fn an_allowed_range_opens_only_itself_and_loopback_only_overrules_it() {
    let addresses = "10.1.0.5 10.2.0.5 127.0.0.1 ::1 11.0.0.1";
    let allowing = Network { allow: vec!["10.1.0.0/16".parse().unwrap()], ..Network::default() };
    assert_eq!(permitted(&allowing, addresses), ["10.1.0.5", "11.0.0.1"]);
    let confined = Network { loopback_only: true, ..allowing };
    assert_eq!(permitted(&confined, addresses), ["127.0.0.1", "::1"]);
}
