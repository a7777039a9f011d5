//! robots.txt, read once a day for each origin and kept across restarts.

use std::{collections::HashMap, sync::Arc, time::Duration};

use moka::future::Cache;
use parking_lot::Mutex;
use policy::health::{Fault, Outcome};
use protocol::{Timestamp, text};
use store::Store;
use texting_robots::Robot;
use url::Url;

use crate::{
    Client, FetchError,
    client::{MEGABYTE, Validators, follow},
};

pub(crate) struct Robots {
    /// By origin. Most sites have no rules, and cost only their name.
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
    fn new(text: &str, read_at: Timestamp) -> Self {
        let robot = Some(text)
            .filter(|text| !text.is_empty())
            .and_then(|text| Robot::new("Tributary", text.as_bytes()).ok());
        Self { robot: robot.map(Arc::new), size: text.len(), read_at }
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

    pub async fn rules_for(&self, client: &Client, url: &Url) -> Result<Rules, FetchError> {
        let (origin, now) = (url.origin().ascii_serialization(), client.0.clock.now());
        match self.known.get(&origin).await {
            Some(rules) if now.since(rules.read_at) < self.good_for => return Ok(rules),
            Some(_) => self.known.invalidate(&origin).await,
            None => {}
        }
        let read = Box::pin(async {
            // A database that is away is no reason to blame the site.
            let stored = self.store.robots(&origin).await.ok().flatten();
            if let Some((text, read_at)) =
                stored.filter(|(_, read_at)| now.since(*read_at) < self.good_for)
            {
                return Ok(Rules::new(&text, read_at));
            }
            let text = fetch(client, url).await?;
            let rules = Rules::new(&text, now);
            self.unsaved.lock().insert(origin.clone(), (text, now));
            Ok(rules)
        });
        self.known.try_get_with_by_ref(&origin, read).await.map_err(Arc::unwrap_or_clone)
    }

    /// The files read since the last call, for the next commit.
    pub fn take_unsaved(&self) -> Vec<(String, String, Timestamp)> {
        self.unsaved
            .lock()
            .drain()
            .map(|(origin, (text, read_at))| (origin, text, read_at))
            .collect()
    }
}

/// As RFC 9309 has it: a 4xx means no rules, and a server error means stay away for now.
async fn fetch(client: &Client, site: &Url) -> Result<String, FetchError> {
    let mut url = site.clone();
    url.set_path("/robots.txt");
    url.set_query(None);
    match follow(url, |url| async move { client.hop(url, &Validators::default(), MEGABYTE).await })
        .await
    {
        Ok(answer) => {
            let text = String::from_utf8_lossy(answer.bytes());
            let lower = text.to_ascii_lowercase();
            let has_rules = lower.contains("disallow") || lower.contains("crawl-delay");
            Ok(if has_rules { text::printable(&text).into_owned() } else { String::new() })
        }
        Err(error) => match error.outcome {
            Outcome::Private | Outcome::Failed(Fault::Status(300..500) | Fault::WrongContent) => {
                Ok(String::new())
            }
            _ => Err(error),
        },
    }
}
