//! Reserves one of a domain's slots, counted across all processes, for a request made outside any
//! lease: for a roster, a roll, a peers list or a picture.

use std::time::Duration;

use protocol::Host;
use store::Store;
use tokio::{runtime::Handle, time::timeout};

use crate::client::Client;

/// How often a waiting reservation asks the database whether its turn has come.
const POLL_INTERVAL: Duration = Duration::from_millis(25);

/// Whether a request waits behind this process's other requests before it joins the domain's queue.
#[derive(Clone, Copy)]
pub(crate) enum Line {
    Wait,
    /// A request for robots.txt skips the line, because the requests in the line may be waiting for
    /// it.
    Skip,
}

/// An entry in a domain's queue. It is removed when dropped, because the requests for a page's
/// pictures are dropped when the reader leaves the page.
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
            let store = self.store.clone();
            let id = self.id;
            runtime.spawn(async move { store.end_reservation(id).await });
        }
    }
}

impl Client {
    /// Does `work` once the host's domain has a connection to spare, counting those of every
    /// process. While the database cannot be written, only this process's connections are counted.
    pub(crate) async fn with_reservation<T>(
        &self,
        host: &Host,
        line: Line,
        work: impl Future<Output = T>,
    ) -> T {
        let shared = &self.0;
        let domain = host.domain();
        let _in_line = match line {
            Line::Wait => Some(shared.reservations.of(domain).acquire_owned().await),
            Line::Skip => None,
        };
        let store = shared.store.clone();
        let name = domain.to_owned();
        let expires_at = shared.clock.now() + 3 * shared.timeout;
        let write_timeout = shared.timeout / 5;
        // This runs as its own task, so cancelling the request cannot leave a committed row without
        // the `Reservation` that removes it.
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
                tokio::time::sleep(POLL_INTERVAL).await;
            }
        };
        // After two timeouts, any reservation still ahead belongs to a dead process. The request
        // must also start before its own reservation expires.
        let _or_waited_enough = timeout(2 * shared.timeout, waiting).await;
        let done = work.await;
        let _ends_later = timeout(write_timeout, tokio::spawn(reservation.end())).await;
        done
    }
}
