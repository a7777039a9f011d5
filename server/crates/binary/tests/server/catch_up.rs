//! `/catch-up`.

use crate::service::{DAY, HOUR, Service, assert_in_order, words};

#[tokio::test]
async fn a_span_is_summed_up_with_what_is_new_first_and_one_diff_for_a_page() {
    let service = Service::start().await;
    let (ann, bo) =
        (service.wiki("ann", &["Tides", "Moon"]).await, service.wiki("bo", &["Sand"]).await);
    service.crawl().await;
    service.after(20 * DAY).await;
    for text in ["The sea rises.", "Then it falls again.", "Twice daily."] {
        service.write(&ann, "Tides", text);
        service.after(DAY).await;
    }
    service.write(&bo, "Sand", "It shifts.");
    service.after(HOUR).await;
    service.write(&bo, "Dunes", "Sand with ambition.");
    service.after(HOUR).await;
    let cy = service.wiki("cy", &["Fresh <b>Paint"]).await;
    service.after(HOUR).await;

    let page = service.text("/catch-up").await;
    assert_in_order(
        &words(&page),
        &[
            "6 changes to 4 pages on 3 wikis",
            "1 new wiki · 2 new pages · 2 edited pages",
            &format!("{cy} new wiki"),
            "Fresh &lt;b&gt;Paint",
            bo.as_str(),
            "Dunes Created",
            "+3 words",
            "Sand Edited",
            "+2 words",
            ann.as_str(),
            "Tides Edited 3 times",
            "+9 words",
            "That is all",
        ],
    );
    assert!(page.contains("Activity: 6 items"));
    let diff = format!("/pages/{ann}/tides/diff?since=2027-01-24");
    assert!(page.contains(&diff), "{page}");
    let diff = words(&service.text(&diff).await);
    assert_in_order(
        &diff,
        &["Added The sea rises.", "Added Then it falls again.", "Added Twice daily."],
    );
    assert!(!diff.contains("Notes on Tides"));

    for (query, headline) in [
        (format!("site={bo}"), "2 changes to 2 pages on 1 wiki"),
        (format!("not_site={bo}&not_site={cy}"), "3 changes to 1 page on 1 wiki"),
        ("since=2027-02-05&until=2027-02-05".into(), "1 change to 1 page on 1 wiki"),
        ("since=2030-01-01".into(), "Nothing changed"),
        (
            "arrived=2030-01-01".into(),
            "Nothing is new since you were last here, so this is the last fortnight.",
        ),
    ] {
        assert_in_order(&words(&service.text(&format!("/catch-up?{query}")).await), &[headline]);
    }
    let one_day = words(
        &service.text(&format!("/pages/{ann}/tides/diff?since=2027-02-05&until=2027-02-05")).await,
    );
    assert!(
        one_day.contains("Then it falls")
            && !one_day.contains("The sea")
            && !one_day.contains("Twice"),
        "{one_day}"
    );
}
