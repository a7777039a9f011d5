//! Random lives of a wiki, played through the real crawler and store and held against a small model.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use proptest::{collection::vec, prelude::*, sample::Index, test_runner::RngSeed};
use protocol::Host;
use sandbox::{Answer, Behaviour};
use serde_json::{Value, json};

use super::source_path;
use crate::service::{HOUR, MINUTE, Service};

const SLUGS: [&str; 2] = ["tides", "moon"];
const SITEMAP: &str = "/system/sitemap.json";

#[derive(Clone, Debug)]
enum Step {
    /// It creates the page if there is none, as after a deletion.
    Edit(usize),
    /// The page is served as it was for a while after its sitemap has changed.
    EditThatLags(usize),
    /// The other wiki's page is its own, or else a copy of the first few actions of ours.
    Fork(usize, Option<Index>),
    Revert(usize, Index),
    Delete(usize),
    DeleteAndCreate(usize),
    StaleAnswer(Index),
    OldBackup(Index),
    EmptySitemap,
    Private,
    /// It is public again, and its sitemap is whole.
    Open,
}

fn step() -> impl Strategy<Value = Step> {
    let slug = || 0..SLUGS.len();
    prop_oneof![
        6 => slug().prop_map(Step::Edit),
        1 => slug().prop_map(Step::EditThatLags),
        3 => (slug(), any::<Option<Index>>()).prop_map(|(slug, kept)| Step::Fork(slug, kept)),
        2 => (slug(), any::<Index>()).prop_map(|(slug, kept)| Step::Revert(slug, kept)),
        1 => slug().prop_map(Step::Delete),
        1 => slug().prop_map(Step::DeleteAndCreate),
        2 => any::<Index>().prop_map(Step::StaleAnswer),
        2 => any::<Index>().prop_map(Step::OldBackup),
        1 => Just(Step::EmptySitemap),
        1 => Just(Step::Private),
        3 => Just(Step::Open),
    ]
}

#[derive(Clone)]
struct Action {
    /// An `add` writes the word with this number.
    number: usize,
    json: Value,
    /// A fork over a page leaves that page's items in the river, and so these words.
    leaves: BTreeSet<usize>,
}

type Disk = BTreeMap<&'static str, Vec<Action>>;

fn word(number: usize) -> String {
    format!("word{number}x")
}

fn body(slug: &str, journal: &[Action]) -> String {
    let added = journal.iter().filter(|action| action.json["type"] == "add");
    let story = Value::from_iter(added.map(|action| action.json["item"].clone()));
    let journal = Value::from_iter(journal.iter().map(|action| action.json.clone()));
    json!({"title": slug, "story": story, "journal": journal}).to_string()
}

fn words_of(journal: &[Action]) -> BTreeSet<usize> {
    journal.iter().flat_map(|action| action.leaves.iter().copied().chain([action.number])).collect()
}

struct Life {
    service: Service,
    wiki: Host,
    disk: Disk,
    /// The disk as it was at each check that could see it.
    backups: Vec<Disk>,
    is_open: bool,
    actions_made: usize,
    actions_seen: BTreeSet<usize>,
    /// By the item's number.
    guids: HashMap<i64, String>,
}

impl Life {
    fn action(&mut self, kind: &str, journal: &mut Vec<Action>) {
        self.service.process.clock.advance(MINUTE / 60);
        self.actions_made += 1;
        let number = self.actions_made;
        let mut json = json!({"type": kind, "date": self.service.now()});
        match kind {
            "add" => {
                json["item"] = json!({"type": "paragraph", "id": number, "text": word(number)})
            }
            "fork" => json["site"] = "elsewhere.localhost:1".into(),
            _ => {}
        }
        journal.push(Action { number, json, leaves: BTreeSet::new() });
    }

    fn edited(&mut self, mut journal: Vec<Action>) -> Vec<Action> {
        if journal.is_empty() {
            self.action("create", &mut journal);
        }
        self.action("add", &mut journal);
        journal
    }

    async fn play(&mut self, step: Step) {
        let journal = |slug: usize| self.disk.get(SLUGS[slug]).cloned().unwrap_or_default();
        let start = |mut journal: Vec<Action>, kept: Index| {
            let length = 2 + kept.index(journal.len().max(2) - 1);
            // A sitemap leaves forks out of its dates, so nothing would tell of losing only a fork.
            let is_before_a_fork = journal.get(length).is_some_and(|it| it.json["type"] == "fork");
            journal.truncate(length + usize::from(is_before_a_fork));
            journal
        };
        let (sandbox, wiki) = (self.service.sandbox.clone(), self.wiki.clone());
        let (slug, journal) = match step {
            Step::Edit(slug) => (slug, self.edited(journal(slug))),
            Step::EditThatLags(slug) => {
                let (old, path) = (journal(slug), format!("/{}.json", SLUGS[slug]));
                let new = self.edited(old.clone());
                if self.is_open && !old.is_empty() {
                    sandbox.set_path(&wiki, &path, Answer::json(body(SLUGS[slug], &old)));
                    sandbox.put_page(&wiki, SLUGS[slug], body(SLUGS[slug], &new));
                    self.check_and_compare().await;
                    sandbox.reset_path(&wiki, &path);
                    self.service.process.clock.advance(MINUTE);
                }
                (slug, new)
            }
            Step::Fork(slug, kept) => {
                let ours = journal(slug);
                let mut copy =
                    self.edited(kept.map(|kept| start(ours.clone(), kept)).unwrap_or_default());
                self.action("fork", &mut copy);
                copy.last_mut().unwrap().leaves =
                    if self.is_open { words_of(&ours) } else { BTreeSet::new() };
                (slug, copy)
            }
            Step::Revert(slug, kept) if self.is_open => (slug, start(journal(slug), kept)),
            Step::Delete(slug) => (slug, Vec::new()),
            Step::DeleteAndCreate(slug) => (slug, self.edited(Vec::new())),
            other => return self.play_on_the_whole_wiki(other).await,
        };
        self.disk.insert(SLUGS[slug], journal);
        self.serve().await;
    }

    async fn play_on_the_whole_wiki(&mut self, step: Step) {
        let (sandbox, wiki) = (self.service.sandbox.clone(), self.wiki.clone());
        match step {
            Step::StaleAnswer(when) if self.is_open => {
                let fresh = std::mem::replace(&mut self.disk, when.get(&self.backups).clone());
                self.serve().await;
                self.disk = fresh;
            }
            Step::OldBackup(when) => self.disk = when.get(&self.backups).clone(),
            Step::EmptySitemap => sandbox.set_path(&wiki, SITEMAP, Answer::json("[]")),
            Step::Private => {
                sandbox.reset_path(&wiki, SITEMAP);
                sandbox.set_site(&wiki, Behaviour::LoginOnly);
            }
            Step::Open => {
                sandbox.reset_path(&wiki, SITEMAP);
                sandbox.set_site(&wiki, Behaviour::Normal);
            }
            _ => {}
        }
        self.is_open = matches!(step, Step::Open)
            || self.is_open && !matches!(step, Step::EmptySitemap | Step::Private);
        self.serve().await;
    }

    async fn serve(&mut self) {
        self.disk.retain(|_, journal| !journal.is_empty());
        for slug in SLUGS {
            match self.disk.get(slug) {
                Some(journal) => {
                    self.service.sandbox.put_page(&self.wiki, slug, body(slug, journal))
                }
                None => self.service.sandbox.delete_page(&self.wiki, slug),
            }
        }
        self.check_and_compare().await;
    }

    async fn check_and_compare(&mut self) {
        let (service, seq) = (&self.service, self.service.seq().await);
        service.check(&self.wiki).await;
        let visible = if self.is_open { self.disk.clone() } else { Disk::new() };

        let is_new =
            |journal: &[Action]| journal.iter().any(|it| !self.actions_seen.contains(&it.number));
        let news =
            Vec::from_iter(visible.iter().filter(|(_, it)| is_new(it)).map(|(slug, _)| *slug));
        let mut announced = service.announced_since(seq).await;
        announced.sort();
        assert_eq!(announced, news, "each edit is announced once");
        self.actions_seen.extend(visible.values().flatten().map(|action| action.number));

        let shown = service.shown_of(&self.wiki, &SLUGS).await;
        let allowed: BTreeSet<usize> =
            visible.values().flat_map(|journal| words_of(journal)).collect();
        for number in (1..=self.actions_made).filter(|number| !allowed.contains(number)) {
            let leak =
                shown.find(&word(number)).map(|at| shown[..at].rsplit("\n/").next().unwrap());
            assert_eq!(
                leak.map(|answer| answer.split(':').next()),
                None,
                "{} is withheld",
                word(number)
            );
        }

        let items = service.process.store.river(&Default::default(), None, 1000).await.unwrap();
        for item in &items {
            let is_known = self.guids.contains_key(&item.id);
            assert!(is_known || news.contains(&item.slug.as_str()), "only news makes a guid");
            assert_eq!(*self.guids.entry(item.id).or_insert(item.guid.clone()), item.guid);
        }
        for (slug, journal) in &visible {
            assert_eq!(service.text(&source_path(&self.wiki, slug)).await, body(slug, journal));
            let found = service.titles(&format!("q={}", word(journal[1].number))).await;
            assert_eq!(found, [*slug], "a page that is served has an item, and is found");
        }
        if self.is_open {
            self.backups.push(visible);
        }
    }
}

async fn live(steps: Vec<(Step, bool)>) {
    let service = Service::start().await;
    let [wiki] = service.wikis(["ann"]).await;
    service.crawl().await;
    let mut life = Life {
        service,
        wiki,
        disk: Disk::new(),
        backups: vec![Disk::new()],
        is_open: true,
        actions_made: 0,
        actions_seen: BTreeSet::new(),
        guids: HashMap::new(),
    };
    for (step, follows_a_pause) in steps {
        life.service.process.clock.advance(if follows_a_pause { 9 * HOUR } else { 2 * MINUTE });
        life.play(step).await;
    }
}

fn config() -> ProptestConfig {
    let given = ProptestConfig::default();
    let rng_seed =
        if given.rng_seed == RngSeed::Random { RngSeed::Fixed(1) } else { given.rng_seed };
    // A life takes as long as twenty cases of the other property tests do.
    ProptestConfig {
        cases: given.cases / 20,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 100,
        ..given
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn no_life_shows_withheld_text_or_announces_an_edit_twice_or_never(steps in vec((step(), any::<bool>()), 10..25)) {
        tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(live(steps));
    }
}
