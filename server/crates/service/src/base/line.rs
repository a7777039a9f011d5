//! The queue in which expensive work waits for a core. The client that has lately asked for least
//! goes first. Every request that joins the line counts towards that, even if it is then refused,
//! and loopback counts as one client.

use std::{cell::RefCell, num::NonZero, sync::Arc, thread::available_parallelism};

use parking_lot::Mutex;
use policy::rules::cost::{Demand, LONGEST_WAIT, MOST_WAITING, permits};
use tokio::{
    sync::oneshot,
    time::{Instant, timeout},
};

use super::{
    error::{Error, Result},
    viewer::Visitor,
};

tokio::task_local! {
    static HELD: RefCell<Option<Permit>>;
}

pub struct Line {
    began: Instant,
    cores: usize,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    is_crawler_behind: bool,
    working: usize,
    /// The waiting requests, in order of arrival.
    waiting: Vec<Waiter>,
    demand: Demand<Visitor>,
}

struct Waiter {
    visitor: Visitor,
    since: Instant,
    /// Whether this resumes work that has already begun. Such work is never refused.
    has_begun: bool,
    grant: oneshot::Sender<Permit>,
}

/// Permission to use one core. Dropping it admits the next waiting request.
pub struct Permit {
    line: Arc<Line>,
    visitor: Visitor,
    asked_at: Instant,
}

impl Default for Line {
    fn default() -> Self {
        let cores = available_parallelism().map_or(1, NonZero::get);
        Self { began: Instant::now(), cores, state: Mutex::default() }
    }
}

impl Line {
    /// Waits for a new request's turn. When the line is full, the client that has asked for most
    /// loses its latest request.
    pub async fn enter(self: &Arc<Self>, visitor: Visitor) -> Result<Permit> {
        self.state.lock().demand.note_request(visitor, self.began.elapsed());
        let turn = timeout(LONGEST_WAIT, self.join(visitor, false)).await;
        if turn.is_err() {
            self.state.lock().demand.note_time(visitor, LONGEST_WAIT, self.began.elapsed());
        }
        let why = "this server is busy, and others have asked for less than you: try again shortly";
        turn.ok().and_then(Result::ok).ok_or_else(|| Error::too_many(why))
    }

    /// Waits, with no timeout, for a permit to continue work that has already begun.
    pub async fn resume(self: &Arc<Self>, visitor: Visitor) -> Option<Permit> {
        self.join(visitor, true).await.ok()
    }

    pub fn note_crawler(self: &Arc<Self>, is_behind: bool) {
        self.state.lock().is_crawler_behind = is_behind;
        self.admit_waiting();
    }

    /// Returns how many requests are waiting for a permit.
    pub fn length(&self) -> usize {
        self.state.lock().waiting.len()
    }

    fn join(self: &Arc<Self>, visitor: Visitor, has_begun: bool) -> oneshot::Receiver<Permit> {
        let (grant, granted) = oneshot::channel();
        self.state.lock().add(Waiter { visitor, since: Instant::now(), has_begun, grant });
        self.admit_waiting();
        granted
    }

    fn admit_waiting(self: &Arc<Self>) {
        // The lock is released before `send`, because dropping a permit that nobody receives takes
        // the lock again.
        let next = || self.state.lock().take_next(self.cores);
        while let Some(Waiter { visitor, since, grant, .. }) = next() {
            let _unless_it_has_left =
                grant.send(Permit { line: self.clone(), visitor, asked_at: since });
        }
    }
}

impl State {
    fn add(&mut self, waiter: Waiter) {
        self.waiting.retain(|waiter| !waiter.grant.is_closed());
        self.waiting.push(waiter);
        if self.waiting.len() > MOST_WAITING {
            let new = self.waiting.iter().enumerate().filter(|(_, waiter)| !waiter.has_begun);
            let heaviest = new.max_by_key(|(_, waiter)| self.demand.of(&waiter.visitor));
            if let Some((index, _)) = heaviest {
                self.waiting.remove(index);
            }
        }
    }

    fn take_next(&mut self, cores: usize) -> Option<Waiter> {
        if self.working >= permits(cores, self.is_crawler_behind) {
            return None;
        }
        self.waiting.retain(|waiter| !waiter.grant.is_closed());
        let now = Instant::now();
        let position = |waiter: &Waiter| self.demand.position(&waiter.visitor, now - waiter.since);
        let (first, _) = self.waiting.iter().enumerate().min_by_key(|(_, it)| position(it))?;
        self.working += 1;
        Some(self.waiting.remove(first))
    }
}

impl Permit {
    /// Holds this permit until `work` is done, except while `work` waits in [`without_permit`].
    pub async fn hold_for<T>(self, work: impl Future<Output = T>) -> T {
        HELD.scope(RefCell::new(Some(self)), work).await
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut state = self.line.state.lock();
        state.working -= 1;
        state.demand.note_time(self.visitor, self.asked_at.elapsed(), self.line.began.elapsed());
        drop(state);
        self.line.admit_waiting();
    }
}

/// Awaits a wiki or the crawler. Waiting needs no core, so the request gives up its permit
/// meanwhile.
pub(crate) async fn without_permit<T>(wait: impl Future<Output = T>) -> T {
    let Ok(Some(permit)) = HELD.try_with(RefCell::take) else { return wait.await };
    let line = permit.line.clone();
    let visitor = permit.visitor;
    drop(permit);
    let outcome = wait.await;
    let permit = line.resume(visitor).await;
    HELD.with(|held| held.replace(permit));
    outcome
}

#[cfg(test)]
mod tests {
    use futures::{FutureExt, future::join_all, poll};

    use super::*;

    fn visitor(number: u8) -> Visitor {
        Visitor([198, 51, 100, number].into())
    }

    fn one_core() -> Arc<Line> {
        Arc::new(Line { cores: 1, ..Line::default() })
    }

    #[tokio::test]
    async fn a_full_line_drops_the_heaviest_asker_and_serves_the_lightest_first() {
        let line = one_core();
        let at_work = line.enter(visitor(0)).await;
        let mut heavy = Vec::from_iter(
            (0..MOST_WAITING).map(|_| tokio::task::unconstrained(line.enter(visitor(1))).boxed()),
        );
        assert!(heavy.iter_mut().all(|request| request.now_or_never().is_none()));
        let mut light = line.enter(visitor(2)).boxed();
        assert!(poll!(&mut light).is_pending());
        assert!(heavy.pop().unwrap().await.is_err());

        drop(at_work);
        let at_work = light.await.unwrap();
        assert_eq!(line.length(), MOST_WAITING - 1);
        drop(at_work);
        let served = join_all(heavy.into_iter().map(async |request| request.await.is_ok())).await;
        assert!(served.into_iter().all(|is_served| is_served));
    }

    #[tokio::test]
    async fn work_that_waits_for_a_wiki_holds_no_permit_meanwhile() {
        let line = one_core();
        let other = async { line.enter(visitor(2)).await.is_ok() };
        let work = async {
            let was_served = without_permit(other).await;
            (was_served, line.enter(visitor(3)).now_or_never().is_some())
        };
        assert_eq!(line.enter(visitor(1)).await.unwrap().hold_for(work).await, (true, false));
    }
}
