//! Stores what a crawler would have found.

use policy::{
    archive::{Listed, Served, Update, meaning},
    settings::{Archive, MINUTE, River},
    site::Site,
};
use protocol::{
    Completeness, FoundBy, PageName, SiteState, Timestamp, sitemap::Entry, source::Source,
};
use serde_json::{Value, json};
use store::{Fetched, Filter, NewSite, PageChange, RiverItem, Store};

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

/// An action that makes `text` the page's one paragraph.
pub fn write(text: &str, at: i64) -> Value {
    json!({"type": "edit", "item": {"type": "paragraph", "id": "a", "text": text}, "date": minute(at)})
}

pub fn failure(name: &str, problem: &str) -> Fetched {
    Fetched {
        slug: slug(name),
        change: PageChange::Nothing,
        problem: Some(problem.into()),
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
                site.facts.first_fetched_at,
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
        let mut seen = before.clone();
        seen.facts.first_fetched_at = (at > 0).then_some(minute(0));
        seen.health.answered_at = Some(minute(0) + policy::settings::DAY);
        let changes = self.listing(before.id).await.unwrap().compare(entries, &seen, minute(at));
        let (mut site, mut tx) = (before.clone(), self.write().await.unwrap());
        tx.apply_sitemap(&mut site, &changes, minute(at)).await.unwrap();
        tx.review_pages(&mut site, minute(at)).await.unwrap();
        tx.save_site(&before, site, minute(at)).await.unwrap();
        tx.commit().await.unwrap();
    }

    pub async fn apply(&self, name: &str, fetched: Fetched, at: i64) {
        let before = self.known(name).await;
        let (mut site, mut tx) = (before.clone(), self.write().await.unwrap());
        tx.apply_fetches(&mut site, &[fetched], 3 * MINUTE, minute(at)).await.unwrap();
        tx.review_pages(&mut site, minute(at)).await.unwrap();
        tx.save_site(&before, site, minute(at)).await.unwrap();
        tx.commit().await.unwrap();
    }

    /// Stores a listed page, as fetched with one more action in its journal. Its story is the item of that action.
    pub async fn fetch(&self, name: &str, page: &str, action: Value, at: i64) {
        let (site, rules) = (self.known(name).await, River::default());
        let row = self.page(site.id, &slug(page)).await.unwrap().unwrap();
        let mut known = Store::known(self, &[&row]).await.unwrap().remove(&row.id).unwrap();
        known.stored =
            self.version(row.version_id).await.unwrap().map(|it| it.stored_page().unwrap());
        let earlier = known.stored.as_ref().map(|stored| stored.source.as_str());
        let mut json: Value = serde_json::from_str(earlier.unwrap_or("{}")).unwrap();
        json["story"] = json!([action["item"]]);
        let journal = json["journal"].as_array().into_iter().flatten().cloned();
        json["journal"] = journal.chain([action]).collect();

        let source = Source::of_json(&json);
        let served = Served {
            name: PageName { host: host(name), slug: slug(page) },
            title: page.into(),
            page: source.page().unwrap(),
            source,
            pictures: Default::default(),
            completeness: Completeness::Whole,
        };
        let date = row.entry_date.as_deref().and_then(Timestamp::parse);
        let listed = Listed { site: &site.host, date, attempts: 0, checked_at: minute(0) };
        let decision = meaning(&known, &served.page, listed, &rules, minute(at)).decision.unwrap();
        let mut room = self.room(site.id, Archive::default()).await.unwrap();
        let update =
            Update::new(served, &known, decision, &site, rules.merge_edits_within, &mut room);
        let change = PageChange::Store(Box::new(update.unwrap()));
        self.apply(name, Fetched { slug: row.slug, change, problem: None, retry_at: None }, at)
            .await;
    }

    /// A live edit of a wiki whose only page this is.
    pub async fn edit(&self, name: &str, page: &str, action: Value) {
        let at = (action["date"].as_i64().unwrap() - minute(0).0) / 60_000;
        self.list(name, vec![entry(page, at)], at).await;
        self.fetch(name, page, action, at).await;
    }

    pub async fn items(&self) -> Vec<RiverItem> {
        self.river(&Filter::default(), None, 100).await.unwrap()
    }

    pub async fn titles(&self, filter: Filter) -> Vec<String> {
        self.river(&filter, None, 100).await.unwrap().into_iter().map(|item| item.title).collect()
    }
}
