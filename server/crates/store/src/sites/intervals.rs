//! How the sites' intervals are spread, and how soon edits reach the river.

use std::time::Duration;

use const_format::formatcp;
use protocol::{Pace, Timestamp};

use crate::{
    db::{
        Result, Store,
        hints::NOT_CANDIDATE_UNINDEXED,
        sql::sql,
        words::{INSTANCE, WITHHELD},
    },
    river::items::{TIE_BITS, position_before},
};

/// The longest interval in each band, in seconds. One more band takes all that are longer.
pub const BANDS: [i64; 6] = [15, 60, 300, 1200, 3600, 86_400];
/// How many of the latest items the delays are taken from.
const SAMPLE: i64 = 1000;

/// The condition that a site's interval may be shown. A private wiki's interval would reveal when
/// it was last edited.
pub(super) const SCHEDULED: &str = formatcp!("interval_ms > 0 AND state NOT IN {WITHHELD}");
pub(super) const PACE: &str = formatcp!(
    "CASE WHEN pinned_ms IS NOT NULL THEN '{}' WHEN failures > 0 THEN '{}' WHEN kind = {INSTANCE} THEN '{}' WHEN active THEN '{}' ELSE '{}' END",
    Pace::Pinned.as_str(),
    Pace::Failing.as_str(),
    Pace::Instance.as_str(),
    Pace::Active.as_str(),
    Pace::Asleep.as_str()
);

pub(super) fn band_of_site() -> String {
    let bands = BANDS
        .iter()
        .zip(0..)
        .map(|(most, band)| format!("WHEN interval_ms <= {most}000 THEN {band} "));
    format!("CASE {}ELSE {} END", String::from_iter(bands), BANDS.len())
}

impl Store {
    /// Returns how many sites there are of each band and pace.
    pub async fn interval_spread(&self) -> Result<Vec<(i32, Pace, i64)>> {
        let band = band_of_site();
        let query = format!(
            "SELECT {band}, {PACE}, count(*) FROM sites WHERE {NOT_CANDIDATE_UNINDEXED} AND {SCHEDULED} GROUP BY 1, 2"
        );
        sql!(query).tuples(&self.reader).await
    }

    /// Returns the delay from each recent edit to its entering the river, the shortest first. Items
    /// that were filed at their own past dates are left out.
    pub async fn delays(&self, since: Timestamp) -> Result<Vec<Duration>> {
        let query = format!(
            "SELECT (position >> {TIE_BITS}) - at FROM (SELECT position, at, seq, found_at FROM items WHERE hidden = 0 AND position > ? ORDER BY position DESC LIMIT {SAMPLE}) AS latest
             WHERE seq IS NOT NULL AND position >> {TIE_BITS} >= found_at ORDER BY 1"
        );
        let delays: Vec<i64> = sql!(query, position_before(since)).column(&self.reader).await?;
        Ok(delays.into_iter().map(|ms| Duration::from_millis(ms.max(0).unsigned_abs())).collect())
    }
}
