//! robots.txt as people write it.

use protocol::SiteState;
use sandbox::Answer;

use crate::story::*;

#[tokio::test]
async fn a_refusal_holds_whatever_else_the_file_says() {
    let story = Story::begin().await;
    let (forbids, allows) = (SiteState::Private, SiteState::Up);
    let filler = "# Nothing to see here.\n".repeat(60_000);
    let cases = [
        ("\u{feff}user-agent: tributary\r\nDisallow: /\r\n".into(), forbids),
        (format!("User-agent: *\nDisallow: /{}$\nDisallow: /", "a*".repeat(2000)), forbids),
        (format!("User-agent: *\nDisallow: /\n{filler}"), forbids),
        ("User-agent: Tributary\nDisallow:\n\nUser-agent: *\nDisallow: /".into(), allows),
        ("User-agent: TributaryBot\nDisallow: /".into(), allows),
        // The first megabyte ends after the slash.
        (format!("User-agent: *\n#{}\nDisallow: /diary", "-".repeat((1 << 20) - 27)), allows),
    ];
    for (number, (rules, state)) in cases.into_iter().enumerate() {
        let wiki = story.wiki(&format!("wiki{number}")).await;
        story.sandbox.set_path(&wiki, "/robots.txt", Answer::text(rules));
        story.crawl().await;
        assert_eq!(story.site(&wiki).await.health.state, state, "case {number}");
    }
}

#[tokio::test]
async fn it_is_read_again_after_a_day_even_on_a_slower_schedule() {
    let story = Story::with(|settings, _| settings.schedule.wikis.slowest = DAY).await;
    let wiki = story.crawled_wiki("orchard").await;
    story.sandbox.set_path(&wiki, "/robots.txt", Answer::text("User-agent: *\nDisallow: /"));
    story.after(25 * HOUR).await;
    assert_eq!(story.site(&wiki).await.health.state, SiteState::Private);
}
