//! Local rosters, and the wiki rosters being followed.

pub(crate) mod local;
pub(crate) mod stored;
pub(crate) mod wiki;
