//! Read marks, which record what a reader has read and when they said so. Their text form is a
//! storage format, kept in browsers and in the database.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// Beyond this many runs, the oldest become one run that is read.
const MOST_RUNS: usize = 50_000;
/// The most positions that [`Marks::unread_region`] lists one by one.
const MOST_LISTED: i64 = 5_000;
/// No stamp is higher, so that adding to one cannot overflow.
const LAST_STAMP: i64 = 1 << 60;

/// The first and the last of some consecutive positions.
pub type Range = (i64, i64);

/// Positions that the reader acted on at one time.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
struct Run {
    first: i64,
    last: i64,
    /// Twice the time of the action, plus one if it marked them as read. The higher stamp wins.
    stamp: i64,
}

impl Run {
    fn is_read(&self) -> bool {
        self.stamp % 2 == 1
    }
}

fn run_at(runs: &[Run], position: i64) -> Option<&Run> {
    runs.get(runs.partition_point(|run| run.last < position)).filter(|run| run.first <= position)
}

/// A reader's read marks. They name items by position, so an item that is edited again becomes
/// unread again, in every river at once.
#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Marks {
    /// Where counting began. An item at or below it is read, unless a run says otherwise.
    pub floor: i64,
    /// In ascending order, and without overlap.
    runs: Vec<Run>,
}

impl Marks {
    pub fn from_floor(floor: i64) -> Self {
        Self { floor, runs: Vec::new() }
    }

    pub fn is_read(&self, position: i64) -> bool {
        run_at(&self.runs, position).map_or(position <= self.floor, Run::is_read)
    }

    /// Returns the highest position that these marks speak of.
    pub fn highest(&self) -> i64 {
        self.runs.last().map_or(0, |run| run.last).max(self.floor)
    }

    /// Marks positions as read or unread. The action counts as later than every one that is known
    /// here, even if this device's clock is slow.
    pub fn set(&mut self, ranges: impl IntoIterator<Item = Range>, is_read: bool, now: i64) {
        let at = self.runs.iter().map(|run| run.stamp / 2 + 1).fold(now, i64::max);
        let stamp = (2 * at).min(LAST_STAMP) + i64::from(is_read);
        let mut runs =
            Vec::from_iter(ranges.into_iter().map(|(first, last)| Run { first, last, stamp }));
        runs.sort_unstable_by_key(|run| run.first);
        self.overlay(&runs);
    }

    /// Takes in another device's marks. The lower floor stays, since a floor is only a first visit.
    pub fn merge(&mut self, other: &Self) {
        self.floor = self.floor.min(other.floor);
        self.overlay(&other.runs);
    }

    fn overlay(&mut self, more: &[Run]) {
        let mut edges =
            Vec::from_iter(self.runs.iter().chain(more).flat_map(|run| [run.first, run.last + 1]));
        edges.sort_unstable();
        edges.dedup();
        let mut runs: Vec<Run> = Vec::new();
        for pair in edges.windows(2) {
            let (first, last) = (pair[0], pair[1] - 1);
            let stamp_in = |runs| run_at(runs, first).map(|run| run.stamp);
            match (stamp_in(&self.runs).max(stamp_in(more)), runs.last_mut()) {
                (None, _) => {}
                (Some(stamp), Some(run)) if run.stamp == stamp && run.last + 1 == first => {
                    run.last = last
                }
                (Some(stamp), _) => runs.push(Run { first, last, stamp }),
            }
        }
        self.runs = runs;
        if let Some(excess) = self.runs.len().checked_sub(MOST_RUNS + 1) {
            self.cover((self.runs[0].first.min(self.floor + 1), self.runs[excess + 1].last));
        }
    }

    /// Makes a range one run that is read, and no later than the latest action in it.
    fn cover(&mut self, (first, last): Range) {
        let within = self.runs.iter().filter(|run| run.first <= last && first <= run.last);
        let stamp = within.map(|run| run.stamp).fold(0, i64::max) | 1;
        self.overlay(&[Run { first, last, stamp }]);
    }

    /// Joins the marks up to a position below which the reader has nothing left to read, so that
    /// they stay small and counting starts higher.
    pub fn settle(&mut self, position: i64) {
        let above = self.unread_region().0;
        if position > above {
            self.cover((above + 1, position));
        }
    }

    /// Returns where unread items can be: above a position, and at some positions below it.
    pub fn unread_region(&self) -> (i64, Vec<i64>) {
        let (mut above, mut listed) = (self.floor, Vec::new());
        for run in &self.runs {
            if run.first > above + 1 {
                break;
            }
            if !run.is_read() {
                if run.last - run.first >= MOST_LISTED - listed.len() as i64 {
                    return (run.first - 1, listed);
                }
                listed.extend(run.first..=run.last);
            }
            above = above.max(run.last);
        }
        (above, listed)
    }

    /// Returns the text of these marks without their times, which counting does not need.
    pub fn for_counting(&self) -> String {
        let runs = self.runs.iter().map(|run| Run { stamp: run.stamp % 2, ..*run }).collect();
        Self { floor: self.floor, runs }.to_string()
    }
}

/// Writes `v` and the floor, then each run's distance from the one before, its length and its stamp,
/// all in hexadecimal. A final `-` shows that the text was not cut short.
impl fmt::Display for Marks {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "v{:x}", self.floor)?;
        let mut below = -1;
        for Run { first, last, stamp } in &self.runs {
            write!(out, ".{:x}_{:x}_{stamp:x}", first - below, last - first)?;
            below = *last;
        }
        out.write_str("-")
    }
}

fn parse(text: &str) -> Option<Marks> {
    let number =
        |text: &str| i64::from_str_radix(text, 16).ok().filter(|it| (0..i64::MAX).contains(it));
    let is_timed = text.starts_with('v');
    let mut steps = text.strip_suffix('-')?[usize::from(is_timed)..].split('.');
    let mut marks = Marks::from_floor(number(steps.next()?)?);
    let mut below = if is_timed { -1 } else { marks.floor };
    for step in steps {
        let [distance, length, stamp] = match is_timed {
            true => step.split('_').map(number).collect::<Option<Vec<_>>>()?.try_into().ok()?,
            // Earlier releases wrote only the distance to each position that was read.
            false => [number(step)?, 0, 1],
        };
        let first = below.checked_add(distance).filter(|first| *first > below)?;
        below =
            first.checked_add(length).filter(|last| *last < i64::MAX && stamp <= LAST_STAMP + 1)?;
        marks.runs.push(Run { first, last: below, stamp });
    }
    Some(marks)
}

impl FromStr for Marks {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        parse(text).ok_or("the read marks are damaged")
    }
}

impl TryFrom<String> for Marks {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Marks> for String {
    fn from(marks: Marks) -> Self {
        marks.to_string()
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    use super::*;

    fn marks() -> impl Strategy<Value = Marks> {
        (0..40_i64, vec((0..60_i64, 0..9_i64, any::<bool>(), 0..20_i64), 0..9)).prop_map(
            |(floor, acts)| {
                let mut marks = Marks::from_floor(floor);
                acts.into_iter().for_each(|(first, more, is_read, now)| {
                    marks.set([(first, first + more)], is_read, now)
                });
                marks
            },
        )
    }

    fn merged(mut one: Marks, other: &Marks) -> Marks {
        one.merge(other);
        one
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn marks_come_back_from_their_text_and_from_no_part_of_it(marks in marks(), cut in 1..9_usize) {
            let text = marks.to_string();
            prop_assert!(text[..text.len().saturating_sub(cut)].parse::<Marks>().is_err());
            prop_assert_eq!(text.parse(), Ok(marks));
        }

        #[test]
        fn the_order_of_merging_does_not_matter(a in marks(), b in marks(), c in marks()) {
            prop_assert_eq!(merged(merged(a.clone(), &b), &c), merged(merged(merged(c, &a), &b), &a));
        }

        #[test]
        fn the_unread_region_is_exact_below_its_edge_and_settling_spares_it(mut marks in marks(), position in 0..70_i64) {
            let (above, listed) = marks.unread_region();
            prop_assert_eq!(&Vec::from_iter((0..=above).filter(|it| !marks.is_read(*it))), &listed);
            let before = marks.clone();
            marks.settle(position);
            for it in 0..70 {
                prop_assert_eq!(marks.is_read(it), before.is_read(it) || (above + 1..=position).contains(&it));
            }
        }
    }

    #[test]
    fn the_text_of_earlier_releases_means_what_it_did() {
        let marks: Marks = "a.2.3-".parse().unwrap();
        assert_eq!(Vec::from_iter((9..18).filter(|it| marks.is_read(*it))), [9, 10, 12, 15]);
    }

    #[test]
    fn past_the_cap_the_oldest_marks_are_joined() {
        let mut marks = Marks::default();
        marks.set((1..=MOST_RUNS as i64 + 2).map(|n| (2 * n, 2 * n)), true, 1);
        assert_eq!(
            (marks.runs.len(), marks.is_read(5), marks.is_read(7)),
            (MOST_RUNS, true, false)
        );
    }
}
