//! Lists of wikis and instances, and a page for each.

pub mod listing;
pub mod moderation;
pub mod question;
pub mod site;
