//! Taking due work, politely and never twice.

use std::collections::HashSet;

use policy::schedule::slots::Lane;
use protocol::FoundBy;
use store::{Demand, NewSite, Store};

use crate::{database::Database, host, minute, wikis::entry};

async fn add(db: &Database, names: impl Iterator<Item = String>, at: i64) {
    let sites = names.map(|name| NewSite::wiki(host(&name), FoundBy::Directory));
    db.add_sites(sites.collect(), minute(at)).await.unwrap();
}

/// The sites that `owner` gets for a minute, and whether each is background work.
async fn lease(store: &Store, owner: &str, at: i64) -> Vec<(i64, bool)> {
    let (now, expires_at) = (minute(at), minute(at + 1));
    let checks = Lane::ALL.map(|lane| (lane, 10)).to_vec();
    let wikis = &Default::default();
    let demand =
        Demand { owner, now, due_by: now, expires_at, per_domain: 4, wikis, checks, background: 5 };
    let tx = store.write().await.unwrap();
    let work = tx.lease(&demand).await.unwrap().work;
    tx.commit().await.unwrap();
    work.into_iter().map(|work| (work.site.id, work.background)).collect()
}

#[tokio::test]
async fn two_processes_never_hold_the_same_site() {
    let db = Database::new().await;
    add(&db, (0..15).map(|number| format!("w{number}.example")), 0).await;
    let other = db.second_process().await;
    let (first, second) = tokio::join!(lease(&db, "first", 0), lease(&other, "second", 0));
    assert_eq!(first.len() + second.len(), 15);
    assert_eq!(first.iter().chain(&second).collect::<HashSet<_>>().len(), 15);
    assert_eq!(db.fetching(minute(0)).await.unwrap().len(), 15);
}

#[tokio::test]
async fn a_big_farm_gets_a_few_connections_in_all_and_delays_nobody_else() {
    let db = Database::new().await;
    add(&db, (0..100).map(|number| format!("w{number}.farm.example")), 0).await;
    add(&db, ["ann.example".into()].into_iter(), 1).await;
    let taken = lease(&db, "first", 1).await;
    assert!(taken.len() == 5 && taken.contains(&(db.known("ann.example").await.id, false)));
    assert_eq!(lease(&db, "second", 1).await, []);
}

#[tokio::test]
async fn a_lease_that_ran_out_goes_to_another_and_the_late_result_is_dropped() {
    let db = Database::new().await;
    let id = db.add_wiki("ann.example").await.id;
    lease(&db, "slow", 0).await;
    let tx = db.write().await.unwrap();
    tx.renew("slow", vec![id], minute(2)).await.unwrap();
    tx.commit().await.unwrap();
    assert_eq!(lease(&db, "quick", 1).await, []);
    assert_eq!(lease(&db, "quick", 2).await, [(id, false)]);
    let tx = db.write().await.unwrap();
    tx.release_all("slow").await.unwrap();
    assert_eq!(tx.release("slow", vec![id]).await.unwrap().len(), 0);
    assert_eq!(tx.release("quick", vec![]).await.unwrap().len(), 0);
    assert_eq!(tx.release("quick", vec![id]).await.unwrap().len(), 1);
}

#[tokio::test]
async fn a_hold_keeps_work_off_a_domain_until_its_latest_end() {
    let db = Database::new().await;
    db.add_wiki("ann.farm.example").await;
    let tx = db.write().await.unwrap();
    for until in [5, 2] {
        tx.hold("farm.example", false, minute(until)).await.unwrap();
    }
    tx.commit().await.unwrap();
    assert!(!db.has_due_work(minute(4), minute(4)).await.unwrap());
    assert_eq!(lease(&db, "one", 4).await, []);
    assert!(db.has_due_work(minute(5), minute(1)).await.unwrap());
    assert_eq!(lease(&db, "one", 5).await.len(), 1);
}

#[tokio::test]
async fn old_pages_are_read_from_one_wiki_of_a_domain_at_a_time_the_newest_first() {
    let db = Database::new().await;
    for (name, edited) in [("ann.farm.example", -9), ("bo.farm.example", -1)] {
        db.add_wiki(name).await;
        db.list(name, vec![entry("seeds", edited)], 0).await;
        db.change(name, minute(0), |site| site.check_at(minute(60))).await;
    }
    assert_eq!(lease(&db, "one", 0).await, [(db.known("bo.farm.example").await.id, true)]);
}

#[tokio::test]
async fn a_site_that_is_made_due_is_not_leased_within_its_requested_delay() {
    let db = Database::new().await;
    for (name, wait_until) in [("ann.example", Some(minute(30))), ("bo.example", None)] {
        db.add_wiki(name).await;
        db.change(name, minute(0), |site| {
            (site.schedule.wait_until, site.schedule.next_check_at) = (wait_until, minute(60))
        })
        .await;
    }
    let tx = db.write().await.unwrap();
    tx.make_all_due(minute(1)).await.unwrap();
    tx.commit().await.unwrap();
    assert_eq!(lease(&db, "one", 1).await, [(db.known("bo.example").await.id, false)]);
    assert_eq!(db.known("ann.example").await.schedule.next_check_at, minute(30));
}

#[tokio::test]
async fn a_lone_crawler_on_sqlite_frees_a_killed_ones_leases_but_not_a_living_ones() {
    let db = Database::sqlite().await;
    db.add_wiki("ann.example").await;
    lease(&db, "killed", 0).await;
    let _living = db.enlist_crawler().await.unwrap();
    assert_eq!(lease(&db, "living", 0).await.len(), 1);
    let _second = db.second_process().await.enlist_crawler().await.unwrap();
    assert_eq!(lease(&db, "second", 0).await, []);
}
