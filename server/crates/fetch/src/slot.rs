//! A visit's hold on one of its domain's slots. A request that stalls gives up the slot to a check
//! that cannot wait, so a few hung wikis do not make the rest of their farm overdue.

use std::time::Duration;

use policy::health::Outcome;
use protocol::Host;
use tokio::sync::watch;

use crate::error::FetchError;

tokio::task_local! {
    static SLOT: Slot;
    /// The domain on which the request under way has a reservation.
    static RESERVED: String;
}

#[derive(Clone)]
pub struct Slot {
    /// The site that is leased.
    pub host: Host,
    pub stalled_after: Duration,
    /// Whether another check urgently needs this slot.
    pub is_needed: watch::Receiver<bool>,
}

impl Slot {
    /// Runs `visit`, and counts every request that it makes against this slot.
    pub async fn hold<T>(self, visit: impl Future<Output = T>) -> T {
        SLOT.scope(self, visit).await
    }
}

pub(crate) fn is_leased(host: &Host) -> bool {
    SLOT.try_with(|slot| slot.host == *host).unwrap_or(false)
}

/// Whether the request under way has one of this domain's slots already.
pub(crate) fn is_held(domain: &str) -> bool {
    SLOT.try_with(|slot| slot.host.domain() == domain).unwrap_or(false)
        || RESERVED.try_with(|reserved| reserved == domain).unwrap_or(false)
}

pub(crate) async fn reserved<T>(domain: &str, request: impl Future<Output = T>) -> T {
    RESERVED.scope(domain.into(), request).await
}

/// Runs `request`, but abandons it if it has stalled and another check needs its slot.
pub(crate) async fn unless_in_the_way<T>(
    request: impl Future<Output = Result<T, FetchError>>,
) -> Result<T, FetchError> {
    let Ok(mut slot) = SLOT.try_with(Slot::clone) else { return request.await };
    let is_in_the_way = async {
        tokio::time::sleep(slot.stalled_after).await;
        slot.is_needed.wait_for(|is_needed| *is_needed).await.is_ok()
    };
    tokio::select! {
        biased;
        answered = request => answered,
        true = is_in_the_way => Err(FetchError::meaning(Outcome::GaveWay, "it was slow, so other checks on its farm went first")),
    }
}
