//! Converts the service's answers into the types that `app` shows, where several folders of routes
//! need the same conversion.

pub mod archive;
pub mod charts;
pub mod export_links;
pub mod family;
pub mod filters;
pub mod item;
pub mod operator_actions;
pub mod period;
pub mod river;
pub mod roster;
pub mod roster_deletion;
pub mod roster_preview;
pub mod search_suggestions;
pub mod site;
pub mod sorting;
pub mod suggestions;
pub mod which_wiki;
