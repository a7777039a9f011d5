//! Reading, filtering and searching the river.

use std::time::Duration;

use protocol::{ItemKind, changes::Change, search::Query};
use serde_json::json;
use store::Filter;

use crate::{database::Database, host, minute, wikis::*};

pub fn search(typed: &str) -> Filter {
    Filter { query: Some(Query::parse(typed)), ..Filter::default() }
}

/// Ann writes a page, Bo forks it, and Cy refers to it.
pub async fn fill(db: &Database) {
    for name in ["ann.example", "bo.example", "cy.example"] {
        db.add_wiki(name).await;
    }
    db.edit("ann.example", "seeds", write("Sowing crème 東京", 1)).await;
    let mut fork = write("Sowing late", 2);
    fork["fork"] = "ann.example".into();
    db.edit("bo.example", "seeds", fork).await;
    for site in ["stranger.example", "ann.example"] {
        let mut reference = write("See also", 3);
        reference["item"] = json!({"type": "reference", "id": "a", "site": site});
        db.edit("cy.example", "links", reference).await;
    }
}

async fn authors(db: &Database, filter: Filter) -> String {
    let items = db.river(&filter, None, 10).await.unwrap();
    let names = items.iter().map(|item| item.host.name().trim_end_matches(".example"));
    names.collect::<Vec<_>>().join(" ")
}

fn filters() -> Vec<(Filter, &'static str)> {
    let (all, ann) = (Filter::default, Some(host("ann.example")));
    let two = Some(vec![host("ann.example"), host("cy.example")]);
    vec![
        (all(), "cy bo ann"),
        (Filter { feeds_only: true, ..all() }, "cy bo ann"),
        (Filter { sites: two.clone(), ..all() }, "cy ann"),
        (Filter { kind: Some(ItemKind::Forked), ..all() }, "bo"),
        (Filter { forked_from: ann.clone(), ..all() }, "bo"),
        (Filter { mentions: ann.clone(), ..all() }, "cy bo"),
        (Filter { mentions: ann, sites: two.clone(), ..all() }, "cy"),
        (search("sow"), "bo ann"),
        (Filter { sites: two, kind: Some(ItemKind::Created), ..search("sow") }, "ann"),
    ]
}

#[tokio::test]
async fn filters_combine_and_page_back_to_the_beginning() {
    let db = Database::new().await;
    fill(&db).await;
    for (filter, expected) in filters() {
        assert_eq!(authors(&db, filter.clone()).await, expected, "{filter:?}");
        let (mut before, mut pages) = (None, 0);
        while let Some(item) = db.river(&filter, before, 1).await.unwrap().pop() {
            (before, pages) = (Some(item.position), pages + 1);
        }
        assert_eq!(pages, expected.split(' ').count(), "{filter:?}");
    }
    assert_eq!(authors(&db, Filter { sites: Some(vec![]), ..Filter::default() }).await, "");
}

#[tokio::test]
async fn a_large_roster_pages_back_whole_through_a_long_silence() {
    let db = Database::new().await;
    let pages =
        |minutes: Vec<i64>| minutes.iter().map(|at| entry(&format!("p{}", -at), *at)).collect();
    for name in ["ann.example", "loud.example"] {
        db.add_wiki(name).await;
    }
    db.list("ann.example", pages(vec![-1, -2, -3, -900, -901]), 0).await;
    db.list("loud.example", pages((-600..-3).collect()), 0).await;
    let strangers = (0..100).map(|number| host(&format!("w{number}.example")));
    let roster = Filter {
        sites: Some(strangers.chain([host("ann.example")]).collect()),
        ..Filter::default()
    };

    let (mut titles, mut before) = (Vec::new(), None);
    while let page @ [.., last] = db.river(&roster, before, 2).await.unwrap().as_slice() {
        titles.extend(page.iter().map(|item| item.title.clone()));
        before = Some(last.position);
    }
    assert_eq!(titles, ["p1", "p2", "p3", "p900", "p901"]);
}

#[tokio::test]
async fn a_reference_that_is_taken_back_within_the_same_item_is_no_mention() {
    let db = Database::new().await;
    fill(&db).await;
    db.edit("cy.example", "links", write("See nothing", 4)).await;
    let mentions = Filter { mentions: Some(host("ann.example")), ..Filter::default() };
    assert_eq!(authors(&db, mentions).await, "bo");
}

#[tokio::test]
async fn any_query_is_safe_and_finds_only_what_a_page_says_now() {
    let db = Database::new().await;
    fill(&db).await;
    for typed in ["CREME sows", "東京", "\"crème* (", "creme' & !:?"] {
        assert_eq!(authors(&db, search(typed)).await, "ann", "{typed}");
    }
    for typed in ["", "'\"", "creme late", "NEAR(a b)", "\0"] {
        assert_eq!(authors(&db, search(typed)).await, "", "{typed}");
    }
    assert_eq!(authors(&db, search("creme OR late")).await, "bo ann");
    db.edit("ann.example", "seeds", write("Reaping", 90)).await;
    db.list("bo.example", vec![], 91).await;
    assert_eq!(authors(&db, search("sow")).await, "");
    let found = db.river(&search("reap"), None, 10).await.unwrap();
    assert_eq!(found[0].page_text.plain(), "Reaping");
}

#[tokio::test]
async fn no_river_scans_a_table() {
    let db = Database::new().await;
    fill(&db).await;
    if db.is_postgres() {
        // It rightly scans tables this small, unless that is its last resort.
        let setting = "DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET enable_seqscan = off', current_database()); END $$";
        db.execute(setting).await;
    }
    let store = db.second_process().await;
    let scans = |step: &&String| {
        step.contains("Seq Scan")
            || step.starts_with("SCAN") && !step.contains("VIRTUAL TABLE") && *step != "SCAN copies"
    };
    for (filter, _) in filters() {
        for before in [None, Some(1 << 60)] {
            let plan = store.river_plan(&filter, before).await.unwrap();
            assert!(plan.len() > 1 && plan.iter().find(scans).is_none(), "{filter:?}: {plan:#?}");
        }
    }
}

#[tokio::test]
async fn an_item_has_its_changes_its_twins_and_its_place_in_time() {
    let db = Database::new().await;
    fill(&db).await;
    let fork = db.item(db.items().await[1].id).await.unwrap().unwrap();
    assert_eq!((fork.copies, fork.has_changes, fork.positioned_at()), (2, true, minute(2)));
    assert_eq!(db.changes(fork.id).await.unwrap(), [Change::Added { text: "Sowing late".into() }]);
    let family = db.family(fork.id).await.unwrap().members;
    let sources: Vec<_> = family.into_iter().map(|member| member.sources).collect();
    assert_eq!(sources, [vec![host("ann.example")], vec![]]);
    assert_eq!(
        db.item_times(db.known("bo.example").await.id, minute(0)).await.unwrap(),
        [minute(2)]
    );
    assert!(db.known("stranger.example").await.candidate);
}

#[tokio::test]
async fn the_operator_hides_an_item_and_shows_it_again() {
    let db = Database::new().await;
    fill(&db).await;
    let (id, seen) = (db.items().await[0].id, db.versions().await.unwrap().river);
    assert!(db.hide_item(id, true, minute(5)).await.unwrap());
    assert!(db.item(id).await.unwrap().is_none());
    assert_eq!(
        db.hidden_items(db.known("cy.example").await.id).await.unwrap(),
        [(id, "links".into())]
    );
    assert_eq!(db.sites_changed(seen).await.unwrap()[0].0, host("cy.example"));
    db.hide_item(id, false, minute(6)).await.unwrap();
    assert_eq!(db.items().await.len(), 3);
    assert!(!db.hide_item(999, true, minute(7)).await.unwrap());
}

#[tokio::test]
async fn removing_a_site_erases_its_items_and_resets_the_streams() {
    let db = Database::new().await;
    fill(&db).await;
    let seen = db.versions().await.unwrap().river;
    assert_eq!(db.remove_sites(&[host("bo.example"), host("nobody.example")]).await.unwrap(), 1);
    assert_eq!(authors(&db, search("sow")).await, "ann");
    assert!(db.versions().await.unwrap().reset > seen);
}

#[tokio::test]
async fn a_commit_wakes_readers_and_on_postgresql_those_of_other_processes() {
    let db = Database::new().await;
    let reader = if db.is_postgres() { db.second_process().await } else { (*db).clone() };
    let mut commits = reader.commits();
    // Nothing tells when the listener is ready, so commit until it hears one.
    let keep_committing = async {
        for number in 0.. {
            db.add_wiki(&format!("w{number}.example")).await;
        }
    };
    let woken = tokio::select! {
        () = reader.relay_notifications() => false,
        () = keep_committing => false,
        heard = tokio::time::timeout(Duration::from_secs(30), commits.changed()) => heard.is_ok(),
    };
    assert!(woken);
}
