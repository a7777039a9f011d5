//! Counting against a reader's marks.

use app::data::unread::Counts;
use protocol::marks::{Marks, Range};
use reqwest::Method;
use serde_json::Value;

use crate::service::{DAY, HOUR, Service, column};

pub async fn call(service: &Service, name: &str, form: &[(&str, &str)]) -> Value {
    let answer =
        service.request(Method::POST, &format!("/fn/{name}")).form(form).send().await.unwrap();
    answer.error_for_status().unwrap().json().await.unwrap()
}

pub async fn counts(service: &Service, rivers: &str, marks: &str) -> Counts {
    serde_json::from_value(
        call(service, "unread-counts", &[("rivers", rivers), ("marks", marks)]).await,
    )
    .unwrap()
}

/// Returns what "Mark as read" would mark.
pub async fn ranges(service: &Service, query: &str, marks: &Marks, ceiling: i64) -> Vec<Range> {
    let form =
        [("query", query), ("marks", &marks.for_counting()), ("ceiling", &ceiling.to_string())];
    serde_json::from_value(call(service, "unread-ranges", &form).await[1].take()).unwrap()
}

fn numbers(counts: Counts) -> Vec<Option<usize>> {
    counts.rivers.into_iter().map(|tally| Some(tally?.count)).collect()
}

#[tokio::test]
async fn counts_are_true_and_hold_across_a_restart_and_an_edit_to_what_was_read() {
    let service = Service::start().await;
    let (ann, bo) = (service.wiki("ann", &["Old"]).await, service.wiki("bo", &["Older"]).await);
    service.crawl().await;
    let first = counts(&service, "", "").await;
    let mut marks = Marks::from_floor(first.start.unwrap().0);
    assert_eq!(numbers(first), [Some(0)]);

    for day in 0..12 {
        for page in 0..12 {
            service.write(
                if page < 4 { &ann } else { &bo },
                &format!("Page {day} {page}"),
                "Some kelp.",
            );
        }
        service.after(DAY).await;
    }
    let rivers = format!("\nsite={ann}\nq=kelp&not_site={ann}\nroster=deleted");
    assert_eq!(
        numbers(counts(&service, &rivers, &marks.to_string()).await),
        [Some(144), Some(48), Some(96), None]
    );

    marks.set(ranges(&service, &format!("site={ann}"), &marks, i64::MAX).await, true, 1);
    let (service, marks) = (service.restart().await, marks.to_string());
    assert_eq!(
        numbers(counts(&service, &rivers, &marks).await),
        [Some(96), Some(0), Some(96), None]
    );

    service.write(&ann, "Page 0 0", "More.");
    service.after(HOUR).await;
    assert_eq!(
        numbers(counts(&service, &rivers, &marks).await),
        [Some(97), Some(1), Some(96), None]
    );
    let page = call(&service, "unread-river", &[("marks", &marks)]).await;
    let rest =
        call(&service, "unread-river", &[("marks", &marks), ("before", &page["next"].to_string())])
            .await;
    assert_eq!([&page, &rest].map(|page| column(&page["items"], "site").len()), [50, 47]);
    assert_eq!((&page["items"][0]["title"], &rest["next"]), (&"Page 0 0".into(), &Value::Null));
}

#[tokio::test]
async fn marks_that_are_damaged_or_in_the_future_get_a_new_start() {
    let service = Service::start().await;
    service.wiki("ann", &["Tides"]).await;
    service.crawl().await;
    for (marks, starts_again) in
        [("0-", false), ("0.1", true), ("{}", true), ("7fffffffffffffff-", true)]
    {
        assert_eq!(counts(&service, "", marks).await.start.is_some(), starts_again, "{marks}");
    }
}

#[tokio::test]
async fn old_marks_are_joined_but_never_past_an_unread_item() {
    let service = Service::start().await;
    let [ann] = service.wikis(["ann"]).await;
    let mut marks = Marks::from_floor(counts(&service, "", "").await.start.unwrap().0);
    for title in ["Read", "Kept", "Also read"] {
        service.write(&ann, title, "Some kelp.");
        service.after(DAY).await;
    }
    let items = service.json("/api/v1/river").await;
    let [newest, kept, oldest] =
        [0, 1, 2].map(|at| items["items"][at]["position"].as_i64().unwrap());
    marks.set([(oldest, oldest), (newest, newest)], true, 1);
    for (days, above) in [(0, marks.floor), (60, kept - 1)] {
        service.after(days * DAY).await;
        let tally = counts(&service, "", &marks.for_counting()).await.rivers.remove(0).unwrap();
        marks.settle(tally.settled);
        assert_eq!((tally.count, marks.unread_region().0), (1, above));
    }
}
