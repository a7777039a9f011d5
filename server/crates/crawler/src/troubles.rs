//! What is wrong with our own machine. Each trouble is logged once, and stands in the status until it lapses.

use std::{collections::BTreeMap, time::Duration};

use parking_lot::Mutex;
use policy::settings::{DAY, MINUTE};
use protocol::{Timestamp, TroubleKind};
use store::{Store, Trouble};

use crate::{Clock, Crawler};

/// How often a damaged database is looked at again.
const DAMAGE_RECHECK: Duration = Duration::from_secs(600);

pub struct Troubles {
    /// Kept here too, since the trouble may be that the database takes no writes.
    own: Mutex<BTreeMap<TroubleKind, Trouble>>,
    store: Store,
    clock: Clock,
}

fn lasts(kind: TroubleKind) -> Duration {
    match kind {
        TroubleKind::Files => MINUTE,
        TroubleKind::Off => 10 * MINUTE,
        TroubleKind::Clock => 60 * MINUTE,
        TroubleKind::Database => 2 * DAMAGE_RECHECK,
    }
}

impl Troubles {
    pub(crate) fn new(store: Store, clock: Clock) -> Self {
        Self { own: Mutex::default(), store, clock }
    }

    /// `message` says what is wrong and what to do.
    pub async fn note(&self, kind: TroubleKind, message: String) {
        let now = self.clock.now();
        let former = self.of_kind(kind);
        match &former {
            Some(former) if former.expires_at.since(now) > lasts(kind) * 3 / 4 => return,
            Some(_) => {}
            None => tracing::warn!("{message}"),
        }
        let noted_at = former.map_or(now, |former| former.noted_at);
        let trouble =
            Trouble { kind: kind.to_string(), message, noted_at, expires_at: now + lasts(kind) };
        self.own.lock().insert(kind, trouble.clone());
        let _this_process_still_shows_it = self.store.save_trouble(trouble).await;
    }

    fn of_kind(&self, kind: TroubleKind) -> Option<Trouble> {
        let now = self.clock.now();
        self.own
            .lock()
            .get(&kind)
            .filter(|trouble| (trouble.noted_at..trouble.expires_at).contains(&now))
            .cloned()
    }

    pub(crate) fn has(&self, kind: TroubleKind) -> bool {
        self.of_kind(kind).is_some()
    }

    pub(crate) async fn end(&self, kind: TroubleKind) -> store::Result<()> {
        self.own.lock().remove(&kind);
        self.store.end_trouble(kind).await
    }

    /// Those of every process.
    pub async fn current(&self) -> BTreeMap<TroubleKind, Trouble> {
        let stored = self.store.troubles(self.clock.now()).await.unwrap_or_default();
        let all = stored
            .into_iter()
            .chain(TroubleKind::ALL.iter().filter_map(|kind| self.of_kind(*kind)));
        all.filter_map(|trouble| Some((trouble.kind.parse().ok()?, trouble))).collect()
    }
}

impl Crawler {
    /// Returns whether `error` tells of a damaged database. The crawl then stands still, since
    /// writing on by a broken index would spoil the tables too.
    pub(crate) async fn note_damage(&self, error: &store::Error) -> bool {
        let is_damage = matches!(error, store::Error::Damaged(_));
        if is_damage {
            self.client.troubles().note(TroubleKind::Database, error.to_string()).await;
        }
        is_damage
    }

    /// Soon after the start, and then daily.
    pub(crate) async fn verify_database(&self) -> store::Result<()> {
        let (now, planned) = (self.clock.now(), *self.verify_at.lock());
        let due_at = match planned {
            Some(due_at) => due_at,
            // The dearer the check, the longer a process must have lived to be worth it.
            None => now + Duration::from_micros(self.store.size_in_bytes().await?.unsigned_abs()),
        };
        let plan = |due_at: Timestamp| *self.verify_at.lock() = Some(due_at);
        if now < due_at {
            plan(due_at);
            return Ok(());
        }
        plan(now + DAMAGE_RECHECK);
        if self.store.verify().await? {
            self.client.troubles().end(TroubleKind::Database).await?;
        }
        plan(now + DAY);
        Ok(())
    }
}
