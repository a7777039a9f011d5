//! When a page that could not be read is tried again, and how much is kept of one wiki.

use std::time::Duration;

use crate::settings::Wikis;

/// After this many failed readings, a page is shown as its sitemap has it.
pub const ATTEMPTS_BEFORE_STAND_IN: i32 = 2;
/// From here on a page is tried daily, at the default settings.
const ATTEMPTS_BEFORE_DAILY: i32 = 13;
/// A page that is missing or broken for this many readings is left until its entry changes.
const MOST_ATTEMPTS: i32 = 20;

/// How many of a wiki's newest pages are read out of turn for a visitor.
pub const FIRST_PAGES: usize = 20;
/// Of the pages that have left a wiki's sitemap. The largest real wiki can vanish whole and return.
pub const MOST_UNLISTED: i64 = 20_000;
/// Of those among them that were never read.
pub const MOST_UNLISTED_UNFETCHED: i64 = 1_000;
/// Of a wiki's items that are not their page's latest.
pub const MOST_EARLIER_ITEMS: i64 = 100_000;

/// `is_the_page` if the wiki answered, and the page itself is missing or broken.
pub fn retry_after(attempts: i32, is_the_page: bool, wikis: &Wikis) -> Option<Duration> {
    let factor = if attempts >= ATTEMPTS_BEFORE_DAILY { 24 } else { 1 };
    (!is_the_page || attempts < MOST_ATTEMPTS)
        .then(|| wikis.back_off(attempts).saturating_mul(factor))
}
