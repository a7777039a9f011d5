//! The directories, and the starters for when none answers.

use policy::schedule::Crawling;
use protocol::{FoundBy, SiteState};
use sandbox::{Answer, Behaviour, Sandbox};
use serde_json::json;
use store::JobName;
use tokio_util::sync::CancellationToken;

use crate::story::*;

fn url(sandbox: &Sandbox, name: &str) -> String {
    format!("http://{}/logs/online", sandbox.host(name))
}

/// The default settings, with these directories and the starter `seed.farm`.
async fn with_directories(names: &[&str]) -> Story {
    Story::with(|settings, sandbox| {
        let directories = names.iter().map(|name| url(sandbox, name).parse().unwrap()).collect();
        *settings = Crawling {
            directories,
            starters: vec![sandbox.host("seed.farm")],
            ..Crawling::default()
        };
    })
    .await
}

impl Story {
    async fn result_of(&self, directory: &str) -> Result<String, String> {
        let job = self
            .store
            .job(JobName::directory(&url(&self.sandbox, directory)))
            .await
            .unwrap()
            .unwrap();
        if job.failed { Err(job.note.unwrap()) } else { Ok(job.note.unwrap()) }
    }
}

#[tokio::test]
async fn a_new_install_fills_itself_from_the_directory_and_merges_it_daily() {
    let story = with_directories(&["directory"]).await;
    let (first, second) = (story.unknown_wiki("first"), story.unknown_wiki("second"));
    story.sandbox.list_in_directory(&first);
    story.crawl().await;
    assert_eq!(story.site(&first).await.found_by, FoundBy::Directory);
    assert_eq!(story.titles().await, ["Welcome"]);

    story.sandbox.list_in_directory(&second);
    story.pass(23 * HOUR, HOUR).await;
    assert!(!story.knows(&second).await);
    story.after(HOUR).await;
    assert_eq!(story.site(&second).await.health.state, SiteState::Up);
    assert_eq!(story.asked_of(&story.sandbox.host("directory")).len(), 2);
}

#[tokio::test]
async fn a_directory_that_fails_is_tried_again_within_a_minute() {
    let story = with_directories(&["directory"]).await;
    let (wiki, directory) = (story.unknown_wiki("first"), story.sandbox.host("directory"));
    story.sandbox.list_in_directory(&wiki);
    story.sandbox.set_site(&directory, Behaviour::Parked);
    story.crawl().await;
    assert!(story.result_of("directory").await.is_err());

    story.sandbox.set_site(&directory, Behaviour::Normal);
    story.after(MINUTE).await;
    assert!(story.knows(&wiki).await);
}

#[tokio::test]
async fn the_lists_are_merged_and_a_directory_that_hangs_holds_up_nothing() {
    let story = with_directories(&["hung", "old", "new"]).await;
    let [ann, bo, cy] = ["ann", "bo", "cy"].map(|name| story.unknown_wiki(name));
    story.sandbox.set_site(&story.sandbox.host("hung"), Behaviour::Hang);
    story
        .sandbox
        .set_site(&story.sandbox.host("old"), Answer::text(format!("1\t{ann}\n1\t{bo}\n")));
    story.sandbox.set_site(&story.sandbox.host("new"), Answer::text(format!("1\t{bo}\n1\t{cy}\n")));
    let stop = CancellationToken::new();
    let watch = async {
        until("the river", async || story.river().await.len() == 3).await;
        let still_hangs = story.sandbox.open_requests()["hung.localhost"];
        stop.cancel();
        still_hangs
    };
    assert_eq!(tokio::join!(story.crawler.run(stop.clone()), watch).1, 1);
    assert!(!story.knows(&story.sandbox.host("seed.farm")).await);
}

#[tokio::test]
async fn a_dead_directory_beside_a_living_one_is_asked_hourly() {
    let story = with_directories(&["dead", "directory"]).await;
    story.sandbox.list_in_directory(&story.unknown_wiki("ann"));
    story.sandbox.set_site(&story.sandbox.host("dead"), Behaviour::HangUp);
    story.pass(3 * MINUTE, MINUTE).await;
    story.sandbox.take_requests();
    story.pass(2 * HOUR, 5 * MINUTE).await;
    assert_eq!(story.asked_of(&story.sandbox.host("dead")).len(), 2);
    assert_eq!(story.result_of("directory").await, Ok("1 wiki listed, 1 new".into()));
}

#[tokio::test]
async fn a_directory_that_answers_html_nothing_or_half_a_list_is_reported_and_removes_no_site() {
    let story = with_directories(&["directory"]).await;
    let wikis: Vec<_> = (0..6).map(|number| story.unknown_wiki(&format!("wiki{number}"))).collect();
    let lines: Vec<String> = wikis.iter().map(|wiki| format!("1\t{wiki}\n")).collect();
    wikis.iter().for_each(|wiki| story.sandbox.list_in_directory(wiki));
    story.crawl().await;
    for (answer, report) in [
        (Answer::html("<html>\nparking.localhost\n</html>"), "a web page"),
        (Answer::text(""), "empty"),
        (Answer::text(lines[..3].concat()), "much shorter than before"),
        (Answer::text(format!("{}1\twiki5.lo", lines[..5].concat())), "cut short in mid-line"),
    ] {
        story.sandbox.set_site(&story.sandbox.host("directory"), answer);
        story.after(DAY).await;
        assert_says(&story.result_of("directory").await.unwrap_err(), report);
        assert_eq!(story.store.listed_wikis().await.unwrap().len(), 6);
    }
}

#[tokio::test]
async fn when_no_directory_answers_the_crawl_grows_from_a_starter_by_rolls_forks_and_references() {
    let story = with_directories(&["dead", "parked"]).await;
    story.sandbox.set_site(&story.sandbox.host("dead"), Behaviour::HangUp);
    story.sandbox.set_site(&story.sandbox.host("parked"), Behaviour::Parked);
    let [seed, peer, source, cited] =
        ["seed.farm", "peer.farm", "source", "cited"].map(|name| story.unknown_wiki(name));
    story.sandbox.fork(&source, &seed, "Welcome", START);
    story.sandbox.add_item(&peer, "Reading", json!({"type": "reference", "site": cited}), START);
    story.pass(MINUTE, 5 * SECOND).await;

    for (wiki, how) in [
        (seed, FoundBy::Starter),
        (peer, FoundBy::Peer),
        (source, FoundBy::Fork),
        (cited, FoundBy::Reference),
    ] {
        let site = story.site(&wiki).await;
        assert_eq!((site.found_by, site.health.state), (how, SiteState::Up));
    }
}

#[tokio::test]
async fn an_install_that_knows_a_site_takes_no_starters() {
    let story = with_directories(&["dead"]).await;
    story.sandbox.set_site(&story.sandbox.host("dead"), Behaviour::HangUp);
    story.wiki("orchard").await;
    story.pass(3 * MINUTE, MINUTE).await;
    assert!(!story.knows(&story.sandbox.host("seed.farm")).await);
}
