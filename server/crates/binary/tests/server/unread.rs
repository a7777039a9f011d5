//! Counting against a reader's marks.

use app::data::{marks::Marks, unread::Counts};
use reqwest::Method;
use serde_json::Value;

use crate::service::{DAY, HOUR, Service, column};

async fn call(service: &Service, name: &str, form: &[(&str, &str)]) -> Value {
    let answer =
        service.request(Method::POST, &format!("/fn/{name}")).form(form).send().await.unwrap();
    answer.error_for_status().unwrap().json().await.unwrap()
}

async fn counts(service: &Service, rivers: &str, marks: &str) -> Counts {
    serde_json::from_value(
        call(service, "unread-counts", &[("rivers", rivers), ("marks", marks)]).await,
    )
    .unwrap()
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

    let own = call(
        &service,
        "unread-positions",
        &[("query", &format!("site={ann}")), ("marks", &marks.to_string())],
    )
    .await;
    marks.mark(&serde_json::from_value::<Vec<i64>>(own).unwrap());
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
