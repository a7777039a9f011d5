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
        assert!(story.store.last_pulse().await.unwrap() <= Some(story.now()));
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
