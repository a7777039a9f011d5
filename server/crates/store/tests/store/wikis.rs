//! Stores what a crawler would have found.

use policy::{river::events::Event, settings::MINUTE, site::Site};
use protocol::{
    FoundBy, ItemKind, SiteState, Timestamp, changes::Change, markup, search, sitemap::Entry,
    story::StoryItem,
};
use store::{Filter, NewSite, Reading, RiverItem, Summary};

use crate::{database::Database, host, minute, slug};

pub fn entry(name: &str, at: i64) -> Entry {
    Entry {
        slug: slug(name),
        title: name.into(),
        date: Some(minute(at)),
        date_text: Some(minute(at).0.to_string()),
        synopsis: format!("About {name}"),
        fingerprint: at + 1_000_000,
    }
}

/// A page that says `text`, and starts a new item.
pub fn summary(text: &str, at: i64) -> Summary {
    let event = Event {
        kind: ItemKind::Edited,
        forked_from: None,
        at: minute(at),
        continues: false,
        burst: None,
    };
    Summary {
        title: None,
        fingerprint: Some(at),
        event,
        is_rewrite: false,
        opening: markup::render(&StoryItem::paragraph(text), ""),
        excerpt: None,
        picture: None,
        changes: vec![Change::Added { text: text.into() }],
        origin: None,
        referenced: Vec::new(),
        text: text.into(),
        entry: search::Entry::new("", text),
        untouched: None,
        content: None,
    }
}

pub fn continuing(mut summary: Summary) -> Summary {
    summary.event.continues = true;
    summary
}

pub fn fork_of(source: &str, mut summary: Summary) -> Summary {
    (summary.event.kind, summary.event.forked_from) = (ItemKind::Forked, Some(host(source)));
    Summary { origin: Some(host(source)), ..summary }
}

pub fn reading(name: &str, summary: Option<Summary>) -> Reading {
    Reading {
        is_news_by_ping: false,
        slug: slug(name),
        summary: summary.map(Box::new),
        is_missing: false,
        is_rereading: false,
        problem: None,
        retry_at: None,
    }
}

impl Database {
    pub async fn known(&self, name: &str) -> Site {
        self.site(&host(name)).await.unwrap().unwrap()
    }

    pub async fn change(&self, name: &str, now: Timestamp, edit: impl FnMut(&mut Site)) {
        assert_eq!(self.edit_sites(&[host(name)], now, edit).await.unwrap(), 1);
    }

    /// Adds a site that has answered at minute 0.
    pub async fn add_up(&self, new: NewSite) -> Site {
        let name = new.host.to_string();
        self.add_sites(vec![new], minute(0)).await.unwrap();
        let now = Some(minute(0));
        self.change(&name, minute(0), |site| {
            (
                site.health.state,
                site.health.checked_at,
                site.health.answered_at,
                site.facts.first_read_at,
            ) = (SiteState::Up, now, now, now);
        })
        .await;
        self.known(&name).await
    }

    pub async fn add_wiki(&self, name: &str) -> Site {
        self.add_up(NewSite::wiki(host(name), FoundBy::Operator)).await
    }

    /// Takes in a sitemap. The one at minute 0 is the first sight.
    pub async fn list(&self, name: &str, entries: Vec<Entry>, at: i64) {
        let before = self.known(name).await;
        let changes =
            self.listing(before.id).await.unwrap().compare(entries, (at > 0).then_some(minute(0)));
        let (mut site, mut tx) = (before.clone(), self.write().await.unwrap());
        tx.apply_sitemap(&mut site, &changes, minute(at)).await.unwrap();
        tx.review_pages(&mut site, minute(at)).await.unwrap();
        tx.save_site(&before, site, minute(at)).await.unwrap();
        tx.commit().await.unwrap();
    }

    pub async fn read(&self, name: &str, reading: Reading, at: i64) {
        let before = self.known(name).await;
        let (mut site, mut tx) = (before.clone(), self.write().await.unwrap());
        tx.apply_reading(&mut site, &reading, 3 * MINUTE, minute(at)).await.unwrap();
        tx.review_pages(&mut site, minute(at)).await.unwrap();
        tx.save_site(&before, site, minute(at)).await.unwrap();
        tx.commit().await.unwrap();
    }

    /// A live edit of a wiki whose only page this is.
    pub async fn edit(&self, name: &str, page: &str, summary: Summary) {
        let at = (summary.event.at.0 - minute(0).0) / 60_000;
        self.list(name, vec![entry(page, at)], at).await;
        self.read(name, reading(page, Some(summary)), at).await;
    }

    pub async fn items(&self) -> Vec<RiverItem> {
        self.river(&Filter::default(), None, 100).await.unwrap()
    }

    pub async fn titles(&self, filter: Filter) -> Vec<String> {
        self.river(&filter, None, 100).await.unwrap().into_iter().map(|item| item.title).collect()
    }
}
