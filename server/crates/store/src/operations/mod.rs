//! What the operator watches and keeps: incidents, history, access and backups.

pub(crate) mod access;
pub(crate) mod backup;
pub(crate) mod clock;
pub(crate) mod compact;
mod conversion;
mod copying;
pub(crate) mod history;
pub(crate) mod incidents;
pub(crate) mod mass_failures;
mod stops;
pub(crate) mod sweep;
pub(crate) mod troubles;
mod upgrade;
