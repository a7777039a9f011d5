//! What a reader does about rivers and wikis: marking, following, muting, and taking all that elsewhere.

pub mod bar;
pub mod catch_up;
pub mod choices;
pub mod feeds;
pub mod following;
pub mod own_wiki;
pub mod reading;
pub mod site_tools;
pub mod transfer;
