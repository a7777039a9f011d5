//! Decides when to report a wiki that loses its pages. A lost disk looks the same as an owner who
//! empties a wiki on purpose, so a few pages on one wiki are no cause for alarm.

use std::time::Duration;

use crate::settings::DAY;

const MANY_PAGES: i64 = 10;
const SEVERAL_WIKIS: usize = 3;
/// Losses on one farm that are this close together are one event, with one alert.
pub const ONE_EVENT: Duration = DAY;
/// How long the dashboard's first line mentions a wiki that has not got its pages back.
pub const SHOWN_FOR: Duration = DAY.saturating_mul(7);

/// Whether a sitemap that drops `lost` of the `listed` pages has lost most of them.
pub fn is_most(lost: i64, listed: i64) -> bool {
    2 * lost > listed
}

/// Whether a loss is large enough to report. `wikis` is how many wikis of the farm have lost most
/// of their pages in this event.
pub fn is_reported(lost: i64, wikis: usize) -> bool {
    lost >= MANY_PAGES || wikis >= SEVERAL_WIKIS
}
