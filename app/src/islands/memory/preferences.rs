//! Storing a reader's preferences. Each has its own storage key, so damage to one spares the
//! others.

use leptos::prelude::*;

use super::{
    storage::{self, Trouble, recall, remember},
    toast,
};
use crate::data::preferences::{Preferences, origin};

pub fn watch() -> RwSignal<Preferences> {
    storage::watch(load)
}

pub fn load() -> Preferences {
    let is_sound = |is_sound: bool| {
        if !is_sound {
            storage::report(Trouble::DamagedChoices);
        }
        is_sound
    };
    let list = |key, fits: fn(&str) -> bool| {
        recall(key)
            .split_whitespace()
            .filter(|word| is_sound(fits(word)))
            .map(String::from)
            .collect()
    };
    let own_wiki = recall("own-wiki");
    let saved = recall("saved");
    let rivers = serde_json::from_str(&saved).ok();
    is_sound(saved.is_empty() || rivers.is_some());
    Preferences {
        following: list("following", is_a_host),
        muted: list("muted", is_a_host),
        hidden: list("hidden", |word| word.parse::<model::Noise>().is_ok()),
        own_wiki: origin(&own_wiki).unwrap_or_default(),
        saved: rivers.unwrap_or_default(),
        marks_by_hand: !recall("marks-by-hand").is_empty(),
    }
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
    remember("following", &mine.following.join(" "));
    remember("muted", &mine.muted.join(" "));
    remember("hidden", &mine.hidden.join(" "));
    remember("own-wiki", &mine.own_wiki);
    remember("saved", &serde_json::to_string(&mine.saved).unwrap_or_default());
    remember("marks-by-hand", if mine.marks_by_hand { "yes" } else { "" });
    true
}

/// Checks a stored host name, because one name that the server refuses would make a whole river
/// fail.
fn is_a_host(word: &str) -> bool {
    let is_label = |label: &str| {
        !label.is_empty() && label.bytes().all(|c| c.is_ascii_alphanumeric() || b"-_".contains(&c))
    };
    let (name, has_port) = match word.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => (name, true),
        _ => (word, false),
    };
    name.starts_with('[') && name.ends_with(']')
        || name.split('.').all(is_label) && (has_port || name.contains('.') || name == "localhost")
}
