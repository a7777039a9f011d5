//! How much a roster may hold, and how much visitors may keep, who have no account to answer for it.

use std::time::Duration;

use protocol::roster::{LONGEST_TEXT, MOST_MEMBERS, MOST_PAGES};

use crate::settings::DAY;

pub const MOST_VISITORS_ROSTERS: i64 = 2_000;
/// A class behind one address can make one each.
pub const NEW_ROSTERS_A_DAY: u32 = 30;
pub const SAVES_A_MINUTE: u32 = 30;
/// Every save drops the answers that were ready, so all visitors together are held too.
pub const ALL_SAVES_A_MINUTE: u32 = 120;
/// How many hosts that are not known here one client's rosters can have tried.
pub const NEW_HOSTS_A_DAY: u32 = 200;
/// Wiki rosters that only visitors' rosters name, and that were never read. Each costs the others a turn to be refreshed.
pub const MOST_UNFETCHED_INCLUDES: usize = 20;
/// After which an unlisted roster that nobody has used is dropped.
pub const KEPT_UNUSED: Duration = DAY.saturating_mul(365);
pub const MOST_VERSIONS: usize = 100;

/// Of one roster.
#[derive(Clone, Copy, Debug)]
pub struct Caps {
    pub bytes: usize,
    pub sites: usize,
    /// `ROSTER` and `REFERENCES` lines.
    pub includes: usize,
    pub categories: usize,
    /// Of all its versions together.
    pub history_bytes: usize,
}

impl Caps {
    pub fn of(is_visitors: bool) -> Self {
        match is_visitors {
            true => Self {
                bytes: 64_000,
                sites: 1_000,
                includes: 10,
                categories: 200,
                history_bytes: 500_000,
            },
            false => Self {
                bytes: LONGEST_TEXT,
                sites: MOST_MEMBERS,
                includes: MOST_PAGES,
                categories: usize::MAX,
                history_bytes: usize::MAX,
            },
        }
    }

    /// How many versions are kept, given their sizes from the newest back.
    pub fn versions_kept(self, sizes: impl IntoIterator<Item = usize>) -> usize {
        let mut total = 0;
        let fits = |size: &usize| {
            total += size;
            total <= self.history_bytes
        };
        sizes.into_iter().take(MOST_VERSIONS).take_while(fits).count()
    }
}
