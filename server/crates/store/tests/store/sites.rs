//! Adding, listing and blocking sites, and their farms.

use policy::rules::visibility::Unnamed;
use protocol::{FoundBy, Host, SiteKind, SiteState, listings::Peer};
use store::{NewSite, SiteFilter, SiteOrder};

use crate::{database::Database, host, minute, wikis::write};

fn wiki(name: &str) -> NewSite {
    NewSite::wiki(host(name), FoundBy::Directory)
}

async fn listed(db: &Database) -> Vec<Host> {
    db.listed_wikis().await.unwrap().into_iter().map(|wiki| wiki.host).collect()
}

#[tokio::test]
async fn a_candidate_is_in_no_list_until_it_is_added_in_earnest() {
    let db = Database::new().await;
    db.add_sites(
        vec![wiki("ann.example"), NewSite::wiki(host("bo.example"), FoundBy::Fork)],
        minute(0),
    )
    .await
    .unwrap();
    let both = [host("ann.example"), host("bo.example")];
    assert_eq!(listed(&db).await, both[..1]);
    assert_eq!(db.wikis_named(&both).await.unwrap().len(), 1);
    let again = vec![wiki("ann.example"), wiki("bo.example"), wiki("bo.example")];
    let report = db.add_sites(again, minute(1)).await.unwrap();
    assert_eq!([report.known, report.added].concat(), both);
    assert_eq!(listed(&db).await, both);
}

#[tokio::test]
async fn subdomain_spam_costs_a_bounded_number_of_rows() {
    let db = Database::new().await;
    let spam = (0..1200)
        .map(|number| NewSite::wiki(host(&format!("w{number}.spam.example")), FoundBy::Fork));
    let report = db.add_sites(spam.collect(), minute(0)).await.unwrap();
    assert_eq!((report.added.len(), report.crowded_out), (20, 1180));
}

#[tokio::test]
async fn sites_are_filtered_sorted_and_paged() {
    use SiteOrder::*;
    let db = Database::new().await;
    db.add_wiki("ann.example").await;
    db.add_up(NewSite::new(host("bo.example"), SiteKind::Instance, FoundBy::Import)).await;
    db.change("bo.example", minute(0), |site| {
        (site.facts.instance.title, site.facts.instance.software, site.facts.instance.version) =
            (Some("100% Bees".into()), Some("lemmy".into()), Some("1".into()));
        (
            site.facts.instance.open_registrations,
            site.facts.instance.users,
            site.facts.instance.posts,
            site.facts.wiki.pages,
        ) = (Some(true), Some(5), Some(5), 5);
        (site.facts.changed_at, site.schedule.interval_ms, site.schedule.next_check_at) =
            (Some(minute(0)), 5, minute(5));
    })
    .await;
    let all = SiteFilter::default();
    for order in [Number, Host, Changed, Interval, NextCheck, Pages, Software, Users, Posts] {
        assert_eq!(db.sites(&all, order, true, 0, 1).await.unwrap()[0].host, host("bo.example"));
    }
    assert_eq!(db.sites(&all, State, false, 1, 9).await.unwrap()[0].host, host("bo.example"));
    let backwards = db.hosts(&all, Host, true).await.unwrap();
    assert_eq!(backwards, [host("bo.example"), host("ann.example")]);
    assert_eq!(db.sites_in_order(&backwards).await.unwrap()[0].host, backwards[0]);
    assert_eq!(db.releases("lemmy", 5).await.unwrap(), ["1"]);
    let narrow = SiteFilter {
        kind: Some(SiteKind::Instance),
        state: Some(SiteState::Up),
        text: Some(" 0% BEE".into()),
        active: Some(false),
        software: Some("lemmy".into()),
        version: Some("1".into()),
        open_registrations: Some(true),
        domain: None,
        band: None,
        pace: None,
        unnamed: Unnamed::Withheld,
        before_id: Some(99),
    };
    assert_eq!(db.count_sites(&narrow).await.unwrap(), 1);
    assert_eq!(db.count_sites(&SiteFilter { text: Some("_\0".into()), ..all }).await.unwrap(), 0);
}

#[tokio::test]
async fn a_block_hides_a_domain_and_lifting_it_brings_all_back() {
    let db = Database::new().await;
    let site = db.add_wiki("ann.spam.example").await;
    db.add_wiki("nospam.example").await;
    db.edit("ann.spam.example", "seeds", write("Sow", 1)).await;
    let tx = db.write().await.unwrap();
    tx.save_flag(site.id, vec![0, 255]).await.unwrap();
    tx.commit().await.unwrap();

    db.apply_block_settings(&["*.spam.example".parse().unwrap()], minute(2)).await.unwrap();
    assert_eq!(listed(&db).await, [host("nospam.example")]);
    assert_eq!((db.items().await.len(), db.flag(&site.host).await.unwrap()), (0, None));
    assert_eq!(
        db.add_sites(vec![wiki("bo.spam.example")], minute(3)).await.unwrap().blocked.len(),
        1
    );

    let mut tx = db.write().await.unwrap();
    assert!(tx.block(&"other.example".parse().unwrap(), false, minute(4)).await.unwrap());
    tx.commit().await.unwrap();
    db.apply_block_settings(&[], minute(4)).await.unwrap();
    assert_eq!(db.blocks().await.unwrap().blocked, ["other.example".parse().unwrap()]);
    assert_eq!(
        (db.items().await.len(), db.flag(&site.host).await.unwrap()),
        (1, Some(vec![0, 255]))
    );
    let states: Vec<_> = db
        .state_changes(site.id)
        .await
        .unwrap()
        .iter()
        .map(|state_change| state_change.state)
        .collect();
    assert_eq!(states, [SiteState::Up, SiteState::Blocked, SiteState::Up]);
}

#[tokio::test]
async fn a_roll_adds_unseen_peers_and_a_changed_count_makes_a_wiki_due() {
    let db = Database::new().await;
    let ann = db.add_wiki("ann.farm.example").await;
    let roll = |pages| {
        ["bo.farm.example", "far.example"].map(|name| Peer { host: host(name), pages }).to_vec()
    };
    assert_eq!(db.save_roll(&ann, roll(1), minute(1)).await.unwrap(), 2);
    assert!(
        db.known("bo.farm.example").await.schedule.active
            && db.known("far.example").await.candidate
    );
    assert_eq!(db.peers(&ann.host).await.unwrap().unwrap().len(), 3);
    db.change("bo.farm.example", minute(1), |site| site.check_at(minute(60))).await;
    assert_eq!(db.save_roll(&ann, roll(2), minute(2)).await.unwrap(), 0);
    assert_eq!(db.known("bo.farm.example").await.schedule.next_check_at, minute(2));
}

#[tokio::test]
async fn farms_take_turns_and_so_do_their_members() {
    let db = Database::new().await;
    for name in ["ann.east.example", "bo.east.example", "cy.west.example"] {
        db.add_wiki(name).await;
    }
    assert_eq!(db.count_peer_groups().await.unwrap(), 2);
    for (turn, first) in (1..).zip(["ann.east.example", "cy.west.example", "bo.east.example"]) {
        assert_eq!(db.next_peer_group(minute(turn)).await.unwrap()[0].host, host(first));
    }
}

#[tokio::test]
async fn witnesses_are_on_different_domains_and_rotate_through_all_sites() {
    let db = Database::new().await;
    let sites = (0..12).map(|number| wiki(&format!("w{number}.farm{}.example", number / 2)));
    db.add_sites(sites.collect(), minute(0)).await.unwrap();
    let mut called = std::collections::HashSet::new();
    for round in (0..40).chain([99_999, minute(0).0]) {
        let self_check_sites = db.self_check_sites(2, round).await.unwrap();
        assert_ne!(self_check_sites[0].domain, self_check_sites[1].domain);
        called.extend(self_check_sites.into_iter().map(|site| site.identity.domain));
    }
    assert_eq!(called.len(), 6);
}
