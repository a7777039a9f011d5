//! No page lost, no flood and no endless growth, at the default settings.

use protocol::Host;
use sandbox::{Answer, Behaviour};
use serde_json::{Value, json};

use crate::story::*;

/// An old page whose journal does not follow its story.
fn old_page(number: u32, text: &str) -> String {
    let item = |text| json!({"type": "paragraph", "id": "a", "text": text});
    let create = json!({"type": "create", "item": {"story": [item("Lime.")]}, "date": (START - (30 + number) * DAY).0});
    json!({"title": format!("Wall {number}"), "story": [item(text)], "journal": [create]})
        .to_string()
}

impl Story {
    fn write_walls(&self, wiki: &Host, count: u32, text: &str) {
        (0..count).for_each(|number| {
            self.sandbox.put_page(wiki, &format!("wall-{number}"), old_page(number, text))
        });
    }
}

#[tokio::test]
async fn pages_that_fail_for_eight_seconds_of_a_first_read_all_arrive_and_are_no_news() {
    for failure in [
        Answer::status(404),
        Answer::status(500),
        Answer::html("<h1>Back soon</h1>"),
        Answer::json(""),
    ] {
        let story = Story::at_defaults().await;
        let wiki = story.wiki("orchard").await;
        story.write_walls(&wiki, 39, "Lime.");
        story.pass(3 * SECOND, SECOND / 2).await;
        story.sandbox.set_site(&wiki, failure);
        story.sandbox.set_path(&wiki, SITEMAP, Behaviour::Normal);
        story.pass(8 * SECOND, SECOND / 2).await;
        assert!(!story.error(&wiki).await.is_empty());

        story.sandbox.set_site(&wiki, Behaviour::Normal);
        story.pass(30 * SECOND, SECOND / 2).await;
        assert_eq!((story.feed().await.len(), story.search("lime").await.len()), (40, 39));
        assert_eq!(story.error(&wiki).await, "");
        assert!(story.river().await.iter().all(|item| item.positioned_at() < START));
    }
}

#[tokio::test]
async fn a_page_that_stays_missing_is_asked_for_ever_more_rarely_and_at_last_no_more() {
    let story = Story::at_defaults().await;
    let wiki = story.wiki("orchard").await;
    story.sandbox.set_path(&wiki, "/welcome.json", Answer::status(404));
    let mut tries = Vec::new();
    for (span, step) in
        [(10 * MINUTE, 10 * SECOND), (10 * MINUTE, 10 * SECOND), (30 * DAY, DAY), (30 * DAY, DAY)]
    {
        story.pass(span, step).await;
        tries.push(story.asked_of(&wiki).iter().filter(|path| *path == "/welcome.json").count());
    }
    assert_eq!(tries, [6, 1, 14, 0]);
}

#[tokio::test]
async fn a_find_and_replace_over_400_old_pages_updates_their_text_and_leaves_the_news_on_top() {
    let story = Story::at_defaults().await;
    let wiki = story.wiki("orchard").await;
    story.write_walls(&wiki, 400, "Lime.");
    story.read_all().await;
    story.edit(&wiki, "Today", "News.");
    story.after(MINUTE).await;
    let order = async || -> Vec<_> {
        story.river().await.into_iter().map(|item| (item.guid, item.position, item.at)).collect()
    };
    let (before, edited_at) = (order().await, story.site(&wiki).await.facts.changed_at);

    story.write_walls(&wiki, 400, "Clay.");
    story.clock.advance(HOUR);
    story.read_all().await;
    assert_eq!(order().await, before);
    assert_eq!(story.announced().await, ["Today"]);
    assert_eq!((story.search("clay").await.len(), story.search("lime").await.len()), (400, 0));
    assert_says(story.river().await[401].opening.as_str(), "Clay.");
    assert_eq!(story.site(&wiki).await.facts.changed_at, edited_at);
}

#[tokio::test]
async fn a_rewrite_is_no_news_either_of_a_page_that_was_news_or_is_yet_unread() {
    let story = Story::at_defaults().await;
    let wiki = story.crawled_wiki("orchard").await;
    let timeless = |text| {
        json!({"title": "Timeless", "story": [{"type": "paragraph", "text": text}]}).to_string()
    };
    story.sandbox.put_page(&wiki, "timeless", timeless("Lime."));
    let unread = story.wiki("attic").await;
    story.write_walls(&unread, 3, "Lime.");
    story.after(MINUTE).await;
    let told = story.top().await;

    story.sandbox.put_page(&wiki, "timeless", timeless("Clay."));
    story.write_walls(&unread, 3, "Clay.");
    story.clock.advance(HOUR);
    story.read_all().await;
    assert_eq!((story.search("clay").await.len(), story.announced().await.len()), (4, 1));
    assert_eq!((story.top().await.seq, story.top().await.at), (told.seq, told.at));
}

#[tokio::test]
async fn a_wiki_that_lists_5000_other_missing_pages_at_each_check_takes_no_more_room_for_it() {
    let story = Story::at_defaults().await;
    let wiki = story.wiki("orchard").await;
    story.read_all().await;
    let (guids, mut sizes) = (story.guids().await, Vec::new());
    for round in 0..6 {
        let entry =
            |number| json!({"slug": format!("p{round}-{number}"), "date": (START - 9 * DAY).0});
        story.sandbox.set_path(
            &wiki,
            SITEMAP,
            Answer::json((0..5000).map(entry).collect::<Value>().to_string()),
        );
        story.next_check(&wiki).await;
        sizes.push(story.database.count("pages").await + story.database.count("items").await);
    }
    assert!(sizes.iter().all(|rows| *rows <= 2 * 6_001), "{sizes:?}");

    story.sandbox.reset_path(&wiki, SITEMAP);
    story.next_check(&wiki).await;
    assert_eq!(story.guids().await, guids);
}

#[tokio::test]
async fn a_roll_that_names_other_wikis_each_time_brings_in_5000_at_most() {
    let story = Story::at_defaults().await;
    let site = story.site(&story.wiki("orchard.farm").await).await;
    for round in 0..3 {
        let peer = |number| protocol::listings::Peer {
            host: story.sandbox.host(&format!("w{round}-{number}.farm")),
            pages: 1,
        };
        story.store.save_roll(&site, (0..2000).map(peer).collect(), START).await.unwrap();
    }
    assert_eq!(story.database.count("sites").await, 5001);
}
