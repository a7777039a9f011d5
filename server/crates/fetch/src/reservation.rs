//! A slot for a request outside any lease, from any process: for a roster, a roll, a peers list or a picture.

use std::time::Duration;

use protocol::Host;
use store::Store;
use tokio::{runtime::Handle, time::timeout};

use crate::client::Client;

const GLANCE: Duration = Duration::from_millis(25);

/// Whether a request waits for this process's others before it joins the domain's queue.
#[derive(Clone, Copy)]
pub(crate) enum Line {
    Wait,
    /// For robots.txt, which those in the line may themselves be waiting for.
    Skip,
}

/// A place in a domain's queue. It is given up when dropped, since a reader who leaves a page
/// drops the requests for its pictures.
struct Reservation {
    store: Store,
    id: i64,
    has_ended: bool,
}

impl Reservation {
    async fn end(mut self) {
        self.has_ended = true;
        let _lapses_anyway = self.store.end_reservation(self.id).await;
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        if let Some(runtime) = Handle::try_current().ok().filter(|_| !self.has_ended) {
            let (store, id) = (self.store.clone(), self.id);
            runtime.spawn(async move { store.end_reservation(id).await });
        }
    }
}

impl Client {
    /// Does `work` once the host's domain has a connection to spare, counting every process's.
    /// While the database cannot be written, only this process's count.
    pub(crate) async fn with_reservation<T>(
        &self,
        host: &Host,
        line: Line,
        work: impl Future<Output = T>,
    ) -> T {
        let (shared, domain) = (&self.0, host.domain());
        let _in_line = match line {
            Line::Wait => Some(shared.reservations.of(domain).acquire_owned().await),
            Line::Skip => None,
        };
        let (store, name) = (shared.store.clone(), domain.to_owned());
        let (expires_at, write_timeout) =
            (shared.clock.now() + 3 * shared.timeout, shared.timeout / 5);
        // A task of its own, so that a commit is never cut off from its guard.
        let queueing = tokio::spawn(async move {
            let queued = store.reserve_slot(&name, expires_at).await;
            queued.map(|id| Reservation { store, id, has_ended: false })
        });
        let Ok(Ok(Ok(reservation))) = timeout(write_timeout, queueing).await else {
            return work.await;
        };
        let has_turn = || {
            shared.store.reservation_has_turn(
                reservation.id,
                domain,
                shared.connections.each,
                shared.clock.now(),
            )
        };
        let waiting = async {
            while has_turn().await.is_ok_and(|has_turn| !has_turn) {
                tokio::time::sleep(GLANCE).await;
            }
        };
        // By then, what is ahead of it belongs to a dead process, and it must go before it lapses.
        let _or_waited_enough = timeout(2 * shared.timeout, waiting).await;
        let done = work.await;
        let _ends_later = timeout(write_timeout, tokio::spawn(reservation.end())).await;
        done
    }
}
