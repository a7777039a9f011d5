//! What a visitor waits for goes first.

use std::time::Duration;

use sandbox::Behaviour;

use crate::{
    binary::until,
    service::{HOUR, Service},
};

#[tokio::test(flavor = "multi_thread")]
async fn a_feed_asked_for_during_its_farms_first_read_has_the_newest_pages() {
    let service = Service::with(|settings| settings.crawl = Default::default()).await;
    let mut farm = Vec::new();
    for number in 0..300 {
        let wiki = service.wiki(&format!("wiki{number}.farm"), &["Wax", "Comb", "Queens"]).await;
        service.sandbox.set_site(&wiki, Behaviour::Slow(Duration::from_millis(200)));
        farm.push(wiki);
    }
    let (listed, unchecked) = (&farm[0], &farm[299]);
    for wiki in [listed, unchecked] {
        service.sandbox.set_site(wiki, Behaviour::Normal);
        for age in 10..60 {
            service.sandbox.edit(wiki, &format!("Box {age}"), "Dusty.", service.now() - age * HOUR);
        }
    }
    let (process, store) = (&service.process, &service.process.store);
    let visit = async {
        until("the first check", async || {
            store.site(listed).await.unwrap().unwrap().facts.wiki.pages > 0
        })
        .await;
        for wiki in [unchecked, listed] {
            let titles = service.feed_titles(&format!("/{wiki}/rss.xml")).await;
            assert!(
                titles.len() >= 20 && titles[..4] == ["Queens", "Comb", "Wax", "Box 10"],
                "{titles:?}"
            );
        }
        assert_eq!(store.site(&farm[298]).await.unwrap().unwrap().health.checked_at, None);
        process.stop.cancel();
    };
    tokio::join!(process.crawler.as_ref().unwrap().run(process.stop.clone()), visit);
}
