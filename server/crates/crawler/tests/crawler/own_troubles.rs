//! Our own clock, and time switched off, blame nobody.

use protocol::{IncidentKind, SiteState, TroubleKind};
use tokio_util::sync::CancellationToken;

use crate::story::*;

impl Story {
    async fn trouble(&self, kind: TroubleKind) -> Option<String> {
        self.second_client()
            .await
            .troubles()
            .current()
            .await
            .remove(&kind)
            .map(|trouble| trouble.message)
    }

    /// Runs the crawler as `serve` does, until it tells of this trouble.
    async fn serve_until(&self, kind: TroubleKind) -> String {
        let stop = CancellationToken::new();
        let watch = async {
            until("the trouble", async || self.trouble(kind).await.is_some()).await;
            stop.cancel();
        };
        tokio::join!(self.crawler.run(stop.clone()), watch);
        self.trouble(kind).await.unwrap()
    }
}

#[tokio::test]
async fn when_a_clock_that_was_two_hours_fast_is_put_right_the_crawl_goes_on() {
    for restarts in [false, true] {
        let mut story = Story::at_defaults().await;
        let (wiki, newcomer) =
            (story.crawled_wiki("orchard").await, story.unknown_wiki("newcomer"));
        story.after(2 * HOUR).await;
        story.add(std::slice::from_ref(&newcomer), protocol::SiteKind::Wiki).await;
        story.pass(2 * MINUTE, MINUTE).await;
        story.clock.set(START + 2 * MINUTE);
        if restarts {
            story.restart().await;
        }
        assert_says(&story.serve_until(TroubleKind::Clock).await, "set back by 2 hours");

        story.edit(&wiki, "Seeds", "Beans.");
        story.edit(&newcomer, "Hello", "New here.");
        story.pass(MINUTE, 10 * SECOND).await;
        assert_eq!((story.announced().await.len(), story.count_in(SiteState::Up).await), (2, 2));
        assert!(story.store.crawler_last_seen().await.unwrap() <= Some(story.now()));
        let state_changes =
            story.store.state_changes(story.site(&newcomer).await.id).await.unwrap();
        assert!(
            matches!(&state_changes[..], [up] if up.state == SiteState::Up && up.since <= story.now().0)
        );
        story.after(2 * HOUR).await;
        assert_eq!(story.trouble(TroubleKind::Clock).await, None);
    }
}

#[tokio::test]
async fn an_edit_stored_by_a_clock_30_days_fast_goes_back_to_its_own_day_and_takes_no_later_one_along()
 {
    let story = Story::at_defaults().await;
    let wiki = story.crawled_wiki("orchard").await;
    story.edit(&wiki, "Seeds", "Beans.");
    story.after(30 * DAY).await;
    assert_eq!(story.top().await.positioned_at(), START + 30 * DAY);
    story.clock.set(START + MINUTE);
    story.serve_until(TroubleKind::Clock).await;

    story.edit(&wiki, "Compost", "Turn it.");
    story.make_due(&wiki).await;
    story.pass(2 * MINUTE, 10 * SECOND).await;
    let river = story.river().await;
    assert_eq!((river[1].title.as_str(), river[1].positioned_at()), ("Seeds", START));
    assert!(river[0].title == "Compost" && river[0].positioned_at() <= story.now());
    assert_eq!(story.search("beans").await, ["Seeds"]);
}

#[tokio::test]
async fn a_clock_that_starts_years_slow_moves_no_item() {
    let story = Story::at_defaults().await;
    story.wikis("wiki#", 3).await;
    story.read_all().await;
    story.clock.set(START - 9000 * DAY);
    story.serve_until(TroubleKind::Clock).await;
    assert!(story.river().await.iter().all(|item| item.positioned_at() == START - DAY));
}

#[tokio::test]
async fn time_switched_off_or_asleep_is_a_gap_and_no_incident() {
    for (restarts, cause) in [(true, "switched off"), (false, "the machine slept")] {
        let mut story = Story::at_defaults().await;
        story.wikis("wiki#", 3).await;
        story.crawl().await;
        story.clock.advance(5 * HOUR);
        if restarts {
            story.restart().await;
        }
        let message = story.serve_until(TroubleKind::Off).await;
        assert!(message.contains("5 hours") && message.contains(cause), "{message}");

        let gaps = story.store.pauses(START).await.unwrap();
        let gaps: Vec<_> =
            gaps.iter().map(|gap| (gap.kind, gap.started_at, gap.ended_at)).collect();
        assert_eq!(gaps, [(IncidentKind::Off, START, Some(START + 5 * HOUR))]);
        assert!(story.incidents().await.is_empty() && !story.is_paused().await);
    }
}
