//! Limits on the size of a roster, and on how much visitors may store, since they have no accounts.

use std::time::Duration;

use protocol::roster::{LONGEST_TEXT, MOST_MEMBERS, MOST_PAGES};

use crate::settings::DAY;

pub const MOST_VISITORS_ROSTERS: i64 = 2_000;
/// This allows a class behind one IP address to make one roster each.
pub const NEW_ROSTERS_A_DAY: u32 = 30;
pub const SAVES_A_MINUTE: u32 = 30;
/// Every save invalidates cached responses, so all visitors together have a limit too.
pub const ALL_SAVES_A_MINUTE: u32 = 120;
/// How many unknown hosts one client's rosters can make us try in a day.
pub const NEW_HOSTS_A_DAY: u32 = 200;
/// The most wiki rosters that only visitors' rosters include and that were never fetched. Each one
/// delays the refreshing of the others.
pub const MOST_UNFETCHED_INCLUDES: usize = 20;
/// An unlisted roster that nobody has used for this long is deleted.
pub const KEPT_UNUSED: Duration = DAY.saturating_mul(365);
pub const MOST_VERSIONS: usize = 100;

/// The size limits of one roster.
#[derive(Clone, Copy, Debug)]
pub struct Caps {
    pub bytes: usize,
    pub sites: usize,
    /// The most `ROSTER` and `REFERENCES` lines.
    pub includes: usize,
    pub categories: usize,
    /// The most bytes in all its versions together.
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
