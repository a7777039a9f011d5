//! Requests outside a site's lease, from any process: for a roster, a roll, a peers list or a picture.

use std::time::Duration;

use protocol::Host;
use store::Store;

use crate::Client;

const GLANCE: Duration = Duration::from_millis(25);

/// A place in a domain's queue.
struct Errand(Option<(Store, i64)>);

impl Errand {
    async fn end(mut self) {
        if let Some((store, id)) = self.0.take() {
            let _lapses_anyway = store.end_errand(id).await;
        }
    }
}

impl Drop for Errand {
    /// A reader who leaves the page drops the request for its pictures.
    fn drop(&mut self) {
        if let (Some(errand), Ok(runtime)) = (self.0.take(), tokio::runtime::Handle::try_current())
        {
            runtime.spawn(async move { errand.0.end_errand(errand.1).await });
        }
    }
}

impl Client {
    /// Does `work` once the host's domain has a connection to spare, counting every process's.
    /// While the database is away, only this process's count.
    pub(crate) async fn on_errand<T>(&self, host: &Host, work: impl Future<Output = T>) -> T {
        let (shared, domain) = (&self.0, host.domain());
        // The rest wait here, where they hold up no check.
        let _in_line = shared.errands.of(domain).acquire_owned().await;
        let expires_at = shared.clock.now() + 6 * shared.timeout;
        let Ok(id) = shared.store.queue_errand(domain, expires_at).await else { return work.await };
        let errand = Errand(Some((shared.store.clone(), id)));
        let ahead = || shared.store.ahead_of_errand(id, domain, shared.clock.now());
        while ahead().await.is_ok_and(|ahead| ahead >= shared.connections.each) {
            tokio::time::sleep(GLANCE).await;
        }
        let done = work.await;
        errand.end().await;
        done
    }
}
