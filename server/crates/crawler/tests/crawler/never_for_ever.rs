//! No site is left in the wrong state, or waits for its turn, for ever.

use protocol::{Fault, Scheme, SiteState};
use sandbox::{Answer, Behaviour};

use crate::{simulation::Simulation, story::*};

#[tokio::test]
async fn a_cut_sitemap_or_a_429_at_every_check_is_down_after_thirteen() {
    for answer in [Answer::json(r#"[{"slug": "wel"#), Answer::status(429)] {
        let story = Story::at_defaults().await;
        let wiki = story.crawled_wiki("ann").await;
        story.sandbox.set_path(&wiki, SITEMAP, answer);
        for _ in 0..12 {
            assert_eq!(story.next_check(&wiki).await.health.state, SiteState::Up);
        }
        assert_eq!(story.next_check(&wiki).await.health.state, SiteState::Down);
        story.sandbox.reset_path(&wiki, SITEMAP);
        assert_eq!(story.next_check(&wiki).await.health.state, SiteState::Up);
    }
}

#[tokio::test]
async fn a_wiki_whose_plain_port_answers_anything_else_is_found_on_https() {
    let story = Story::at_defaults().await;
    let old = story.crawled_wiki("old").await;
    let front = story.unknown_wiki("front");
    story.sandbox.set_site(&front, Behaviour::Parked);
    let answers = [
        Answer::status(502),
        Answer::html("<h1>It works</h1>"),
        Answer::text("Nothing is here"),
        Answer::text(""),
        Answer::redirect(&format!("http://{front}/")),
    ];
    for (number, answer) in answers.into_iter().enumerate() {
        let wiki = story.wiki(&format!("new{number}")).await;
        story.sandbox.set_site(&wiki, Behaviour::HttpsBeside(answer));
        story.crawl().await;
        let site = story.site(&wiki).await;
        assert_eq!(
            (number, site.health.state, site.scheme),
            (number, SiteState::Up, Scheme::Https)
        );
    }
    story.sandbox.set_site(&old, Behaviour::HttpsBeside(Answer::status(503)));
    story.next_check(&old).await;
    let site = story.next_check(&old).await;
    assert_eq!((site.health.failures, site.scheme), (0, Scheme::Https));
}

#[tokio::test]
async fn with_one_connection_to_a_busy_farm_a_new_wiki_still_gets_its_turn() {
    let story = Story::with(|settings, _| settings.crawl.per_domain = 1).await;
    let farm = story.farm(40, 40).await;
    story.set_all(&farm, Behaviour::Slow(2 * SECOND));
    let mut simulation = Simulation::of(&story);
    simulation.pass(2 * MINUTE).await;
    let newcomer = story.wiki("newcomer.big").await;
    let is_read = async || story.site(&newcomer).await.health.state == SiteState::Up;
    assert!(simulation.until(3 * MINUTE, is_read).await);
}

#[tokio::test]
async fn a_servfail_for_the_a_record_is_a_dns_failure_and_not_a_missing_name() {
    let story = Story::begin().await;
    let wiki = story.unknown_wiki("orchard.test");
    story.sandbox.fail_ipv4_questions();
    let error = story.client.dns().addresses(wiki.name()).await.unwrap_err();
    assert_eq!(error.fault(), Some(Fault::DnsFailure), "{error}");
}
