//! Sites: adding, changing and listing them, with their aliases, farms and blocks.

pub(crate) mod adding;
pub(crate) mod alias_items;
pub(crate) mod aliases;
pub(crate) mod blocks;
pub(crate) mod changing;
pub(crate) mod exports;
pub(crate) mod farm_figures;
pub(crate) mod farms;
pub(crate) mod files;
pub(crate) mod instances;
pub(crate) mod intervals;
pub(crate) mod lists;
mod removing;
pub(crate) mod rolls;
pub(crate) mod site_events;
mod watching;
pub(crate) mod wikis;
