//! Pings, alerts and periodic jobs.

use policy::settings::HOUR;
use serde_json::json;
use store::{HubNotification, JobName};

use crate::{database::Database, minute, wikis::write};

/// Those of wikis. The whole river's is done at once.
async fn claim(db: &Database, at: i64) -> Vec<HubNotification> {
    let mut due = db.claim_notifications(minute(at), minute(at), minute(at + 5), 10).await.unwrap();
    if let Some(river) = due.iter().position(|ping| ping.path == "/river.xml") {
        db.notification_done(&due.remove(river), None, minute(at)).await.unwrap();
    }
    due
}

#[tokio::test]
async fn a_ping_is_claimed_once_retried_when_due_and_repeated_for_a_change_on_its_way() {
    let db = Database::new().await;
    db.add_wiki("ann.example").await;
    db.edit("ann.example", "seeds", write("Sow", 1)).await;
    let ping = claim(&db, 1).await.remove(0);
    assert_eq!((ping.path.as_str(), claim(&db, 1).await), ("/ann.example/rss.xml", vec![]));
    db.notification_failed(&ping, "HTTP 503", minute(2)).await.unwrap();
    assert_eq!(db.waiting_notifications().await.unwrap(), (1, Some("HTTP 503".into())));

    let ping = claim(&db, 2).await.remove(0);
    db.edit("ann.example", "seeds", write("Reap", 3)).await;
    db.notification_done(&ping, Some("first"), minute(3)).await.unwrap();
    let ping = claim(&db, 3).await.remove(0);
    assert_eq!(ping.digest.as_deref(), Some("first"));
    db.notification_done(&ping, None, minute(3)).await.unwrap();
    assert_eq!(db.waiting_notifications().await.unwrap(), (0, None));
}

#[tokio::test]
async fn an_alert_is_never_overtaken_by_a_later_one() {
    let db = Database::new().await;
    let tx = db.write().await.unwrap();
    for event in ["started", "ended"] {
        tx.queue_alert(&json!(event), minute(0)).await.unwrap();
    }
    tx.commit().await.unwrap();
    let claim = async |at| db.claim_alert(minute(at), minute(at + 1)).await.unwrap();
    db.alert_failed(&claim(0).await.unwrap(), "timeout", minute(5)).await.unwrap();
    assert_eq!(claim(4).await, None);
    assert_eq!(db.waiting_alerts().await.unwrap(), (2, Some("timeout".into())));
    db.alert_done(&claim(5).await.unwrap()).await.unwrap();
    assert_eq!(claim(5).await.unwrap().body, "\"ended\"");
}

#[tokio::test]
async fn one_process_gets_a_chore_and_its_report_can_bring_it_forward() {
    let db = Database::new().await;
    let other = db.second_process().await;
    let (first, second) = tokio::join!(
        db.claim_job(JobName::Peers, minute(0), HOUR),
        other.claim_job(JobName::Peers, minute(0), HOUR)
    );
    assert_ne!(first.unwrap(), second.unwrap());
    db.report_job(JobName::Peers, Ok("12 wikis".into()), None).await.unwrap();
    assert_eq!(db.job(JobName::Peers).await.unwrap().unwrap().due_at, minute(60));
    db.report_job(JobName::Peers, Err("timeout".into()), Some(minute(5))).await.unwrap();
    assert!(db.claim_job(JobName::Peers, minute(5), HOUR).await.unwrap());
}
