//! Opening databases: older, newer, and where none can be.

use store::{Error, Location, Preference, Store};

use crate::{database::Database, minute, river::search, slug, wikis::write};

/// What `backup::fill` stored under the first schema. It is never rewritten, so that every later
/// migration is tried on it.
const FIRST_SCHEMA: &[u8] = include_bytes!("first_schema.sqlite");

#[tokio::test]
async fn a_database_of_the_first_schema_opens_and_restores_with_all_it_held() {
    let restored = Database::new().await;
    for name in ["in-use.db", "backup.db"] {
        std::fs::write(restored.file(name), FIRST_SCHEMA).unwrap();
    }
    let opened = Store::open(&Location::Sqlite(restored.file("in-use.db"))).await.unwrap();
    restored.restore(&restored.file("backup.db"), false).await.unwrap();
    for store in [&opened, &restored] {
        let found = store.river(&search("creme"), None, 10).await.unwrap();
        assert_eq!(found[0].guid, "http://ann.example/seeds.html#1699920060000");
        assert_eq!(store.changes(found[0].id).await.unwrap().len(), 1);
        assert_eq!(store.census(minute(0)).await.unwrap().total(), 4);
        assert_eq!(
            store.local_roster(&slug("friends")).await.unwrap().unwrap().text,
            "ann.example"
        );
        assert!(store.open_incidents().await.unwrap()[0].evidence().is_some());
        assert_eq!(
            store.preference::<String>(Preference::PasswordHash).await.unwrap().unwrap(),
            "hash"
        );
    }
    restored.edit("ann.example", "seeds", write("Reap", 90)).await;
    assert_eq!(restored.items().await.len(), 4);
}

#[tokio::test]
async fn a_database_from_a_newer_version_is_refused_untouched() {
    let db = Database::new().await;
    db.add_wiki("ann.example").await;
    db.execute("INSERT INTO seaql_migrations VALUES ('m9999_future', 0)").await;
    (*db).clone().close().await.unwrap();
    let bytes = || std::fs::read(db.file("tributary.db")).ok();
    let before = bytes();
    let refused = Store::open(db.location()).await;
    assert!(matches!(refused, Err(Error::TooNew(name)) if name == "m9999_future"));
    assert!(bytes() == before);
}

#[tokio::test]
async fn processes_that_start_together_on_an_empty_database_all_succeed() {
    let db = Database::new().await;
    let location = if db.is_postgres() {
        db.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public").await;
        db.location().clone()
    } else {
        Location::Sqlite(db.file("new/empty.db"))
    };
    for opened in futures::future::join_all((0..4).map(|_| Store::open(&location))).await {
        assert_eq!(opened.unwrap().listed_wikis().await.unwrap(), []);
    }
}

#[tokio::test]
async fn a_file_that_is_no_database_is_named_and_left_alone() {
    let db = Database::sqlite().await;
    let (path, notes) = (db.file("notes.txt"), "ann.example\n".repeat(100));
    std::fs::write(&path, &notes).unwrap();
    let error = Store::open(&Location::Sqlite(path.clone())).await.unwrap_err().to_string();
    assert!(error.contains("notes.txt") && error.contains("not a database"), "{error}");
    assert_eq!(std::fs::read_to_string(path).unwrap(), notes);
}
