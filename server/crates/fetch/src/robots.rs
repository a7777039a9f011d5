//! Fetches each origin's robots.txt once a day, and keeps it across restarts.

use std::{collections::HashMap, sync::Arc, time::Duration};

use moka::future::Cache;
use parking_lot::Mutex;
use policy::health::{Fault, Outcome};
use protocol::{Timestamp, text};
use store::Store;
use texting_robots::Robot;
use url::Url;

use crate::{
    answer::{Answer, MEGABYTE},
    error::FetchError,
    off_thread::off_thread,
};

pub struct Robots {
    /// The rules of each origin. Most sites have no rules, so their entry costs little more than
    /// its key.
    known: Cache<String, Rules>,
    unsaved: Mutex<HashMap<String, (String, Timestamp)>>,
    store: Store,
    good_for: Duration,
}

#[derive(Clone)]
pub(crate) struct Rules {
    robot: Option<Arc<Robot>>,
    size: usize,
    read_at: Timestamp,
}

impl Rules {
    async fn new(text: String, read_at: Timestamp) -> Self {
        let size = text.len();
        let robot = if size == 0 { None } else { off_thread(size, move || read(&text)).await };
        Self { robot: robot.map(Arc::new), size, read_at }
    }

    pub fn allows(&self, url: &Url) -> bool {
        self.robot.as_ref().is_none_or(|robot| robot.allowed(url.as_str()))
    }

    pub fn delay(&self) -> Option<Duration> {
        Duration::try_from_secs_f32(self.robot.as_ref()?.delay?)
            .ok()
            .filter(|delay| !delay.is_zero())
    }
}

/// Parses a robots.txt. One that cannot be parsed forbids everything, since it has rules and we
/// cannot tell what they are.
fn read(text: &str) -> Option<Robot> {
    let robot = |text: &str| Robot::new("Tributary", text.as_bytes()).ok();
    robot(text).or_else(|| robot("Disallow: /"))
}

impl Robots {
    pub fn new(store: Store, good_for: Duration) -> Self {
        let weigh = |_: &String, rules: &Rules| (400 + 8 * rules.size) as u32;
        Self {
            known: Cache::builder().weigher(weigh).max_capacity(16 * MEGABYTE as u64).build(),
            unsaved: Mutex::default(),
            store,
            good_for,
        }
    }

    /// Returns the rules for the origin of `url`. `fetch` is awaited only if no fresh copy is
    /// cached or stored.
    pub(crate) async fn rules_for(
        &self,
        url: &Url,
        now: Timestamp,
        fetch: impl Future<Output = Result<Answer, FetchError>>,
    ) -> Result<Rules, FetchError> {
        let origin = url.origin().ascii_serialization();
        match self.known.get(&origin).await {
            Some(rules) if now.since(rules.read_at) < self.good_for => return Ok(rules),
            Some(_) => self.known.invalidate(&origin).await,
            None => {}
        }
        let read = Box::pin(async {
            // A database error counts as no stored file, so the site is not blamed for it.
            let stored = self.store.robots(&origin).await.ok().flatten();
            if let Some((text, read_at)) =
                stored.filter(|(_, read_at)| now.since(*read_at) < self.good_for)
            {
                return Ok(Rules::new(text, read_at).await);
            }
            let text = rules_in(fetch.await)?;
            let rules = Rules::new(text.clone(), now).await;
            self.unsaved.lock().insert(origin.clone(), (text, now));
            Ok(rules)
        });
        self.known.try_get_with_by_ref(&origin, read).await.map_err(Arc::unwrap_or_clone)
    }

    /// Loads the stored files of these origins into the cache with one query, which saves a query
    /// in each visit.
    pub async fn recall(&self, mut origins: Vec<String>) {
        origins.retain(|origin| !self.known.contains_key(origin));
        let stored = self.store.robots_of(&origins).await.unwrap_or_default();
        // A long file is left for its own visit to load, where parsing it delays no other visit.
        for (origin, text, read_at) in stored.into_iter().filter(|(_, text, _)| text.len() < 1000) {
            self.known.insert(origin, Rules::new(text, read_at).await).await;
        }
    }

    /// Takes the files fetched since the last call, for the next commit to store.
    pub fn take_unsaved(&self) -> Vec<(String, String, Timestamp)> {
        self.unsaved
            .lock()
            .drain()
            .map(|(origin, (text, read_at))| (origin, text, read_at))
            .collect()
    }
}

/// Returns the text of the rules. As in RFC 9309, a 4xx means that there are none, and a server
/// error means that we must stay away for now.
fn rules_in(fetched: Result<Answer, FetchError>) -> Result<String, FetchError> {
    match fetched {
        Ok(answer) => {
            let text = String::from_utf8_lossy(answer.bytes());
            // If the file was cut off, its last line is dropped, because half a rule would match
            // more than the whole rule.
            let whole_lines = text.rfind(['\n', '\r']).filter(|_| answer.bytes().len() == MEGABYTE);
            let text = &text[..whole_lines.unwrap_or(text.len())];
            let lower = text.to_ascii_lowercase();
            let has_rules = lower.contains("disallow") || lower.contains("crawl-delay");
            Ok(if has_rules { text::printable(text).into_owned() } else { String::new() })
        }
        Err(error) => match error.outcome {
            Outcome::Private
            | Outcome::Failed(Fault::Status(300..500) | Fault::WrongContent | Fault::Challenge) => {
                Ok(String::new())
            }
            _ => Err(error),
        },
    }
}
