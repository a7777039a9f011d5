//! The reader's own days.

use protocol::Timestamp;

use crate::service::{DAY, Service, assert_refused, words};

const LOS_ANGELES: &str = "tz=America%2FLos_Angeles";

#[tokio::test]
async fn three_pages_of_one_local_day_are_one_day_everywhere() {
    let service = Service::start().await;
    let [ann] = service.wikis(["ann"]).await;
    // The clocks go forward in Los Angeles on the morning of 14 March.
    for (title, time) in
        [("Noon", "14T17:00"), ("Tea", "14T20:00"), ("Night", "15T03:00"), ("Next", "15T07:30")]
    {
        let at = Timestamp::parse(&format!("2027-03-{time}")).unwrap();
        service.after(at.since(service.now())).await;
        service.write(&ann, title, "Words.");
        let hosts = std::slice::from_ref(&ann);
        service.process.store.edit_sites(hosts, at, |site| site.check_at(at)).await.unwrap();
        service.crawl().await;
    }
    let day = "since=2027-03-14&until=2027-03-14";
    assert_eq!(service.titles(&format!("{day}&{LOS_ANGELES}")).await, ["Night", "Tea", "Noon"]);
    assert_eq!(service.titles(day).await, ["Tea", "Noon"]);
    assert_eq!(service.titles("since=2027-03-15&tz=Asia/Tokyo").await.len(), 4);

    let river = words(&service.text(&format!("/?{LOS_ANGELES}")).await);
    crate::service::assert_in_order(
        &river,
        &["Monday 15 March", "Next", "Sunday 14 March", "Night"],
    );
    let page = service.text(&format!("/catch-up?{day}&{LOS_ANGELES}")).await;
    assert!(words(&page).contains("3 changes to 3 pages"));
    assert!(
        page.contains(&format!("/catch-up?since=2027-03-14&amp;{LOS_ANGELES}\">Since yesterday"))
    );

    service.after(DAY / 2).await;
    for feed in ["/river.xml".into(), format!("/{ann}/rss.xml")] {
        let titles = service.feed_titles(&format!("{feed}?digest=daily&{LOS_ANGELES}")).await;
        assert_eq!(titles, ["Sunday 14 March 2027: 3 changes to 3 pages on 1 wiki"]);
    }
    let weeks = service.feed_titles(&format!("/river.xml?digest=weekly&{LOS_ANGELES}")).await;
    assert_eq!(weeks, ["Week of 8 March 2027: 3 changes to 3 pages on 1 wiki"]);
    assert_eq!(
        service.text(&format!("/river.xml?{LOS_ANGELES}")).await,
        service.text("/river.xml").await
    );
}

#[tokio::test]
async fn an_unknown_zone_is_refused_and_a_long_chart_starts_with_its_span() {
    let service = Service::start().await;
    service.wiki("ann", &["Tides"]).await;
    service.crawl().await;
    for path in ["/api/v1/river?tz=Mars", "/river.xml?digest=daily&tz=Mars"] {
        assert_refused(service.get(path).await, 400, "time zone").await;
    }
    assert!(service.text("/catch-up?since=2020-01-01").await.contains("since Jan 2020"));
}
