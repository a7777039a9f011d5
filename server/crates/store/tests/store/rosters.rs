//! Local rosters, and followed ones.

use protocol::roster::{Include, Member};
use store::{Creation, FetchedRoster, RosterEdit};

use crate::{database::Database, host, minute, slug, wikis::write};

fn include(page: &str) -> Include {
    Include::Roster(page.parse().unwrap())
}

#[tokio::test]
async fn a_local_roster_gets_a_free_slug_refuses_an_overtaken_edit_and_can_be_undeleted() {
    let db = Database::new().await;
    let name = slug("friends");
    let create = async |text| match db
        .create_roster(&name, None, RosterEdit::by_operator("Friends", text), minute(0))
        .await
    {
        Ok(Creation::Made(roster)) => roster,
        other => panic!("{other:?}"),
    };
    let first = create("ann.example").await;
    assert_eq!(create("").await.name, "friends-2");
    for (title, is_taken) in [("Pals", true), ("Overtaken", false)] {
        let updated = db
            .update_roster(
                &name,
                first.revision,
                RosterEdit::by_operator(title, "bo.example"),
                minute(1),
            )
            .await;
        assert_eq!(updated.unwrap().is_some(), is_taken);
    }
    assert_eq!(db.listed_wikis().await.unwrap().len(), 2);
    db.delete_roster(&name, true, minute(2)).await.unwrap();
    assert_eq!(db.local_roster(&name).await.unwrap(), None);
    db.restore_roster(&name, minute(3)).await.unwrap();
    assert_eq!(db.local_roster(&name).await.unwrap().unwrap().title, "Pals");
}

#[tokio::test]
async fn a_wiki_roster_is_refreshed_when_its_page_changes_and_keeps_its_last_good_list() {
    let db = Database::new().await;
    db.add_wiki("ann.example").await;
    let friends = include("ann.example/friends");
    let members = vec![Member::new(host("bo.example"), None, None)];
    let sources = vec![friends.page().clone()];
    let reading = FetchedRoster { members: members.clone(), sources, ..FetchedRoster::default() };
    db.save_wiki_roster(&friends, reading, minute(0)).await.unwrap();
    assert_eq!(db.known("bo.example").await.identity.found_via.unwrap(), "ann.example/friends");
    assert_eq!(db.claim_rosters(false, minute(1)).await.unwrap(), []);
    db.edit("ann.example", "friends", write("cy.example", 2)).await;
    assert_eq!(
        db.claim_rosters(false, minute(2)).await.unwrap()[0].include(),
        Some(friends.clone())
    );
    db.wiki_roster_failed(&friends, "timeout").await.unwrap();
    let stored = db.wiki_roster(&friends).await.unwrap().unwrap();
    assert_eq!((stored.stored_members().unwrap(), stored.error), (members, Some("timeout".into())));
}

#[tokio::test]
async fn followed_rosters_take_turns_and_are_dropped_unless_asked_for_or_needed() {
    let db = Database::new().await;
    let followed = ["asked", "forgotten", "included", "vanity"]
        .map(|name| include(&format!("ann.example/{name}")));
    let tx = db.write().await.unwrap();
    for roster in &followed {
        assert!(tx.follow_roster(roster, minute(0)).await.unwrap());
    }
    tx.commit().await.unwrap();
    for (turn, roster) in (1..).zip(&followed) {
        assert_eq!(db.claim_rosters(true, minute(turn)).await.unwrap()[0].name, roster.to_string());
    }
    db.create_roster(
        &slug("mine"),
        None,
        RosterEdit::by_operator("Mine", "ROSTER ann.example/included"),
        minute(0),
    )
    .await
    .unwrap();
    db.note_rosters_asked(vec![followed[0].to_string()], minute(20)).await.unwrap();
    let needed = db.needed_rosters([followed[3].page().clone()].into_iter()).await.unwrap();
    db.forget_rosters(minute(10), &needed).await.unwrap();
    assert_eq!(db.wiki_roster(&followed[1]).await.unwrap(), None);
    assert_eq!(
        (db.count_wiki_rosters().await.unwrap(), db.rosters(true).await.unwrap().len()),
        (3, 1)
    );
}
