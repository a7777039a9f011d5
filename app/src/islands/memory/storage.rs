//! Access to local storage. A value that the browser refuses to store is kept in memory while the
//! page lives, and the reader is told.

use std::cell::{Cell, RefCell};

use leptos::prelude::*;

use crate::islands::{boxed::effect, browser};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trouble {
    Forbidden,
    Full,
    DamagedMarks,
    DamagedChoices,
}

thread_local! {
    static UNSAVED: RefCell<Vec<(&'static str, String)>> = const { RefCell::new(Vec::new()) };
    static TROUBLE: Cell<Option<Trouble>> = const { Cell::new(None) };
}

fn storage() -> Option<web_sys::Storage> {
    let storage = window().local_storage().ok().flatten();
    if storage.is_none() {
        report(Trouble::Forbidden);
    }
    storage
}

/// Returns the value stored under `key`, or an empty string.
pub fn recall(key: &'static str) -> String {
    let unsaved =
        UNSAVED.with_borrow(|unsaved| unsaved.iter().find(|(own, _)| *own == key).cloned());
    let stored = || {
        storage()?
            .get_item(&format!("tributary.{key}"))
            .inspect_err(|_| report(Trouble::Forbidden))
            .ok()?
    };
    unsaved.map(|(_, value)| value).or_else(stored).unwrap_or_default()
}

pub fn remember(key: &'static str, value: &str) {
    if recall(key) == value {
        return;
    }
    let name = format!("tributary.{key}");
    let written = storage().map(|storage| {
        if value.is_empty() { storage.remove_item(&name) } else { storage.set_item(&name, value) }
    });
    UNSAVED.with_borrow_mut(|unsaved| {
        unsaved.retain(|(own, _)| *own != key);
        unsaved.extend((written != Some(Ok(()))).then(|| (key, value.to_owned())));
    });
    if let Some(Err(_)) = written {
        report(Trouble::Full);
    }
    tell_islands();
}

/// Records a storage problem to show to the reader. Only the first one is kept.
pub fn report(trouble: Trouble) {
    if TROUBLE.get().is_none() {
        TROUBLE.set(Some(trouble));
        tell_islands();
    }
}

pub fn trouble() -> Option<Trouble> {
    TROUBLE.get()
}

/// Sends a `storage` event to this tab, since the browser sends one only to other tabs. The event
/// is deferred because an island may be in the middle of loading.
fn tell_islands() {
    queue_microtask(|| browser::announce("storage"));
}

/// Returns a signal that holds the default until the island is hydrated, and then follows `load`.
pub fn watch<T: Default + PartialEq + Send + Sync + 'static>(load: fn() -> T) -> RwSignal<T> {
    let value = RwSignal::new(T::default());
    let follow = move || {
        let fresh = load();
        if value.with_untracked(|held| *held != fresh) {
            value.set(fresh);
        }
    };
    effect(move || {
        follow();
        browser::on("storage", follow);
        // A page restored from the back/forward cache has missed the `storage` events.
        browser::on("pageshow", follow);
    });
    value
}
