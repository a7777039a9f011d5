//! What a reader does with rivers and wikis: marking as read, following, muting, and sharing all
//! that among their devices.

pub mod bar;
pub mod catch_up;
pub mod choices;
pub mod devices;
pub mod feeds;
pub mod following;
pub mod own_wiki;
pub mod reading;
pub mod site_tools;
pub mod transfer;
