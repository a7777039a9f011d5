//! Fediverse instances and their totals.

use policy::settings::DAY;
use protocol::{FoundBy, SiteKind, SiteState, nodeinfo::NodeInfo};
use store::NewSite;

use crate::{database::Database, host, minute};

/// `name` answers with the document on `canonical`. Returns whether that was a change.
pub async fn report(db: &Database, name: &str, canonical: &str, users: i64, at: i64) -> bool {
    let before = db.add_up(NewSite::new(host(name), SiteKind::Instance, FoundBy::Import)).await;
    let (software, version) = ("lemmy".into(), Some("1.0".into()));
    let info = NodeInfo { software, version, users: Some(users), ..NodeInfo::default() };
    let (mut site, mut tx) = (before.clone(), db.write().await.unwrap());
    let changed =
        tx.apply_nodeinfo(&mut site, &info, &format!("https://{canonical}/2.0"), minute(at)).await;
    tx.save_site(&before, site, minute(at)).await.unwrap();
    tx.commit().await.unwrap();
    changed.unwrap()
}

#[tokio::test]
async fn a_change_is_stored_and_not_every_check_and_old_days_keep_their_last() {
    let db = Database::new().await;
    for (users, at, is_change) in [(5, 1, true), (5, 2, false), (6, 3, true)] {
        assert_eq!(report(&db, "ann.example", "ann.example", users, at).await, is_change);
    }
    let id = db.known("ann.example").await.id;
    assert_eq!(db.figures(id).await.unwrap().len(), 2);
    db.sweep(minute(0) + 9 * DAY).await.unwrap();
    assert_eq!(
        db.figures(id).await.unwrap().iter().map(|row| row.users).collect::<Vec<_>>(),
        [Some(6)]
    );
    assert_eq!(db.listed_wikis().await.unwrap(), []);
}

#[tokio::test]
async fn neither_an_alias_nor_an_absurd_count_reaches_the_totals() {
    let db = Database::new().await;
    report(&db, "alias.example", "ann.example", 5, 1).await;
    report(&db, "ann.example", "ann.example", 5, 1).await;
    report(&db, "boast.example", "boast.example", i64::MAX, 1).await;
    assert_eq!(db.known("alias.example").await.facts.alias_of, Some(host("ann.example")));
    for (software, name) in [(None, "lemmy"), (Some("lemmy"), "1.0")] {
        let count = db.software_counts(software).await.unwrap().remove(0);
        assert_eq!((count.name.as_str(), count.instances, count.users), (name, 2, 5));
    }
}

#[tokio::test]
async fn instances_that_die_show_as_a_drop_and_old_counts_are_thinned() {
    let db = Database::new().await;
    for name in ["ann.example", "bo.example"] {
        report(&db, name, name, 5, 0).await;
    }
    db.record_populations(minute(45)).await.unwrap();
    assert_eq!(db.populations(None, minute(0)).await.unwrap()[0].at, minute(45).0);
    db.record_populations(minute(61)).await.unwrap();
    db.change("bo.example", minute(62), |site| site.health.state = SiteState::Down).await;
    db.record_populations(minute(120)).await.unwrap();
    let counts = async |software| -> Vec<_> {
        db.populations(software, minute(0)).await.unwrap().iter().map(|row| row.instances).collect()
    };
    assert_eq!(counts(Some("lemmy")).await, [2, 2, 2, 1]);
    db.sweep(minute(0) + DAY).await.unwrap();
    assert_eq!(counts(None).await, [2, 1]);
    db.sweep(minute(0) + 9 * DAY).await.unwrap();
    assert_eq!(counts(None).await, [2]);
}

#[tokio::test]
async fn peers_lists_are_read_rarely_and_the_biggest_first() {
    let db = Database::new().await;
    report(&db, "small.example", "small.example", 5, 0).await;
    report(&db, "big.example", "big.example", 500, 0).await;
    for expected in [Some(host("big.example")), Some(host("small.example")), None] {
        let claimed = db.claim_peers_list(minute(0), minute(1)).await.unwrap();
        assert_eq!(claimed.map(|site| site.identity.host), expected);
    }
}

#[tokio::test]
async fn old_figures_are_thinned_to_one_a_week_and_no_period_is_read_twice() {
    let db = Database::new().await;
    for day in 0..70 {
        report(&db, "ann.example", "ann.example", 5 + day, day * 1440).await;
    }
    let id = db.known("ann.example").await.id;
    db.sweep(minute(0) + 112 * DAY).await.unwrap();
    let kept = db.figures(id).await.unwrap();
    assert!((10..=11).contains(&kept.len()) && kept[0].users == Some(74), "{kept:?}");
    report(&db, "ann.example", "ann.example", 1, -1).await;
    db.sweep(minute(0) + 120 * DAY).await.unwrap();
    assert_eq!(db.figures(id).await.unwrap().len(), kept.len() + 1);
}
