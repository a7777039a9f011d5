//! Counting what a reader has not read.

use app::data::{
    preferences::MOST_SAVED,
    unread::{Counts, Tally},
};
use policy::settings::DAY;
use protocol::marks::Marks;
use service::{
    ErrorKind,
    river::{Read, RiverQuery},
};

use super::Caller;

/// The most rivers counted at once: the saved rivers, plus Everything, Following and My wiki.
const MOST_RIVERS: usize = MOST_SAVED + 3;
/// A visitor to the demo arrives as if they had been away.
const DEMO_DAYS_AWAY: u32 = 14;

impl Caller {
    /// Parses the reader's read marks. If they are missing or invalid, returns a new reader's read
    /// marks and the time at which those begin.
    pub(super) async fn marks(&self, text: &str) -> service::Result<(Marks, Option<i64>)> {
        let rivers = &self.services.rivers;
        let now = self.services.base.now();
        let highest = rivers.highest_valid_mark().await?;
        if let Some(own) = text.parse::<Marks>().ok().filter(|marks| marks.highest() <= highest) {
            return Ok((own, None));
        }
        let left_at = self.is_demo.then(|| now - DEMO_DAYS_AWAY * DAY);
        Ok((
            Marks::from_floor(rivers.floor(self.viewer, left_at).await?),
            Some(left_at.unwrap_or(now).0),
        ))
    }

    pub(super) async fn count(
        &self,
        queries: &str,
        marks: &str,
        ceiling: Option<i64>,
        names_wikis: bool,
    ) -> service::Result<Counts> {
        let top = self.services.rivers.top(self.viewer).await?;
        let (marks, began) = self.marks(marks).await?;
        let mut rivers = Vec::new();
        for query in queries.split('\n').take(MOST_RIVERS) {
            rivers.push(
                match self.tally(query, Read { marks: &marks, ceiling }, names_wikis).await {
                    Err(error) if error.kind == ErrorKind::Unavailable => return Err(error),
                    tally => tally.ok(),
                },
            );
        }
        Ok(Counts {
            rivers,
            top,
            now: self.services.base.now().0,
            start: began.map(|at| (marks.floor, at)),
        })
    }

    async fn tally(
        &self,
        query: &str,
        read: Read<'_>,
        names_wikis: bool,
    ) -> service::Result<Tally> {
        let rivers = &self.services.rivers;
        let scope = rivers.scope(&RiverQuery::parse(query)?).await?;
        let tally = rivers.tally(&scope, read, names_wikis).await?;
        Ok(Tally {
            count: tally.count,
            is_partial: tally.is_partial,
            settled: tally.settled,
            wiki_count: tally.wiki_count,
            wikis: tally.wikis.into_iter().map(|(host, count)| (host.to_string(), count)).collect(),
        })
    }
}
