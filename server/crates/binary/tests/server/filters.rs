//! Spans, one page on every wiki, mutes and noise.

use protocol::Host;

use crate::{
    live::Listener,
    service::{DAY, HOUR, Service, assert_refused, column},
};

const MANY_WORDS: &str = "One two three four five six seven eight nine ten eleven.";

#[tokio::test]
async fn a_span_takes_dates_and_times_and_a_late_find_has_arrived_in_it() {
    let service = Service::start().await;
    // It is 08:00 on 15 January 2027.
    let [ann] = service.wikis(["ann"]).await;
    for (title, days) in [("Old", 5), ("Middle", 3), ("Recent", 1)] {
        service.sandbox.edit(&ann, title, "Words.", service.now() - days * DAY);
    }
    service.crawl().await;
    for (query, titles) in [
        ("since=2027-01-12", &["Recent", "Middle"][..]),
        ("until=2027-01-12", &["Middle", "Old"]),
        ("since=2027-01-12&until=2027-01-12", &["Middle"]),
        ("since=2027-01-12T08:00:00.001Z", &["Recent"]),
        ("since=2027-01-12T10:00:00%2B02:00", &["Recent", "Middle"]),
        ("since=2027-01-12T10:00:00+02:00", &["Recent", "Middle"]),
        ("since=2027-01-12&q=words", &["Recent", "Middle"]),
    ] {
        assert_eq!(service.titles(query).await, titles, "{query}");
        assert_eq!(service.feed_titles(&format!("/river.xml?{query}")).await, titles, "{query}");
    }
    service.sandbox.edit(&ann, "Late", "Written offline.", service.now() - 2 * DAY);
    service.after(HOUR).await;
    assert_eq!(service.titles("arrived=2027-01-15").await, ["Late"]);
    assert!(service.titles("since=2027-01-15").await.is_empty());
    for (query, cause) in [
        ("since=soon", "neither a date"),
        ("since=2027-01-12&until=2027-01-11", "ends before"),
        ("hide=all", "small"),
    ] {
        assert_refused(service.get(&format!("/api/v1/river?{query}")).await, 400, cause).await;
    }
}

#[tokio::test]
async fn with_the_two_busiest_muted_a_page_is_full_of_the_others() {
    let service = Service::start().await;
    let wikis = service.wikis(["loud", "louder", "calm"]).await;
    for (wiki, hours) in wikis.iter().zip([1, 2, 100]) {
        (0..60).for_each(|page| {
            service.sandbox.edit(
                wiki,
                &format!("Page {page}"),
                "Words.",
                service.now() - hours * HOUR - page * HOUR / 100,
            )
        });
    }
    service.crawl().await;
    let river = service
        .json(&format!("/api/v1/river?limit=50&not_site={}&not_site={}", wikis[0], wikis[1]))
        .await;
    assert_eq!(column(&river["items"], "site"), vec![wikis[2].to_string(); 50]);
}

#[tokio::test]
async fn the_store_and_a_live_stream_leave_out_the_same() {
    let service = Service::start().await;
    let (ann, bo) = (
        service.wiki("ann", &["Tides", "Moon", "Kelp"]).await,
        service.wiki("bo", &["Sand"]).await,
    );
    service.crawl().await;
    service.after(DAY).await;
    let since = format!("arrived={}", service.now().rfc3339());
    let cases = [
        ("hide=small".to_owned(), vec!["Welcome Visitors", "Kelp", "Moon"]),
        ("hide=untouched".into(), vec!["Welcome Visitors", "Moon", "Tides"]),
        ("hide=default".into(), vec!["Kelp", "Moon", "Tides"]),
        (format!("not_site={ann}"), vec!["Welcome Visitors", "Kelp"]),
        ("slug=kelp".into(), vec!["Kelp"]),
    ];
    let mut listeners = Vec::new();
    for (query, _) in &cases {
        listeners.push(Listener::connect(&service, query, "").await);
    }
    let write = async |wiki: &Host, title, text| {
        service.write(wiki, title, text);
        service.after(HOUR).await;
    };
    write(&ann, "Tides", "Two words.").await;
    write(&ann, "Moon", MANY_WORDS).await;
    service.sandbox.fork(&ann, &bo, "Kelp", service.now());
    service.after(HOUR).await;
    write(&bo, "Welcome Visitors", "Hello.").await;
    for ((query, titles), mut listener) in cases.into_iter().zip(listeners) {
        assert_eq!(service.titles(&format!("{query}&{since}")).await, titles, "{query}");
        for title in titles.iter().rev() {
            assert_eq!(listener.next_item().await["title"], *title, "{query}");
        }
    }
    assert_eq!(service.titles("slug=Kelp").await, ["Kelp", "Kelp"]);
}
