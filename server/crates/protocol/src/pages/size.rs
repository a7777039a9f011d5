//! How much an item changed, in words.

use std::iter::Sum;

use foldhash::{HashMap, HashMapExt};
use serde::{Deserialize, Serialize};

use super::{changes::Change, diff::tokens, links::without_links};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Size {
    pub added: i32,
    pub removed: i32,
}

impl Size {
    /// Counts the words added and removed, or returns `None` if no change is known. A word that
    /// only moves within its paragraph is not counted.
    pub fn of(changes: &[Change]) -> Option<Self> {
        let size = |change: &Change| match change {
            Change::Added { text } => Self::between("", text),
            Change::Removed { text } => Self::between(text, ""),
            Change::Changed { before, after } => Self::between(before, after),
            Change::Moved { .. }
            | Change::Picture { .. }
            | Change::Link { .. }
            | Change::More { .. } => Self::default(),
        };
        (!changes.is_empty()).then(|| changes.iter().map(size).sum())
    }

    /// Counts the words added and removed between two texts. A link counts as the words of its
    /// label.
    pub(super) fn between(before: &str, after: &str) -> Self {
        let (before, after) = (without_links(before), without_links(after));
        let mut gains: HashMap<&str, i32> = HashMap::with_capacity(after.len() / 4);
        for (text, gain) in [(&before, -1), (&after, 1)] {
            for word in
                tokens(text).into_iter().filter(|word| word.starts_with(char::is_alphanumeric))
            {
                *gains.entry(word).or_default() += gain;
            }
        }
        gains.into_values().map(|gain| Self { added: gain.max(0), removed: (-gain).max(0) }).sum()
    }

    /// Describes the size, as in "+84 −3 words". The text is empty if no words changed.
    pub fn words(self) -> String {
        match self {
            Self { added: 0, removed: 0 } => String::new(),
            Self { added, removed: 0 } => {
                format!("+{}", crate::text::counted(added as usize, "word"))
            }
            Self { added: 0, removed } => {
                format!("−{}", crate::text::counted(removed as usize, "word"))
            }
            Self { added, removed } => format!("+{added} −{removed} words"),
        }
    }
}

impl Sum for Size {
    fn sum<I: Iterator<Item = Self>>(sizes: I) -> Self {
        sizes.fold(Self::default(), |all, one| Self {
            added: all.added.saturating_add(one.added),
            removed: all.removed.saturating_add(one.removed),
        })
    }
}
