//! Local rosters, and the wiki rosters being followed.

pub(crate) mod local;
pub(crate) mod neighbours;
pub(crate) mod stored;
mod versions;
mod visitors;
pub(crate) mod wiki;
