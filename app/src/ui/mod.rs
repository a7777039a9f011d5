//! The small parts that pages and islands share.

pub mod base_path;
#[cfg(feature = "ssr")]
pub mod chart;
pub mod flag;
#[cfg(feature = "ssr")]
pub mod link_row;
#[cfg(feature = "ssr")]
pub mod menu;
#[cfg(feature = "ssr")]
pub mod table;
pub mod time;
#[cfg(feature = "ssr")]
pub mod widgets;
