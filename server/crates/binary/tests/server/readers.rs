//! One reading on several devices.

use std::collections::{BTreeMap, BTreeSet};

use app::data::preferences::{Preferences, set};
use protocol::{
    Host,
    marks::{Marks, Range},
    reading::{Kept, Offer, Reading},
};
use rand::{RngExt, SeedableRng, rngs::SmallRng};
use reqwest::{Method, Response};
use serde_json::{Value, json};

use crate::{
    service::{DAY, HOUR, MINUTE, Service, assert_refused},
    unread::{call, counts, ranges},
};

#[derive(Default)]
struct Device {
    reading: Reading,
    secret: String,
    seen: Option<(String, i64)>,
}

impl Device {
    async fn post(&mut self, service: &Service, action: &str, link: &str) -> Response {
        let offer = Offer { seen: self.seen.clone(), reading: Some(self.reading.clone()) };
        let request = service.request(Method::POST, &format!("/reading/{action}"));
        let request = request.header("cookie", format!("tributary-reader={}", self.secret));
        let answer = request.json(&json!({"secret": link, "offer": offer})).send().await.unwrap();
        if let Some(cookie) = answer.headers().get("set-cookie").map(|it| it.to_str().unwrap()) {
            assert!(cookie.contains("HttpOnly"));
            self.secret = cookie.split(['=', ';']).nth(1).unwrap().into();
        }
        answer
    }

    /// Syncs or joins, and returns whether the server keeps this device's reading.
    async fn exchange(&mut self, service: &Service, action: &str, link: &str) -> bool {
        let answer = self.post(service, action, link).await.error_for_status().unwrap();
        let Some(kept) = answer.json::<Option<Kept>>().await.unwrap() else { return false };
        self.reading.merge(kept.reading.unwrap_or_default());
        self.seen = Some((kept.id, kept.revision));
        true
    }

    async fn sync(&mut self, service: &Service) -> bool {
        self.exchange(service, "sync", "").await
    }

    fn mine(&self) -> Preferences {
        Preferences::of(&self.reading).0
    }

    fn choose(&mut self, service: &Service, edit: impl FnOnce(&mut Preferences)) {
        let mut mine = self.mine();
        edit(&mut mine);
        self.reading.choose(mine.choices(), service.now().0);
    }

    fn marks(&mut self) -> &mut Marks {
        self.reading.marks.as_mut().unwrap()
    }

    fn id(&self) -> &str {
        &self.seen.as_ref().unwrap().0
    }
}

/// What a device knows, in the plainest terms: the last word on each item, mute and follow.
#[derive(Clone, Default)]
struct Model {
    began: i64,
    last_words: BTreeMap<String, (usize, bool)>,
}

impl Model {
    fn says(&self, subject: String) -> Option<bool> {
        self.last_words.get(&subject).map(|(_, is_so)| *is_so)
    }

    fn hear(&mut self, other: &Self) {
        self.began = self.began.min(other.began);
        for (subject, word) in &other.last_words {
            let own = self.last_words.entry(subject.clone()).or_default();
            *own = (*own).max(*word);
        }
    }

    fn unread(&self, items: &[(i64, String)], only_followed: bool) -> BTreeSet<i64> {
        let is_unread = |(position, site): &&(i64, String)| {
            !self.says(position.to_string()).unwrap_or(*position <= self.began)
                && self.says(format!("mute {site}")) != Some(true)
                && (!only_followed || self.says(format!("follow {site}")) == Some(true))
        };
        items.iter().filter(is_unread).map(|(position, _)| *position).collect()
    }
}

fn items_in(slice: &Value) -> Vec<(i64, String)> {
    let item = |it: &Value| (it["position"].as_i64().unwrap(), it["site"].as_str().unwrap().into());
    slice["items"].as_array().unwrap().iter().map(item).collect()
}

#[tokio::test]
async fn random_reading_on_two_devices_ends_as_a_plain_model_says() {
    for seed in 0..5 {
        let mut random = SmallRng::seed_from_u64(seed);
        let service = Service::start().await;
        let mut wikis: Vec<Host> = Vec::new();
        for name in ["ann", "bo", "cy"] {
            wikis.push(service.wiki(name, &["Old", "Older"]).await);
        }
        let mut devices: Vec<(Device, Model)> = Vec::new();
        for title in ["Before the phone", "After it"] {
            service.after(HOUR).await;
            let began = counts(&service, "", "").await.start.unwrap().0;
            let reading = Reading { marks: Some(Marks::from_floor(began)), ..Reading::default() };
            devices.push((
                Device { reading, ..Device::default() },
                Model { began, ..Model::default() },
            ));
            service.write(&wikis[0], title, "News.");
        }
        devices[0].0.sync(&service).await;
        let (link, mut on_server) = (devices[0].0.secret.clone(), devices[0].1.clone());
        let mut undos: [(Vec<Range>, BTreeSet<i64>); 2] = Default::default();
        const STEPS: usize = 70;
        for step in 1..STEPS + 5 {
            service.process.clock.advance(MINUTE);
            let (which, now) =
                (if step < STEPS { random.random_range(0..2) } else { step % 2 }, service.now().0);
            let (device, model) = &mut devices[which];
            let items = items_in(&service.json("/api/v1/river?limit=500").await);
            let (position, site) = items[random.random_range(0..items.len())].clone();
            let is_so = random.random_bool(0.6);
            let mut words = Vec::new();
            match if step < STEPS { random.random_range(0..9) } else { 8 } {
                0 | 1 => {
                    let title = format!("Page {}", random.random_range(0..4));
                    service.write(&site.parse().unwrap(), &title, &format!("Step {step}."));
                    service.after(if is_so { 3 * HOUR } else { 10 * MINUTE }).await;
                }
                2 | 3 => {
                    device.marks().set([(position, position)], is_so, now);
                    words.push((position.to_string(), is_so));
                }
                4 => {
                    let mine = device.mine();
                    let only_followed = is_so && mine.following.len() > 1;
                    let query = mine.narrow(&if only_followed {
                        mine.following_query()
                    } else {
                        String::new()
                    });
                    let marked = ranges(&service, &query, device.marks(), position).await;
                    device.marks().set(marked.clone(), true, now);
                    let mut counted = model.unread(&items, only_followed);
                    counted.retain(|it| *it <= position);
                    words.extend(counted.iter().map(|it| (it.to_string(), true)));
                    undos[which] = (marked, counted);
                }
                5 => {
                    let (marked, counted) = std::mem::take(&mut undos[which]);
                    device.marks().set(marked, false, now);
                    words.extend(counted.iter().map(|it| (it.to_string(), false)));
                }
                6 => {
                    let is_muted = !device.mine().muted.contains(&site);
                    device.choose(&service, |mine| set(&mut mine.muted, &site, is_muted));
                    words.push((format!("mute {site}"), is_muted));
                }
                7 => {
                    let is_followed = !device.mine().following.contains(&site);
                    device.choose(&service, |mine| set(&mut mine.following, &site, is_followed));
                    words.push((format!("follow {site}"), is_followed));
                }
                _ => {}
            }
            model
                .last_words
                .extend(words.into_iter().map(|(subject, is_so)| (subject, (step, is_so))));
            // The second device is mostly offline, and joins the first time that it is not.
            if which == 0 || step >= STEPS || random.random_bool(0.15) {
                let action = if device.seen.is_some() { "sync" } else { "join" };
                assert!(device.exchange(&service, action, &link).await);
                on_server.hear(model);
                model.hear(&on_server);
            }
            let items = items_in(&service.json("/api/v1/river?limit=500").await);
            let form =
                [("query", &*device.mine().narrow("")), ("marks", &device.marks().for_counting())];
            let shown = items_in(&call(&service, "unread-river", &form).await);
            let shown = BTreeSet::from_iter(shown.into_iter().map(|it| it.0));
            assert_eq!(shown, model.unread(&items, false), "seed {seed}, step {step}");
        }
        assert_eq!(devices[0].0.reading, devices[1].0.reading, "seed {seed}");
    }
}

#[tokio::test]
async fn a_wrong_or_replaced_link_is_refused_and_an_erased_reading_is_gone() {
    let service = Service::start().await;
    let (mut desktop, mut phone) = (Device::default(), Device::default());
    desktop.choose(&service, |mine| mine.following.push("ann.example".into()));
    desktop.sync(&service).await;
    let old = desktop.secret.clone();
    assert!(phone.exchange(&service, "join", &old).await);
    assert_eq!(phone.mine().following, ["ann.example"]);
    let stored = format!(
        "SELECT count(*) FROM readers WHERE secret_hash = '{old}' OR '{old}' LIKE id || '%'"
    );
    assert_eq!(service.install.number(&stored).await, Some(0));

    assert_eq!(desktop.post(&service, "replace", "").await.status(), 200);
    phone.choose(&service, |mine| mine.following.clear());
    assert!(!phone.sync(&service).await);
    for link in [&old, &old[1..], desktop.id(), ""] {
        assert_refused(phone.post(&service, "join", link).await, 404, "link is wrong").await;
    }
    assert!(desktop.sync(&service).await);
    assert_eq!(desktop.mine().following, ["ann.example"]);

    let forged =
        service.request(Method::POST, "/reading/link").header("sec-fetch-site", "same-site");
    let forged = forged.header("cookie", format!("tributary-reader={}", desktop.secret));
    assert_refused(forged.send().await.unwrap(), 401, "another site").await;
    desktop.post(&service, "erase", "").await;
    assert_eq!(service.install.number("SELECT count(*) FROM readers").await, Some(0));
    assert_refused(
        service.get(&format!("/river.xml?follows={}", desktop.id())).await,
        404,
        "erased",
    )
    .await;
}

#[tokio::test]
async fn a_feed_by_id_keeps_up_with_500_follows_and_the_mutes() {
    let service = Service::start().await;
    let (ann, bo) = (service.wiki("ann", &["Tides"]).await, service.wiki("bo", &["Sand"]).await);
    service.wiki("cy", &["Moon"]).await;
    service.crawl().await;
    let mut device = Device::default();
    let follows = (2..500)
        .map(|number| format!("w{number}.localhost:1"))
        .chain([&ann, &bo].map(Host::to_string));
    device.choose(&service, |mine| mine.following.extend(follows));
    device.sync(&service).await;
    let feed = format!("/river.xml?follows={0}&mutes={0}", device.id());
    assert_eq!(service.feed_titles(&feed).await.len(), 2);
    assert!(!service.text(&feed).await.contains("<cloud"));
    assert!(
        service.text(&format!("/following?follows={}", device.id())).await.contains("500 wikis")
    );
    device.choose(&service, |mine| mine.muted.push(bo.to_string()));
    device.sync(&service).await;
    service.after(MINUTE).await;
    assert_eq!(service.feed_titles(&feed).await, ["Tides"]);
}

#[tokio::test]
async fn size_number_and_rate_are_capped_and_a_year_unused_drops_a_reading() {
    let service = Service::behind_a_proxy().await;
    let (mut used, mut unused) = (Device::default(), Device::default());
    used.sync(&service).await;
    unused.sync(&service).await;
    for _ in 0..2 {
        service.process.clock.advance(200 * DAY);
        assert!(used.sync(&service).await);
        service.process.store.sweep(service.now()).await.unwrap();
    }
    assert!(!unused.sync(&service).await);

    used.choose(&service, |mine| mine.own_wiki = "x".repeat(1_900_000));
    assert_refused(used.post(&service, "sync", "").await, 413, "holds up to").await;

    let begin = async || {
        let request =
            service.request(Method::POST, "/reading/sync").header("x-forwarded-for", "192.0.2.1");
        request.json(&json!({"offer": {"reading": Reading::default()}})).send().await.unwrap()
    };
    for _ in 0..200 {
        assert_eq!(begin().await.status(), 200);
    }
    assert_refused(begin().await, 429, "200 a day").await;

    let crowd = "INSERT INTO readers WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 49799)
                 SELECT 'id' || i, 'hash' || i, 1, 0, 0, '' FROM n";
    service.install.execute(crowd).await;
    assert_refused(Device::default().post(&service, "sync", "").await, 429, "as many readers")
        .await;
    used.reading = Reading::default();
    assert!(used.sync(&service).await);
}

#[tokio::test]
async fn joining_keeps_the_former_feeds_and_a_stored_list_admits_its_wikis() {
    let service = Service::start().await;
    let (hive, kiln) = (service.wiki("hive", &["Wax"]).await, service.sandbox.add_wiki("kiln"));
    service.write(&kiln, "Glazes", "Ash runs.");
    service.crawl().await;
    let [mut desktop, mut phone] = [Device::default(), Device::default()];
    for (device, wiki) in [(&mut desktop, &hive), (&mut phone, &kiln)] {
        device.choose(&service, |mine| set(&mut mine.following, wiki.as_str(), true));
        device.sync(&service).await;
    }
    let (former_feed, former_link) =
        (format!("/river.xml?follows={}", phone.id()), phone.secret.clone());
    phone.reading = Reading::default();
    phone.exchange(&service, "join", &desktop.secret).await;
    assert_eq!(phone.mine().following.len(), 2);
    assert_refused(phone.post(&service, "join", &former_link).await, 404, "link is wrong").await;

    let list = format!("follows={}", phone.id());
    service.text(&format!("/following?{list}")).await;
    service.crawl().await;
    assert_eq!(service.titles(&list).await, ["Glazes", "Wax"]);
    assert!(service.text(&format!("/rosters/new?{list}")).await.contains(kiln.as_str()));
    for page in [format!("/following?{list}"), format!("/my-wiki?site={hive}")] {
        assert_eq!(service.get(&format!("{page}&tz=Nope")).await.status(), 400, "{page}");
    }

    let mut tablet = Device::default();
    tablet.sync(&service).await;
    phone.exchange(&service, "join", &tablet.secret).await;
    assert_eq!(service.feed_titles(&former_feed).await, ["Glazes", "Wax"]);
    tablet.post(&service, "erase", "").await;
    assert_eq!(service.install.number("SELECT count(*) FROM former_readers").await, Some(0));
}
