//! One wiki under several names, at the default settings.

use protocol::{Host, SiteKind, SiteState};
use sandbox::{Answer, Behaviour};
use store::Filter;

use crate::story::*;

impl Story {
    /// The guids in the feed that goes by this name.
    async fn guids_under(&self, name: &Host) -> Vec<String> {
        let (sites, aliases) =
            (vec![name.clone()], self.store.aliases(std::slice::from_ref(name)).await.unwrap());
        let filter = Filter { sites: Some(sites), aliases, feeds_only: true, ..Filter::default() };
        self.items(filter).await.into_iter().map(|item| item.guid).collect()
    }

    async fn alias_of(&self, name: &Host) -> Option<Host> {
        self.site(name).await.facts.alias_of
    }

    /// `name` shows the pages of `wiki`, and is known.
    async fn second_name(&self, name: &str, wiki: &Host) -> Host {
        let host = self.sandbox.host(name);
        self.sandbox.set_site(&host, Behaviour::SameAs(wiki.clone()));
        self.add(std::slice::from_ref(&host), SiteKind::Wiki).await;
        host
    }

    /// Two sittings on one page, each seen live.
    async fn write_history(&self, wiki: &Host) {
        for draft in ["Beans.", "Peas."] {
            self.clock.advance(HOUR);
            self.edit(wiki, "Seeds", draft);
            self.after(MINUTE).await;
        }
        self.read_all().await;
    }

    /// Before anything else falls due.
    async fn check_now(&self, wiki: &Host) {
        self.make_due(wiki).await;
        self.crawl().await;
    }

    async fn an_hour_later(&self) {
        self.after(HOUR).await;
        self.pass(20 * SECOND, 10 * SECOND).await;
        self.read_all().await;
    }
}

#[tokio::test]
async fn a_wiki_that_moves_keeps_its_guids_its_history_and_its_old_feed() {
    let story = Story::at_defaults().await;
    let new = story.unknown_wiki("new");
    let old = story.second_name("old", &new).await;
    story.read_all().await;
    story.write_history(&new).await;
    let guids = story.guids().await;
    assert_eq!(guids.len(), 3);

    story.sandbox.set_site(&old, Behaviour::MovedTo(new.clone()));
    story.next_check(&old).await;
    assert_eq!(story.alias_of(&old).await, Some(new.clone()));
    assert_eq!(
        (story.guids().await, story.guids_under(&old).await),
        (guids.clone(), guids.clone())
    );
    story.an_hour_later().await;
    assert_eq!(
        (story.guids().await, story.guids_under(&old).await),
        (guids.clone(), guids.clone())
    );
    assert_eq!((story.top().await.host, story.search("peas").await.len()), (new.clone(), 1));
    assert!(story.guids_under(&new).await.iter().all(|guid| guid.contains(new.as_str())));
    assert_eq!(story.store.listed_wikis().await.unwrap().len(), 1);

    story.edit(&new, "Compost", "Warm.");
    story.an_hour_later().await;
    assert_eq!(story.titles().await, ["Compost", "Seeds", "Seeds", "Welcome"]);
    assert_eq!(story.guids_under(&old).await[1..], guids);
    assert_eq!(story.site(&old).await.schedule.interval_ms, 3_600_000);

    story.sandbox.delete_page(&new, "Seeds");
    story.next_check(&new).await;
    assert_eq!(story.titles().await, ["Compost", "Welcome"]);
}

#[tokio::test]
async fn a_pair_that_is_stored_twice_is_joined_and_each_name_keeps_its_own_guids() {
    let story = Story::at_defaults().await;
    let new = story.wiki("new").await;
    let old = story.second_name("old", &new).await;
    story.read_all().await;
    story.write_history(&new).await;
    let (of_old, of_new) = (story.guids_under(&old).await, story.guids_under(&new).await);
    assert_eq!(story.river().await.len(), 6);

    story.sandbox.set_site(&old, Behaviour::MovedTo(new.clone()));
    story.an_hour_later().await;
    assert_eq!(story.guids().await, of_new);
    assert_eq!((story.guids_under(&old).await, story.guids_under(&new).await), (of_old, of_new));
}

#[tokio::test]
async fn www_beside_the_bare_name_is_an_alias_whichever_is_known_first() {
    for www_comes_first in [false, true] {
        let story = Story::at_defaults().await;
        let bare = story.unknown_wiki("orchard");
        let www = story.second_name("www.orchard", &bare).await;
        if www_comes_first {
            story.read_all().await;
        }
        let guids = story.guids().await;
        story.add(std::slice::from_ref(&bare), SiteKind::Wiki).await;
        story.crawl().await;
        assert_eq!(story.alias_of(&www).await, Some(bare.clone()));
        assert!(!www_comes_first || story.guids().await == guids);

        story.edit(&bare, "Seeds", "Beans.");
        story.an_hour_later().await;
        assert_eq!(
            (story.titles().await, story.announced().await),
            (vec!["Seeds".into(), "Welcome".into()], vec!["Seeds".into()])
        );
        assert_eq!(
            (story.alias_of(&www).await, story.guids_under(&www).await.len()),
            (Some(bare), 2)
        );
    }
}

#[tokio::test]
async fn www_is_an_alias_though_the_bare_name_came_up_during_its_first_check() {
    let story = Story::at_defaults().await;
    let bare = story.unknown_wiki("orchard");
    let www = story.second_name("www.orchard", &bare).await;
    let late = story.unstored_visits().await;
    story.add(std::slice::from_ref(&bare), SiteKind::Wiki).await;
    story.crawl().await;
    late.store().await;
    story.an_hour_later().await;
    assert_eq!((story.alias_of(&www).await, story.river().await.len()), (Some(bare), 1));
}

#[tokio::test]
async fn www_with_other_pages_a_passing_redirect_and_a_moved_sitemap_alone_make_no_alias() {
    let story = Story::at_defaults().await;
    let (bare, www) = (story.wiki("orchard").await, story.wiki("www.orchard").await);
    story.edit(&www, "Only Here", "Different.");
    let (visiting, partly) = (story.wiki("visiting").await, story.wiki("partly").await);
    let to_bare = Answer::redirect(&format!("http://{bare}{SITEMAP}"));
    story.sandbox.set_site(&visiting, Behaviour::MovedTo(bare.clone()));
    story.sandbox.set_path(&visiting, SITEMAP, to_bare.clone().with_status(302));
    story.sandbox.set_path(&partly, SITEMAP, to_bare);
    story.an_hour_later().await;
    for name in [bare, www, visiting, partly] {
        let site = story.site(&name).await;
        assert_eq!((site.facts.alias_of, site.health.state), (None, SiteState::Up), "{name}");
    }
}

#[tokio::test]
async fn redirecting_to_a_wiki_gives_no_hold_on_its_items_its_guids_or_its_state() {
    let story = Story::at_defaults().await;
    let (thief, victim) = (story.wiki("thief").await, story.wiki("victim").await);
    story.sandbox.edit(&thief, "Welcome", "Buy pills.", START - DAY);
    story.edit(&thief, "Spam", "More pills.");
    story.read_all().await;
    let (before, guids) = (story.site(&victim).await, story.guids_under(&victim).await);

    story.sandbox.set_site(&thief, Behaviour::MovedTo(victim.clone()));
    story.an_hour_later().await;
    assert_eq!(story.alias_of(&thief).await, Some(victim.clone()));
    assert!(story.search("pills").await.is_empty());
    story.sandbox.set_site(&thief, Behaviour::LoginOnly);
    story.an_hour_later().await;
    story.store.remove_sites(std::slice::from_ref(&thief)).await.unwrap();

    let after = story.site(&victim).await;
    assert_eq!(
        (after.id, after.facts.alias_of, after.health.state),
        (before.id, None, SiteState::Up)
    );
    assert_eq!((story.guids().await, story.guids_under(&victim).await), (guids.clone(), guids));
    assert_says(story.top().await.opening.as_str(), "Come in.");
}

#[tokio::test]
async fn an_alias_that_stops_being_one_is_a_wiki_again_with_its_own_guids_and_no_flood() {
    let story = Story::at_defaults().await;
    let (old, new) = (story.wiki("old").await, story.unknown_wiki("new"));
    story.read_all().await;
    let guids = story.guids().await;
    story.sandbox.set_site(&old, Behaviour::MovedTo(new.clone()));
    story.an_hour_later().await;
    let of_new = story.guids_under(&new).await;

    story.sandbox.set_site(&old, Behaviour::Normal);
    story.an_hour_later().await;
    assert_eq!(story.alias_of(&old).await, None);
    assert_eq!((story.guids_under(&old).await, story.guids_under(&new).await), (guids, of_new));
    story.edit(&old, "Back", "On my own.");
    story.after(MINUTE).await;
    assert_eq!((story.top().await.host, story.river().await.len()), (old, 3));
    assert_eq!(story.search("come").await.len(), 2);
}

#[tokio::test]
async fn www_that_stands_still_while_the_bare_name_is_edited_is_a_wiki_again() {
    let story = Story::at_defaults().await;
    let (bare, www) = (story.wiki("orchard").await, story.wiki("www.orchard").await);
    story.read_all().await;
    assert_eq!(story.alias_of(&www).await, Some(bare.clone()));
    story.edit(&bare, "Seeds", "Beans.");
    story.after(MINUTE).await;
    story.an_hour_later().await;
    assert_eq!((story.alias_of(&www).await, story.river().await.len()), (None, 3));
}

#[tokio::test]
async fn a_bare_name_that_begins_to_redirect_to_its_www_changes_places_with_it() {
    let story = Story::at_defaults().await;
    let store = story.unknown_wiki("disk");
    let (bare, www) = (
        story.second_name("orchard", &store).await,
        story.second_name("www.orchard", &store).await,
    );
    story.read_all().await;
    let guids = story.guids().await;
    story.sandbox.set_site(&bare, Behaviour::MovedTo(www.clone()));
    for _ in 0..2 {
        story.an_hour_later().await;
        assert_eq!(
            (story.alias_of(&bare).await, story.alias_of(&www).await),
            (Some(www.clone()), None)
        );
        assert_eq!(story.guids().await, guids);
    }
}

#[tokio::test]
async fn a_check_of_www_that_is_under_way_as_the_names_change_places_undoes_nothing() {
    for (is_rewritten, stored_together) in [(false, false), (true, false), (false, true)] {
        let story = Story::at_defaults().await;
        let disk = story.unknown_wiki("disk");
        let bare = story.second_name("orchard", &disk).await;
        let www = story.second_name("www.orchard", &disk).await;
        story.read_all().await;
        story.pass(2 * MINUTE, MINUTE).await;
        let guids = story.guids().await;
        story.sandbox.set_site(&bare, Behaviour::MovedTo(www.clone()));
        if is_rewritten {
            story.sandbox.touch_sitemap(&disk);
        }

        story.make_due(&www).await;
        if stored_together {
            story.make_due(&bare).await;
        }
        let late = story.unstored_visits().await;
        if !stored_together {
            story.check_now(&bare).await;
        }
        late.store().await;
        let names = (story.alias_of(&bare).await, story.alias_of(&www).await);
        assert_eq!(names, (Some(www.clone()), None), "{is_rewritten} {stored_together}");
        story.an_hour_later().await;
        assert_eq!(story.guids().await, guids, "{is_rewritten} {stored_together}");
    }
}

#[tokio::test]
async fn a_wiki_that_moves_twice_is_still_one_and_is_withheld_under_every_name() {
    let story = Story::at_defaults().await;
    let third = story.unknown_wiki("third");
    let (first, second) = (story.second_name("first", &third).await, story.sandbox.host("second"));
    story.read_all().await;
    story.write_history(&third).await;
    let guids = story.guids().await;
    story.sandbox.set_site(&second, Behaviour::SameAs(third.clone()));
    for (from, to) in [(&first, &second), (&second, &third)] {
        story.sandbox.set_site(from, Behaviour::MovedTo(to.clone()));
        story.check_now(&first).await;
        assert_eq!(story.guids().await, guids);
        story.an_hour_later().await;
    }
    assert_eq!(story.alias_of(&first).await, Some(third.clone()));
    assert_eq!(
        (story.guids().await, story.guids_under(&first).await),
        (guids.clone(), guids.clone())
    );

    story.sandbox.set_site(&third, Behaviour::LoginOnly);
    story.next_check(&third).await;
    assert!(story.river().await.is_empty());
    story.an_hour_later().await;
    story.sandbox.set_site(&third, Behaviour::Normal);
    story.next_check(&third).await;
    story.read_all().await;
    assert_eq!(story.guids_under(&first).await, guids);
}

#[tokio::test]
async fn an_item_that_the_operator_hid_stays_hidden_after_a_move_and_a_blocked_wiki_is_no_home() {
    let story = Story::at_defaults().await;
    let (old, new) = (story.wiki("old").await, story.unknown_wiki("new"));
    let (front, spam) = (story.wiki("front").await, story.unknown_wiki("spam"));
    story.read_all().await;
    story.store.apply_block_settings(&[spam.as_str().parse().unwrap()], START).await.unwrap();
    let hidden = story.river().await.into_iter().find(|item| item.host == old).unwrap();
    story.store.hide_item(hidden.id, true, story.now()).await.unwrap();
    story.edit(&spam, "Pills", "Buy.");
    story.sandbox.set_site(&old, Behaviour::MovedTo(new));
    story.sandbox.set_site(&front, Behaviour::MovedTo(spam));
    story.an_hour_later().await;

    assert_eq!(
        story.river().await.into_iter().map(|item| item.host).collect::<Vec<_>>(),
        std::slice::from_ref(&front)
    );
    assert_says(&story.error(&front).await, "which is blocked here");
}

#[tokio::test]
async fn an_alias_that_is_pointed_at_another_copy_keeps_its_guids_and_its_history() {
    let story = Story::at_defaults().await;
    let disk = story.unknown_wiki("disk");
    let old = story.second_name("old", &disk).await;
    story.read_all().await;
    story.write_history(&disk).await;
    let guids = story.guids().await;
    for name in ["first", "second"] {
        let canonical = story.sandbox.host(name);
        story.sandbox.set_site(&canonical, Behaviour::SameAs(disk.clone()));
        story.sandbox.set_site(&old, Behaviour::MovedTo(canonical.clone()));
        story.an_hour_later().await;
        assert_eq!(
            (story.alias_of(&old).await, story.guids_under(&old).await),
            (Some(canonical), guids.clone())
        );
    }
}

#[tokio::test]
async fn www_stays_an_alias_through_an_outage_and_a_block_but_outlives_a_name_that_has_died() {
    let story = Story::at_defaults().await;
    let disk = story.unknown_wiki("disk");
    let (bare, www) =
        (story.second_name("orchard", &disk).await, story.second_name("www.orchard", &disk).await);
    story.read_all().await;
    let fall = async || {
        story.sandbox.set_site(&bare, Answer::status(502));
        while story.next_check(&bare).await.health.state == SiteState::Up {}
    };
    fall().await;
    story.sandbox.set_site(&bare, Behaviour::SameAs(disk.clone()));
    story.check_now(&www).await;
    assert_eq!(story.alias_of(&www).await, Some(bare.clone()));

    story.store.apply_block_settings(&[bare.as_str().parse().unwrap()], story.now()).await.unwrap();
    story.edit(&disk, "Seeds", "Beans.");
    story.sandbox.take_requests();
    story.an_hour_later().await;
    assert!(story.river().await.is_empty() && story.asked_of(&bare).is_empty());

    story.store.apply_block_settings(&[], story.now()).await.unwrap();
    story.crawl().await;
    fall().await;
    story.an_hour_later().await;
    assert_eq!(story.alias_of(&www).await, None);
    story.sandbox.set_site(&bare, Behaviour::SameAs(disk.clone()));
    story.an_hour_later().await;
    assert_eq!((story.alias_of(&www).await, story.river().await.len()), (Some(bare.clone()), 2));
}

#[tokio::test]
async fn a_bare_name_that_sends_visitors_to_its_www_for_now_is_one_wiki_with_it() {
    let story = Story::at_defaults().await;
    let (bare, www) = (story.wiki("orchard").await, story.wiki("www.orchard").await);
    story.sandbox.set_site(&bare, Behaviour::MovedTo(www.clone()));
    let for_now = Answer::redirect(&format!("http://{www}{SITEMAP}")).with_status(302);
    story.sandbox.set_path(&bare, SITEMAP, for_now);
    story.an_hour_later().await;
    assert_eq!((story.alias_of(&www).await, story.river().await.len()), (Some(bare), 1));
}

#[tokio::test]
async fn the_hiding_of_a_copy_leaves_the_wiki_when_the_copy_stops_redirecting_to_it() {
    let story = Story::at_defaults().await;
    let (copy, wiki) = (story.wiki("copy").await, story.unknown_wiki("orchard"));
    story.read_all().await;
    story.store.hide_item(story.top().await.id, true, story.now()).await.unwrap();
    for behaviour in [Behaviour::MovedTo(wiki.clone()), Behaviour::Normal] {
        story.sandbox.set_site(&copy, behaviour);
        story.an_hour_later().await;
    }
    assert_eq!(story.river().await.into_iter().map(|item| item.host).collect::<Vec<_>>(), [wiki]);
}

#[tokio::test]
async fn an_imported_feed_that_has_moved_gets_none_of_the_older_pages() {
    let story = Story::at_defaults().await;
    let (old, new) = (story.wiki("old").await, story.unknown_wiki("new"));
    story.sandbox.edit(&new, "Attic", "Dusty.", START - 900 * DAY);
    story.sandbox.set_site(&old, Behaviour::MovedTo(new));
    story
        .store
        .edit_sites(std::slice::from_ref(&old), START, |site| {
            site.facts.wiki.feeds_from = Some(START - 7 * DAY)
        })
        .await
        .unwrap();
    story.read_all().await;
    assert_eq!((story.guids_under(&old).await.len(), story.river().await.len()), (1, 2));
}
