//! Storing a reader's preferences, each with the time at which it was chosen.

use leptos::prelude::*;
use model::reading::{MUTED, Reading};

use super::{
    storage::{self, Trouble, recall, remember},
    sync, toast,
};
use crate::{data::preferences::Preferences, islands::browser, ui::time::DAY};

/// The keys under which earlier releases stored each kind of choice.
const FORMER_KEYS: [&str; 6] =
    ["following", "muted", "hidden", "own-wiki", "saved", "marks-by-hand"];

pub fn watch() -> RwSignal<Preferences> {
    storage::watch(load)
}

fn from_json<T: serde::de::DeserializeOwned>(text: &str) -> Vec<T> {
    let parsed = serde_json::from_str(text).ok();
    if parsed.is_none() && !text.is_empty() {
        storage::report(Trouble::DamagedChoices);
    }
    parsed.unwrap_or_default()
}

/// Returns a reading that holds the stored choices and no marks.
pub(super) fn stored() -> Reading {
    let [following, muted, hidden, own_wiki, saved, by_hand] = FORMER_KEYS.map(recall);
    let [following, muted, hidden] = [following, muted, hidden]
        .map(|words| words.split_whitespace().map(String::from).collect());
    let (saved, marks_by_hand) = (from_json(&saved), !by_hand.is_empty());
    let former =
        Preferences { following, muted, hidden, own_wiki, saved, marks_by_hand, list_id: None };
    // Choices without a time count as older than all others, and keep their order.
    let mut reading = Reading::default();
    for ((key, value), at) in former.choices().into_iter().zip(1..) {
        reading.choices.push(model::reading::Choice { key, at, value: Some(value) });
    }
    reading.merge(Reading { marks: None, choices: from_json(&recall("choices")) });
    reading
}

pub(super) fn store(reading: &Reading) {
    let json = serde_json::to_string(&reading.choices).ok().filter(|_| !reading.choices.is_empty());
    remember("choices", &json.unwrap_or_default());
    if storage::trouble() != Some(Trouble::Full) {
        FORMER_KEYS.into_iter().for_each(|key| remember(key, ""));
    }
}

pub fn load() -> Preferences {
    let (mine, is_damaged) = Preferences::of(&stored());
    if is_damaged {
        storage::report(Trouble::DamagedChoices);
    }
    Preferences { list_id: sync::list_id(), ..mine }
}

/// Whether something was muted or hidden within a day, and so may yet be taken back.
pub(super) fn has_lately_narrowed() -> bool {
    let narrows = |key: &str| matches!(key.split(' ').next(), Some(MUTED | "hidden"));
    stored()
        .choices
        .iter()
        .any(|it| narrows(&it.key) && it.value.is_some() && it.at > browser::now() - DAY)
}

/// Applies a change, and returns whether it was made. A change that exceeds a limit is refused, and
/// the reader is told.
pub fn change(edit: impl FnOnce(&mut Preferences)) -> bool {
    let mut mine = load();
    let was_within_limits = mine.excess().is_none();
    edit(&mut mine);
    if let Some(why) = mine.excess().filter(|_| was_within_limits) {
        toast::say(why);
        return false;
    }
    let mut reading = stored();
    reading.choose(mine.choices(), browser::now());
    store(&reading);
    true
}
