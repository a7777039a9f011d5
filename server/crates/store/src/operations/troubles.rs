//! Problems with our own machine. Each trouble is logged once, and is shown in the status until it
//! lapses.

use std::{collections::BTreeMap, time::Duration};

use parking_lot::Mutex;
use policy::settings::MINUTE;
use protocol::{Clock, Timestamp, TroubleKind};

use crate::{
    db::{Result, Store, typed::*},
    entities::{
        Trouble,
        trouble::{Column, Entity},
    },
};

pub struct Troubles {
    /// This process's troubles. They are kept in memory too, since the trouble may be that the
    /// database takes no writes.
    own: Mutex<BTreeMap<TroubleKind, Trouble>>,
    /// Why this process's crawl has stopped, while the database cannot be written.
    stoppage: Mutex<Option<String>>,
    store: Store,
    clock: Clock,
}

fn lasts(kind: TroubleKind) -> Duration {
    match kind {
        TroubleKind::Files => MINUTE,
        TroubleKind::Off => 10 * MINUTE,
        TroubleKind::Clock => 60 * MINUTE,
        TroubleKind::Database => 2 * Troubles::DAMAGE_RECHECK,
    }
}

impl Troubles {
    /// How often a damaged database is checked again.
    pub const DAMAGE_RECHECK: Duration = Duration::from_secs(600);

    pub fn new(store: Store, clock: Clock) -> Self {
        Self { own: Mutex::default(), stoppage: Mutex::default(), store, clock }
    }

    /// Records a trouble, or extends one that is already noted. `message` says what is wrong and
    /// what to do.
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

    pub fn has(&self, kind: TroubleKind) -> bool {
        self.of_kind(kind).is_some()
    }

    pub async fn end(&self, kind: TroubleKind) -> Result<()> {
        self.own.lock().remove(&kind);
        self.store.end_trouble(kind).await
    }

    pub fn stoppage(&self) -> Option<String> {
        self.stoppage.lock().clone()
    }

    /// Sets or clears the reason that the crawl has stopped. Returns whether there was one before.
    pub fn set_stoppage(&self, why: Option<String>) -> bool {
        std::mem::replace(&mut *self.stoppage.lock(), why).is_some()
    }

    /// Returns the current troubles of every process.
    pub async fn current(&self) -> BTreeMap<TroubleKind, Trouble> {
        let stored = self.store.troubles(self.clock.now()).await.unwrap_or_default();
        let all = stored
            .into_iter()
            .chain(TroubleKind::ALL.iter().filter_map(|kind| self.of_kind(*kind)));
        all.filter_map(|trouble| Some((trouble.kind.parse().ok()?, trouble))).collect()
    }
}

impl Store {
    async fn troubles(&self, now: Timestamp) -> Result<Vec<Trouble>> {
        Ok(Entity::find().filter(Column::ExpiresAt.gt(now)).all(&self.reader).await?)
    }

    async fn save_trouble(&self, trouble: Trouble) -> Result<()> {
        let tx = self.write().await?;
        tx.put([trouble]).await?;
        tx.commit().await
    }

    async fn end_trouble(&self, kind: TroubleKind) -> Result<()> {
        self.change(Entity::delete_many().filter(Column::Kind.eq(kind))).await.map(drop)
    }
}
