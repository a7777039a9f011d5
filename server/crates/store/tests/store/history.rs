//! Figures over time.

use policy::settings::{DAY, HOUR, MINUTE};
use protocol::FoundBy;
use store::{Activity, NewSite};

use crate::{database::Database, host, minute};

#[tokio::test]
async fn activity_adds_up_by_the_minute_and_the_hour_and_only_the_hours_last() {
    let db = Database::new().await;
    db.add_wiki("ann.example").await;
    db.add_wiki("bo.example").await;
    db.change("bo.example", minute(0), |site| {
        (site.schedule.active, site.schedule.next_check_at) = (true, minute(9))
    })
    .await;
    let census = db.census(minute(1)).await.unwrap();
    assert_eq!((census.total(), census.active, census.overdue()), (2, 1, 1));
    assert_eq!(db.backlogs(minute(1)).await.unwrap(), [("ann.example".into(), 1.0)].into());
    db.record_census(&census, minute(1)).await.unwrap();
    let tx = db.write().await.unwrap();
    for at in [1, 1, 2] {
        tx.record_activity(Activity { checks: 5, ..Activity::default() }, minute(at))
            .await
            .unwrap();
    }
    tx.commit().await.unwrap();
    let samples = async |step| -> Vec<_> {
        db.samples(step, minute(0))
            .await
            .unwrap()
            .iter()
            .map(|sample| (sample.checks, sample.up))
            .collect()
    };
    assert_eq!(samples(MINUTE).await, [(10, Some(2)), (5, None)]);
    db.sweep(minute(0) + 3 * DAY).await.unwrap();
    assert_eq!((samples(MINUTE).await, samples(HOUR).await), (vec![], vec![(15, Some(2))]));
    assert!(db.size_in_bytes().await.unwrap() > 0);
}

#[tokio::test]
async fn dead_candidates_and_old_robots_files_are_swept_and_sites_are_not() {
    let db = Database::new().await;
    db.add_wiki("ann.example").await;
    db.add_up(NewSite::wiki(host("dead.example"), FoundBy::Fork)).await;
    let tx = db.write().await.unwrap();
    tx.save_robots(vec![("http://ann.example".into(), "Disallow:".into(), minute(0))])
        .await
        .unwrap();
    tx.commit().await.unwrap();
    assert_eq!(
        db.robots("http://ann.example").await.unwrap(),
        Some(("Disallow:".into(), minute(0)))
    );
    db.sweep(minute(0) + 30 * DAY).await.unwrap();
    assert_eq!(db.robots("http://ann.example").await.unwrap(), None);
    assert_eq!(db.site(&host("dead.example")).await.unwrap(), None);
    assert_eq!(db.listed_wikis().await.unwrap().len(), 1);
}
