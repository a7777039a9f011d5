//! The line in which anonymous work waits its turn. [`policy::rules::cost`] sets the prices.

use std::{
    collections::{HashMap, hash_map::Entry},
    sync::Arc,
    time::Duration,
};

use parking_lot::Mutex;
use policy::rules::cost::{ABANDONED, Crowd, Debt, LONGEST_WAIT};
use tokio::{
    sync::{Mutex as Line, OwnedMutexGuard, Semaphore},
    time::{Instant, timeout},
};

use super::{
    error::{Error, Result},
    viewer::{Viewer, Visitor},
};

pub struct Cost {
    began: Instant,
    /// A client's requests queue for its debt, so that none is let in before the last is charged.
    debts: Mutex<HashMap<Visitor, Arc<Line<Debt>>>>,
    /// How many requests of each client are waiting or at work.
    present: Mutex<HashMap<Visitor, u32>>,
    worker: Semaphore,
}

/// A client's leave to have one piece of work done. The operator's costs nothing.
pub struct Ticket<'a>(Option<Held<'a>>);

struct Held<'a> {
    debt: OwnedMutexGuard<Debt>,
    presence: Presence<'a>,
    /// Set while its work is under way.
    working_since: Option<Instant>,
}

struct Presence<'a>(&'a Cost, Visitor);

impl Default for Cost {
    fn default() -> Self {
        Self {
            began: Instant::now(),
            debts: Mutex::default(),
            present: Mutex::default(),
            worker: Semaphore::new(1),
        }
    }
}

impl Cost {
    /// `work` must not wait on the network, nor ask for a ticket itself.
    pub async fn run<T>(&self, viewer: Viewer, work: impl Future<Output = T>) -> Result<T> {
        self.ticket(viewer).await?.run(work).await
    }

    /// Waits until the client's earlier work is paid for.
    pub async fn ticket(&self, viewer: Viewer) -> Result<Ticket<'_>> {
        let why =
            "you have asked for more than your share of this server's time: try again shortly";
        timeout(LONGEST_WAIT, self.ticket_however_late(viewer))
            .await
            .map_err(|_| Error::too_many(why))
    }

    /// For an answer that has begun, which a debt slows but does not end.
    pub(crate) async fn ticket_however_late(&self, viewer: Viewer) -> Ticket<'_> {
        if viewer.is_operator() {
            return Ticket(None);
        }
        *self.present.lock().entry(viewer.visitor).or_default() += 1;
        let presence = Presence(self, viewer.visitor);
        let debt = self.debts.lock().entry(viewer.visitor).or_default().clone();
        let debt = debt.lock_owned().await;
        let wait = debt.wait(self.began.elapsed());
        if !wait.is_zero() {
            tokio::time::sleep(wait).await;
        }
        Ticket(Some(Held { debt, presence, working_since: None }))
    }

    pub fn forget_paid_debts(&self) {
        let now = self.began.elapsed();
        let is_paid = |debt: &Arc<Line<Debt>>| {
            Arc::strong_count(debt) == 1 && debt.try_lock().is_ok_and(|debt| debt.is_paid(now))
        };
        self.debts.lock().retain(|_, debt| !is_paid(debt));
    }
}

impl Ticket<'_> {
    pub async fn run<T>(self, work: impl Future<Output = T>) -> Result<T> {
        let Some(mut held) = self.0 else { return Ok(work.await) };
        let busy =
            |_| Error::too_many("this server is busy with others' requests: try again shortly");
        let _alone = timeout(LONGEST_WAIT, held.presence.0.worker.acquire()).await.map_err(busy)?;
        let started = *held.working_since.insert(Instant::now());
        let done = work.await;
        held.working_since = None;
        held.charge(started.elapsed());
        Ok(done)
    }

    /// For work that is not timed.
    pub fn spend(self, took: Duration) {
        if let Some(mut held) = self.0 {
            held.charge(took);
        }
    }
}

impl Held<'_> {
    fn charge(&mut self, took: Duration) {
        let Presence(cost, _) = self.presence;
        let present = cost.present.lock();
        let crowd = Crowd { requests: present.values().sum(), clients: present.len() as u32 };
        self.debt.charge(took, crowd, cost.began.elapsed());
    }
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        if let Some(started) = self.working_since {
            self.charge(started.elapsed().max(ABANDONED));
        }
    }
}

impl Drop for Presence<'_> {
    fn drop(&mut self) {
        if let Entry::Occupied(mut requests) = self.0.present.lock().entry(self.1) {
            *requests.get_mut() -= 1;
            if *requests.get() == 0 {
                requests.remove();
            }
        }
    }
}
