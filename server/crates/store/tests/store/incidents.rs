//! Outages, pauses and mass failures.

use policy::{
    outage::{guard::Evidence, incident::Factor},
    rules::visibility::Unnamed,
    schedule::Schedule,
    site::Check,
};
use protocol::{IncidentKind, SiteState};

use crate::{database::Database, minute};

async fn fall(db: &Database, name: &str, at: i64) {
    db.change(name, minute(at), |site| {
        (site.health.state, site.health.failures, site.health.fault) =
            (SiteState::Down, 3, Some(protocol::Fault::Timeout));
        (site.health.checked_at, site.health.troubled_since) =
            (Some(minute(at)), site.health.troubled_since.or(Some(minute(at))));
        site.health.log_check(&Check {
            at: minute(at),
            took_ms: 9,
            went_well: false,
            result: "timeout".into(),
        });
        site.check_at(minute(9000));
    })
    .await;
}

#[tokio::test]
async fn an_outage_undoes_the_windows_verdicts_but_not_older_ones() {
    let db = Database::new().await;
    let ann = db.add_wiki("ann.example").await;
    db.add_wiki("dead.example").await;
    for (name, at) in [("dead.example", 1), ("dead.example", 11), ("ann.example", 11)] {
        fall(&db, name, at).await;
    }
    for _each_process in 0..2 {
        db.start_outage(minute(10), &Evidence::default(), &Schedule::default(), minute(12))
            .await
            .unwrap();
    }
    let after = db.known("ann.example").await;
    assert_eq!(
        (after.health.condition(), after.health.state_since),
        (ann.health.condition(), ann.health.state_since)
    );
    assert_eq!((after.health.checks().count(), after.schedule.next_check_at), (0, minute(12)));
    assert_eq!(db.state_changes(ann.id).await.unwrap().len(), 1);
    assert_eq!(db.known("dead.example").await.health.state, SiteState::Down);
    let open = db.second_process().await.open_incidents().await.unwrap();
    assert!(open.len() == 1 && open[0].pauses_the_crawl() && open[0].evidence().is_some());

    db.resume(&[IncidentKind::Outage], &Schedule::default(), minute(20)).await.unwrap();
    assert!(
        (minute(20)..minute(80)).contains(&db.known("ann.example").await.schedule.next_check_at)
    );
    assert_eq!(db.incident(open[0].id).await.unwrap().unwrap().ended_at, Some(minute(20)));
    assert_eq!(db.waiting_alerts().await.unwrap().0, 2);
}

#[tokio::test]
async fn the_operators_pause_is_no_incident_and_only_the_operator_ends_it() {
    let db = Database::new().await;
    db.pause_by_hand(minute(1)).await.unwrap();
    db.pause_by_hand(minute(2)).await.unwrap();
    db.resume(&[IncidentKind::Outage], &Schedule::default(), minute(3)).await.unwrap();
    assert_eq!(db.pauses(minute(9)).await.unwrap().len(), 1);
    assert_eq!(db.incidents(None, 10).await.unwrap(), []);
    db.resume(&[IncidentKind::Pause], &Schedule::default(), minute(4)).await.unwrap();
    assert_eq!(db.pauses(minute(9)).await.unwrap(), []);
}

#[tokio::test]
async fn a_mass_failure_names_the_farm_probes_the_rest_grows_and_ends_when_they_are_back() {
    let db = Database::new().await;
    let farm = ["a.farm.example", "b.farm.example", "c.farm.example", "d.farm.example"];
    for name in farm.iter().chain(&["unrelated.example"]) {
        db.add_wiki(name).await;
        db.change(name, minute(0), |site| {
            (site.facts.instance.software, site.facts.instance.version) =
                (Some("wiki".into()), Some("1".into()));
            (site.health.address, site.schedule.next_check_at) =
                (Some(format!("address of {}", site.domain)), minute(60));
        })
        .await;
    }
    for name in &farm[..3] {
        fall(&db, name, 5).await;
    }
    db.change("unrelated.example", minute(6), |site| site.health.answered_at = Some(minute(6)))
        .await;
    let evidence = Evidence::default();
    assert_eq!(
        db.start_mass_failure(minute(4), 4, &evidence, &Schedule::default(), minute(6))
            .await
            .unwrap(),
        None
    );
    let mut incident = db
        .start_mass_failure(minute(4), 3, &evidence, &Schedule::default(), minute(6))
        .await
        .unwrap()
        .unwrap();
    assert_eq!(incident.factor(), Some(Factor::Farm("farm.example".into())));
    assert_eq!(db.known(farm[3]).await.schedule.next_check_at, minute(6));
    assert_eq!(db.known("unrelated.example").await.schedule.next_check_at, minute(60));

    fall(&db, farm[3], 7).await;
    let (mut late, tx) = (db.known(farm[3]).await, db.write().await.unwrap());
    assert!(incident.explains(&late));
    tx.add_affected_sites(&mut incident, std::slice::from_mut(&mut late), minute(7)).await.unwrap();
    tx.commit().await.unwrap();
    assert_eq!(db.affected_sites(incident.id, Unnamed::None, 10).await.unwrap(), farm);
    assert_eq!(
        db.incidents(None, 10).await.unwrap()[0].summary,
        "4 sites on the farm farm.example stopped answering (timeout)"
    );

    db.end_mass_failures(&Schedule::default(), minute(8)).await.unwrap();
    assert_eq!(db.open_incidents().await.unwrap().len(), 1);
    for name in farm {
        db.change(name, minute(9), |site| {
            (site.health.state, site.health.fault) = (SiteState::Up, None)
        })
        .await;
    }
    db.end_mass_failures(&Schedule::default(), minute(10)).await.unwrap();
    assert_eq!(db.open_incidents().await.unwrap(), []);
}

#[tokio::test]
async fn an_outage_does_not_block_a_site_again_that_was_just_unblocked() {
    let db = Database::new().await;
    db.add_wiki("dead.example").await;
    fall(&db, "dead.example", 1).await;
    db.apply_block_settings(&["dead.example".parse().unwrap()], minute(2)).await.unwrap();
    db.apply_block_settings(&[], minute(11)).await.unwrap();
    fall(&db, "dead.example", 11).await;
    db.start_outage(minute(10), &Evidence::default(), &Schedule::default(), minute(12))
        .await
        .unwrap();
    assert_eq!(db.known("dead.example").await.health.state, SiteState::Down);
}
