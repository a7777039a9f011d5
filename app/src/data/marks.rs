//! Read marks, which record what a reader has read. Their text form is a storage format, kept in
//! the reader's browser.

use std::{fmt, str::FromStr};

/// The most marks kept above the floor. Beyond that, the floor rises to cover the oldest.
const MOST_MARKS: usize = 50_000;

/// A reader's read marks. They name items by position, so an item that is edited again becomes
/// unread again, in every river at once.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marks {
    /// Every item at or below this position counts as read.
    pub floor: i64,
    /// The positions above the floor that have been read, in ascending order.
    read: Vec<i64>,
}

impl Marks {
    pub fn from_floor(floor: i64) -> Self {
        Self { floor, read: Vec::new() }
    }

    pub fn positions(&self) -> &[i64] {
        &self.read
    }

    pub fn is_read(&self, position: i64) -> bool {
        position <= self.floor || self.read.binary_search(&position).is_ok()
    }

    pub fn mark(&mut self, positions: &[i64]) {
        self.read.extend(positions);
        self.read.sort_unstable();
        self.read.dedup();
        let excess = self.read.len().checked_sub(MOST_MARKS + 1);
        self.mark_up_to(excess.map_or(self.floor, |index| self.read[index]));
    }

    pub fn mark_up_to(&mut self, position: i64) {
        self.floor = self.floor.max(position);
        self.read.retain(|read| *read > self.floor);
    }

    /// Marks these positions as unread. Positions at or below the floor stay read.
    pub fn unmark(&mut self, positions: &[i64]) {
        let mut positions = positions.to_vec();
        positions.sort_unstable();
        self.read.retain(|read| positions.binary_search(read).is_err());
    }

    /// Returns these marks plus whatever `other` has read above its own floor.
    pub fn with_those_of(mut self, other: &Self) -> Self {
        self.mark(&other.read);
        self
    }
}

/// Writes the floor and each step up from it in hexadecimal. A final `-` shows that the text was
/// not cut short.
impl fmt::Display for Marks {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:x}", self.floor)?;
        let below = [&self.floor].into_iter().chain(&self.read);
        self.read
            .iter()
            .zip(below)
            .try_for_each(|(position, below)| write!(out, ".{:x}", position - below))?;
        out.write_str("-")
    }
}

impl FromStr for Marks {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const DAMAGED: &str = "the read marks are damaged";
        let mut positions = Vec::new();
        let mut last = 0_i64;
        for step in text.strip_suffix('-').ok_or(DAMAGED)?.split('.') {
            let step = i64::from_str_radix(step, 16)
                .ok()
                .filter(|step| *step >= i64::from(!positions.is_empty()));
            last = step.and_then(|step| last.checked_add(step)).ok_or(DAMAGED)?;
            positions.push(last);
        }
        Ok(Self { floor: positions.remove(0), read: positions })
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn marks_come_back_from_their_text_and_from_no_part_of_it(floor in 0..50_i64, positions in vec(0..i64::MAX, 0..20), cut in 1..9_usize) {
            let mut marks = Marks::from_floor(floor);
            marks.mark(&positions);
            let text = marks.to_string();
            prop_assert!(positions.iter().all(|position| marks.is_read(*position)));
            prop_assert!(text[..text.len().saturating_sub(cut)].parse::<Marks>().is_err());
            prop_assert_eq!(text.parse(), Ok(marks));
        }
    }

    #[test]
    fn past_the_cap_the_oldest_marks_become_the_floor() {
        let mut marks = Marks::default();
        marks.mark(&Vec::from_iter((1..=MOST_MARKS as i64 + 2).map(|n| 2 * n)));
        assert_eq!(
            (marks.floor, marks.positions().len(), marks.is_read(5)),
            (4, MOST_MARKS, false)
        );
    }
}
