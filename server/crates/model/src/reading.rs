//! A reading: one reader's marks and choices, as their devices and the server exchange and merge
//! them. This is a storage format.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::marks::Marks;

pub const FOLLOWING: &str = "following";
pub const MUTED: &str = "muted";
/// How many choices that were taken back are remembered, for a device that has been away.
const MOST_TAKEN_BACK: usize = 2_000;

/// Fields are in the order in which two choices of one thing are compared, so the later one wins.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Choice {
    /// What is chosen: a kind such as [`MUTED`], a space, and a name.
    pub key: String,
    pub at: i64,
    /// `None` if the choice was taken back.
    pub value: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct Reading {
    pub marks: Option<Marks>,
    /// One for each key, in descending order.
    pub choices: Vec<Choice>,
}

impl Reading {
    /// Takes in another device's reading. For each item and each choice, the later action wins.
    pub fn merge(&mut self, other: Self) {
        match (&mut self.marks, other.marks) {
            (Some(own), Some(other)) => own.merge(&other),
            (own @ None, other) => *own = other,
            (Some(_), None) => {}
        }
        self.choices.extend(other.choices);
        self.choices.sort_unstable_by(|one, other| other.cmp(one));
        self.choices.dedup_by(|earlier, later| earlier.key == later.key);
        let mut taken_back =
            Vec::from_iter(self.choices.iter().filter(|it| it.value.is_none()).map(|it| it.at));
        taken_back.sort_unstable();
        if let Some(excess) = taken_back.len().checked_sub(MOST_TAKEN_BACK + 1) {
            self.choices.retain(|it| it.value.is_some() || it.at > taken_back[excess]);
        }
    }

    /// Makes these keys and values the choices in force. Only those that change get a new time.
    pub fn choose(&mut self, wanted: Vec<(String, String)>, now: i64) {
        let at = self.choices.iter().map(|it| it.at.saturating_add(1)).fold(now, i64::max);
        let mut standing = Vec::from_iter(self.choices.iter().filter(|it| it.value.is_some()));
        let mut choices = Vec::new();
        for (key, value) in wanted {
            let held = standing
                .iter()
                .position(|it| it.key == key)
                .map(|index| standing.swap_remove(index));
            if held.is_none_or(|held| held.value.as_ref() != Some(&value)) {
                choices.push(Choice { key, at, value: Some(value) });
            }
        }
        choices.extend(standing.into_iter().map(|it| Choice {
            key: it.key.clone(),
            at,
            value: None,
        }));
        self.merge(Self { marks: None, choices });
    }

    /// Returns the name and value of each choice of one kind that is in force, the oldest first.
    pub fn chosen(&self, kind: &str) -> Vec<(&str, &str)> {
        let mut chosen = Vec::from_iter(self.choices.iter().filter_map(|it| {
            Some((it.at, it.key.strip_prefix(kind)?.strip_prefix(' ')?, it.value.as_deref()?))
        }));
        chosen.sort_unstable();
        chosen.into_iter().map(|(_, name, value)| (name, value)).collect()
    }
}

/// What a browser sends to bring itself and the server into step.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Offer {
    /// The stored reading that it last saw, and that reading's revision.
    pub seen: Option<(String, i64)>,
    /// Its own reading, if that has changed since.
    pub reading: Option<Reading>,
}

/// A reading as the server keeps it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Kept {
    /// The read-only id, which names its follows and mutes in an address.
    pub id: String,
    pub revision: i64,
    /// When a device last used it, before this request.
    pub used_at: i64,
    /// `None` if the browser has seen this revision.
    pub reading: Option<Reading>,
}

/// A stored reading's read-only id. A dot and a number may follow, which only make the address
/// differ once the lists do.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ListId(String);

impl ListId {
    pub const LENGTH: usize = 24;

    pub fn id(&self) -> &str {
        &self.0[..Self::LENGTH]
    }
}

impl FromStr for ListId {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (id, number) = text.split_once('.').unwrap_or((text, ""));
        let is_hexadecimal = id.bytes().chain(number.bytes()).all(|byte| byte.is_ascii_hexdigit());
        let is_valid = is_hexadecimal && id.len() == Self::LENGTH && number.len() <= 16;
        is_valid
            .then(|| Self(text.into()))
            .ok_or("this is not a reader's id: copy the whole address")
    }
}

impl fmt::Display for ListId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}
