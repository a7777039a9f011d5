//! Backing up and restoring, within and across the back ends.

use policy::{
    outage::guard::Evidence, rules::visibility::Unnamed, schedule::Schedule, settings::HOUR,
};
use store::{Error, Filter, JobName, Preference, SiteFilter, SiteOrder, Store};

use crate::{database::Database, host, instances, minute, river, slug, wikis::write};

/// Puts a row into every table that a backup holds.
pub async fn fill(db: &Database) {
    river::fill(db).await;
    instances::report(db, "social.example", "social.example", 5, 1).await;
    db.record_populations(minute(1)).await.unwrap();
    db.record_census(&db.census(minute(0)).await.unwrap(), minute(1)).await.unwrap();
    db.create_roster(
        &slug("friends"),
        None,
        store::RosterEdit::by_operator("Friends", "ann.example"),
        minute(1),
    )
    .await
    .unwrap();
    db.apply_block_settings(&["*.spam.example".parse().unwrap()], minute(1)).await.unwrap();
    db.claim_job(JobName::Peers, minute(1), HOUR).await.unwrap();
    db.set_password_hash("hash", None).await.unwrap();
    db.change("bo.example", minute(5), |site| {
        (site.health.failures, site.health.checked_at) = (1, Some(minute(5)))
    })
    .await;
    db.start_outage(minute(4), &Evidence::default(), &Schedule::default(), minute(5))
        .await
        .unwrap();
    let (ann, tx) = (db.known("ann.example").await, db.write().await.unwrap());
    tx.save_flag(ann.id, vec![0, 255]).await.unwrap();
    tx.save_robots(vec![("http://ann.example".into(), "Disallow:".into(), minute(0))])
        .await
        .unwrap();
    tx.commit().await.unwrap();
}

/// All that `fill` stored, as the queries give it.
async fn contents(store: &Store) -> Vec<String> {
    macro_rules! shown {
        ($($query:expr),+ $(,)?) => { vec![$(format!("{:?}", $query.await.unwrap())),+] };
    }
    let (ann, sites) = (host("ann.example"), SiteFilter::default());
    let mentions = Filter { mentions: Some(ann.clone()), ..Filter::default() };
    shown![
        store.river(&Filter::default(), None, 10),
        store.river(&mentions, None, 10),
        store.river(&river::search("creme"), None, 10),
        store.sites(&sites, SiteOrder::Added, false, 0, 10),
        store.state_changes(1),
        store.figures(5),
        store.flag(&ann),
        store.robots("http://ann.example"),
        store.rosters(true),
        store.blocks(),
        store.count_peer_groups(),
        store.waiting_notifications(),
        store.waiting_alerts(),
        store.incidents(None, 10),
        store.affected_sites(1, Unnamed::None, 10),
        store.samples(HOUR, minute(0)),
        store.populations(None, minute(0)),
        store.job(JobName::Peers),
        store.preference::<String>(Preference::PasswordHash),
    ]
}

#[tokio::test]
async fn a_backup_restores_to_the_same_contents_in_every_direction() {
    for source in [Database::sqlite().await, Database::new().await] {
        fill(&source).await;
        let (file, expected) = (source.file("backup.db"), contents(&source).await);
        assert!(
            !expected.iter().any(|shown| ["[]", "None", "0"].contains(&shown.as_str())),
            "{expected:#?}"
        );
        source.backup(&file).await.unwrap();
        for target in [Database::sqlite().await, Database::new().await] {
            target.restore(&file, false).await.unwrap();
            assert_eq!(contents(&target).await, expected);
            target.edit("ann.example", "seeds", write("Reap", 90)).await;
            assert_eq!(target.items().await.len(), 4);
        }
    }
}

#[tokio::test]
async fn nothing_is_overwritten_unasked() {
    let (source, target) = (Database::new().await, Database::new().await);
    source.add_wiki("dee.example").await;
    let file = source.file("backup.db");
    source.backup(&file).await.unwrap();
    assert!(source.backup(&file).await.unwrap_err().to_string().contains("exists already"));

    fill(&target).await;
    let (before, versions) = (contents(&target).await, target.versions().await.unwrap());
    assert!(matches!(target.restore(&file, false).await, Err(Error::NotEmpty)));
    assert_eq!(contents(&target).await, before);
    target.restore(&file, true).await.unwrap();
    assert_eq!(contents(&target).await, contents(&source).await);
    assert!(target.versions().await.unwrap().reset > versions.river);
}

#[tokio::test]
async fn what_is_no_backup_is_refused_and_destroys_nothing() {
    let db = Database::new().await;
    fill(&db).await;
    db.backup(&db.file("whole.db")).await.unwrap();
    let whole = std::fs::read(db.file("whole.db")).unwrap();
    std::fs::write(db.file("cut.db"), &whole[..whole.len() / 2]).unwrap();
    std::fs::write(db.file("notes.txt"), "ann.example").unwrap();
    let foreign = format!("sqlite://{}?mode=rwc", db.file("foreign.db").display());
    scratch::execute(&foreign, "CREATE TABLE recipes (name TEXT)").await;
    let before = contents(&db).await;
    let other = "not a Tributary backup";
    for (name, why) in [("cut.db", "cut short"), ("notes.txt", other), ("foreign.db", other)] {
        let error = db.restore(&db.file(name), true).await.unwrap_err().to_string();
        assert!(error.contains(why), "{error}");
    }
    assert_eq!(contents(&db).await, before);
}

#[tokio::test]
async fn a_backup_taken_during_writes_is_one_moment() {
    let (source, target) = (Database::new().await, Database::new().await);
    source.add_wiki("ann.example").await;
    let file = source.file("backup.db");
    let keep_editing = async {
        for at in (1..).take_while(|_| !file.exists()) {
            source.edit("ann.example", "seeds", write(&format!("Row {at}"), at)).await;
        }
    };
    source.edit("ann.example", "seeds", write("Row 0", 9999)).await;
    let (backed_up, ()) = tokio::join!(source.backup(&file), keep_editing);
    backed_up.unwrap();
    target.restore(&file, false).await.unwrap();
    let top = target.items().await.remove(0);
    let found = target.river(&river::search(top.opening.as_str()), None, 10).await.unwrap();
    assert_eq!(found[0].id, top.id);
    assert!(top.seq.unwrap() <= target.known("ann.example").await.facts.wiki.river_seq);
}

#[tokio::test]
async fn a_backup_is_prepared_before_the_restores_transaction_begins() {
    let db = Database::new().await;
    db.add_wiki("ann.example").await;
    db.backup(&db.file("copy.db")).await.unwrap();
    let mut damaged = std::fs::read(db.file("copy.db")).unwrap();
    damaged[20_480..40_960].fill(7);
    std::fs::write(db.file("copy.db"), damaged).unwrap();
    let (other, _lock) = (db.second_process().await, db.write().await.unwrap());
    let error = other.restore(&db.file("copy.db"), true).await.unwrap_err().to_string();
    assert!(error.contains("the backup is damaged"), "{error}");
}
