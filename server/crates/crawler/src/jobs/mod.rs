//! What a crawler does besides visiting sites.

pub(crate) mod alerts;
pub(crate) mod damage;
pub(crate) mod directories;
pub(crate) mod discovery;
pub(crate) mod farms;
pub(crate) mod pictures;
pub(crate) mod rosters;
pub(crate) mod running;
pub(crate) mod self_check;
pub(crate) mod timekeeping;
pub(crate) mod upkeep;
