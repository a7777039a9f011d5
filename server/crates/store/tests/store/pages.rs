//! From sitemaps and fetched pages to items.

use protocol::{SiteState, import::original::FeedItem, sitemap::Entry, story::StoryItem};
use store::{Fetched, Filter, PageChange};

use crate::{database::Database, minute, slug, wikis::*};

const ANN: &str = "ann.example";

async fn with_ann() -> Database {
    let db = Database::new().await;
    db.add_wiki(ANN).await;
    db
}

fn feeds() -> Filter {
    Filter { feeds_only: true, ..Filter::default() }
}

#[tokio::test]
async fn at_first_sight_pages_enter_at_their_own_dates_unannounced_and_are_read_newest_first() {
    let db = with_ann().await;
    let undated = Entry { date: None, date_text: None, ..entry("undated", 0) };
    db.list(ANN, vec![undated, entry("old", -900), entry("future", 9999), entry("new", -5)], 0)
        .await;
    let newest_first = ["future", "new", "old", "undated"];
    assert_eq!(db.titles(Filter::default()).await, newest_first);
    assert_eq!(db.items().await[0].at, minute(0));
    assert!(db.announced(0, i64::MAX, 10).await.unwrap().is_empty());
    let unread = db.unread(db.known(ANN).await.id, minute(0), 10).await.unwrap();
    assert_eq!(unread.iter().map(|page| &page.title).collect::<Vec<_>>(), newest_first);

    db.fetch(ANN, "old", write("Edited later", -2), 1).await;
    assert_eq!(db.titles(Filter::default()).await, ["future", "old", "new", "undated"]);
    assert_eq!(db.titles(feeds()).await, ["old"]);
    assert_eq!(db.unfetched_pages().await.unwrap(), 3);
}

#[tokio::test]
async fn a_continued_edit_keeps_its_id_and_moves_to_the_top_and_a_later_one_is_a_new_item() {
    let db = with_ann().await;
    db.add_wiki("bo.example").await;
    db.edit(ANN, "seeds", write("Sow", 1)).await;
    db.edit("bo.example", "bees", write("Hum", 2)).await;
    db.edit(ANN, "seeds", write("Sow early", 3)).await;
    let items = db.items().await;
    assert_eq!((items.len(), items[0].opening.as_str()), (2, "Sow early"));
    assert_eq!(items[0].guid, format!("http://ann.example/seeds.html#{}", minute(1).0));
    db.edit(ANN, "seeds", write("Reap", 90)).await;
    assert_eq!(db.titles(Filter::default()).await, ["seeds", "seeds", "bees"]);
    let latest = db.latest_item(db.known(ANN).await.id, &slug("seeds")).await.unwrap();
    assert_eq!(latest.unwrap().at, minute(90));
}

#[tokio::test]
async fn a_page_without_text_enters_the_feeds_once_it_has_settled() {
    let db = with_ann().await;
    db.edit(ANN, "seeds", write("", 1)).await;
    db.settle_items(minute(3)).await.unwrap();
    assert_eq!((db.items().await.len(), db.titles(feeds()).await.len()), (1, 0));
    db.settle_items(minute(4)).await.unwrap();
    assert_eq!(db.titles(feeds()).await, ["seeds"]);
}

#[tokio::test]
async fn a_wiki_that_empties_or_turns_private_comes_back_with_the_same_ids_and_no_flood() {
    let db = with_ann().await;
    db.edit(ANN, "seeds", write("Sow", 1)).await;
    let (item, seen) = (db.items().await.remove(0), db.versions().await.unwrap().river);
    db.list(ANN, vec![], 2).await;
    let gone = db.versions().await.unwrap().river;
    assert!(db.items().await.is_empty());
    assert_ne!(db.announced(seen, gone, 10).await.unwrap()[0].hidden, 0);

    db.change(ANN, minute(3), |site| site.health.state = SiteState::Private).await;
    db.list(ANN, vec![entry("seeds", 1)], 4).await;
    assert!(db.items().await.is_empty());
    db.change(ANN, minute(5), |site| site.health.state = SiteState::Up).await;
    assert!(db.items().await.is_empty(), "it has not been served again");
    db.fetch(ANN, "seeds", write("Sow", 1), 6).await;
    let back = db.items().await.remove(0);
    assert_eq!((back.guid, back.position), (item.guid, item.position));
    assert!(db.announced(gone, i64::MAX, 10).await.unwrap().is_empty());
    assert_eq!(db.unfetched_pages().await.unwrap(), 0);
}

#[tokio::test]
async fn pages_with_trouble_are_named_on_the_site_and_tried_again() {
    let db = with_ann().await;
    db.list(ANN, vec![entry("lost", -1), entry("torn", -2)], 0).await;
    db.apply(ANN, Fetched { change: PageChange::Withhold, ..failure("lost", "HTTP 404") }, 1).await;
    db.apply(ANN, Fetched { retry_at: Some(minute(9)), ..failure("torn", "truncated") }, 1).await;
    let site = db.known(ANN).await;
    assert_eq!(
        site.health.last_error(),
        Some("page lost: HTTP 404 (and 1 more page with trouble)")
    );
    assert_eq!(site.schedule.fetch_after, Some(minute(9)));
    assert_eq!(db.titles(Filter::default()).await, ["torn"]);
}

#[tokio::test]
async fn imported_items_keep_their_ids_and_older_pages_stay_out_of_the_feeds() {
    let db = with_ann().await;
    let guid = format!("https://ann.example/seeds.html#{}", minute(-5).0);
    let opening = StoryItem::paragraph("Sow");
    let seen = [FeedItem {
        guid: guid.clone(),
        slug: slug("seeds"),
        title: "seeds".into(),
        opening,
        at: Some(minute(-5)),
    }];
    for expected in [1, 0] {
        let (mut site, mut tx) = (db.known(ANN).await, db.write().await.unwrap());
        assert_eq!(tx.import_items(&mut site, &seen, minute(0)).await.unwrap(), expected);
        tx.commit().await.unwrap();
    }
    db.change(ANN, minute(0), |site| site.facts.wiki.feeds_from = Some(minute(-5))).await;
    db.list(ANN, vec![entry("seeds", -5), entry("old", -900)], 0).await;
    db.fetch(ANN, "seeds", write("Sow", -5), 1).await;
    db.fetch(ANN, "old", write("Dust", -900), 1).await;
    assert_eq!(db.titles(Filter::default()).await, ["seeds", "old"]);
    assert_eq!(db.titles(feeds()).await, ["seeds"]);
    assert_eq!(db.items().await[0].guid, guid);
}

#[tokio::test]
async fn an_import_after_a_crawl_takes_older_pages_out_of_the_feeds() {
    let db = with_ann().await;
    db.list(ANN, vec![entry("old", -900)], 0).await;
    db.fetch(ANN, "old", write("Dust", -900), 1).await;
    let (mut site, mut tx) = (db.known(ANN).await, db.write().await.unwrap());
    tx.start_feeds_at(&mut site, minute(-5), minute(2)).await.unwrap();
    tx.commit().await.unwrap();
    assert_eq!((db.items().await.len(), db.titles(feeds()).await.len()), (1, 0));
}

#[tokio::test]
async fn a_transaction_that_is_dropped_changes_nothing() {
    let db = with_ann().await;
    let (mut site, mut tx) = (db.known(ANN).await, db.write().await.unwrap());
    site.facts.first_fetched_at = None;
    let changes = store::Listing::default().compare(vec![entry("seeds", -1)], &site, minute(0));
    tx.apply_sitemap(&mut site, &changes, minute(0)).await.unwrap();
    drop(tx);
    db.list(ANN, vec![entry("bees", -1)], 0).await;
    assert_eq!(db.titles(Filter::default()).await, ["bees"]);
}
