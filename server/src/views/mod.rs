//! What more than one folder of routes makes of the service's answers: the types that `app` shows.

pub mod archive;
pub mod charts;
pub mod family;
pub mod filters;
pub mod item;
pub mod leads;
pub mod orders;
pub mod outlets;
pub mod period;
pub mod river;
pub mod roster;
pub mod roster_deletion;
pub mod roster_preview;
pub mod site;
pub mod sorting;
pub mod suggestions;
pub mod which_wiki;
