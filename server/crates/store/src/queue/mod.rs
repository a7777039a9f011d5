//! Work that waits: checks, jobs, hub notifications and alerts.

pub(crate) mod jobs;
pub(crate) mod leases;
pub(crate) mod leasing;
pub(crate) mod load;
pub(crate) mod outbox;
pub(crate) mod reservations;
