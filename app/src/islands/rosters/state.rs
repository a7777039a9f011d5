//! The editor's state: its rows, their undo history, and the draft that the browser keeps.

use leptos::{
    prelude::*,
    task::{spawn_local, tick},
};
use wasm_bindgen::JsCast;
use web_sys::HtmlInputElement;

use super::arranging::{position_of, with_members};
use crate::{
    data::rosters::{Draft, Row, TableChoice},
    islands::{browser, memory::storage},
};

pub const UNNAMED: &str = "New category";
const MOST_UNDONE: usize = 50;

/// The editor's signals. The title, the markup, the revision and the token are in the form's own
/// fields.
#[derive(Clone, Copy)]
pub struct State {
    pub rows: RwSignal<Vec<Row>>,
    pub earlier: RwSignal<Vec<Vec<Row>>>,
    pub shows_markup: RwSignal<bool>,
    /// Whether the rows have changed since the markup was written.
    pub is_markup_stale: StoredValue<bool>,
    /// The category that new wikis join.
    pub into: RwSignal<Option<u32>>,
    /// How many rows are ticked. The boxes themselves say which.
    pub ticked: RwSignal<usize>,
    pub table: RwSignal<Option<TableChoice>>,
    pub said: RwSignal<String>,
    pub trouble: RwSignal<Option<Trouble>>,
    /// The number of the request under way, and how many requests have been queued.
    pub turns: StoredValue<(u32, u32)>,
    pub origins: StoredValue<Vec<String>>,
    draft_key: &'static str,
    /// The draft as this tab last stored it.
    kept: StoredValue<String>,
    last_id: StoredValue<u32>,
}

#[derive(Clone, PartialEq)]
pub struct Trouble {
    pub words: String,
    pub needs_sign_in: bool,
}

impl From<&str> for Trouble {
    fn from(words: &str) -> Self {
        Self { words: words.into(), needs_sign_in: false }
    }
}

/// Finds a field of the form. A text area is cast to an input too, since its `value` works the same
/// way.
pub fn field(name: &str) -> Option<HtmlInputElement> {
    browser::first(&format!(".roster-form [name={name}]")).map(JsCast::unchecked_into)
}

pub fn value_of(name: &str) -> String {
    field(name).map(|field| field.value()).unwrap_or_default()
}

pub fn fill(name: &str, value: &str) {
    field(name).inspect(|field| field.set_value(value));
}

/// Runs `act` as soon as the view has been updated. Waiting for a frame could let another key press
/// in first.
fn once_drawn(act: Box<dyn FnOnce()>) {
    spawn_local(async {
        tick().await;
        act();
    });
}

pub fn focus_soon(selector: String) {
    once_drawn(Box::new(move || _ = browser::first(&selector).map(|element| element.focus())));
}

fn own_tab() -> Option<web_sys::Storage> {
    window().session_storage().ok()?
}

pub fn id_of(element: &web_sys::Element) -> Option<u32> {
    element.closest("[data-row]").ok()??.get_attribute("data-row")?.parse().ok()
}

/// Returns the rows that are ticked. A category counts only while all its members do.
pub fn ticked_ids(state: State) -> Vec<u32> {
    let ticked = |rows| browser::all(rows).into_iter().filter_map(|tick| id_of(&tick));
    let mut ids = Vec::from_iter(ticked(".roster-rows .entry-row :checked"));
    for category in ticked(".roster-rows .category-row :checked") {
        if with_members(&state.rows.read_untracked(), category)
            .iter()
            .skip(1)
            .all(|id| ids.contains(id))
        {
            ids.push(category);
        }
    }
    ids
}

/// Returns the rows that move with this one: all ticked rows if it is ticked, or else itself and
/// its members.
pub fn moving_with(state: State, id: u32) -> Vec<u32> {
    Some(ticked_ids(state))
        .filter(|ticked| ticked.contains(&id))
        .unwrap_or_else(|| with_members(&state.rows.read_untracked(), id))
}

impl State {
    /// `draft_key` names the roster in the browser's storage.
    pub fn new(draft_key: &'static str) -> Self {
        Self {
            rows: RwSignal::default(),
            earlier: RwSignal::default(),
            shows_markup: RwSignal::default(),
            is_markup_stale: StoredValue::default(),
            into: RwSignal::default(),
            ticked: RwSignal::default(),
            table: RwSignal::default(),
            said: RwSignal::default(),
            trouble: RwSignal::default(),
            turns: StoredValue::default(),
            origins: StoredValue::default(),
            draft_key,
            kept: StoredValue::default(),
            last_id: StoredValue::default(),
        }
    }

    /// Makes one change that can be undone. `change` returns a message that says what it did.
    pub fn edit(self, change: impl FnOnce(&mut Vec<Row>) -> String) {
        let mut rows = self.rows.get_untracked();
        self.said.set(change(&mut rows));
        self.step_to(rows);
    }

    fn step_to(self, rows: Vec<Row>) {
        let before = self.rows.get_untracked();
        self.show(rows);
        if *self.rows.read_untracked() != before {
            self.mark_step(before);
            self.note_change();
        }
    }

    pub fn mark_step(self, before: Vec<Row>) {
        let mut earlier = self.earlier.write();
        if earlier.len() == MOST_UNDONE {
            earlier.remove(0);
        }
        earlier.push(before);
    }

    pub fn undo(self) {
        let Some(rows) = self.earlier.write().pop() else { return };
        self.show(rows);
        self.note_change();
        self.said.set("Undone.".into());
    }

    /// Shows these rows. One that is already drawn keeps its id, and so its element, its tick and
    /// the focus.
    pub fn show(self, mut rows: Vec<Row>) {
        let mut drawn = self.rows.get_untracked();
        // Going from the end, an unchanged row is found at once and removed at no cost.
        for row in rows.iter_mut().rev() {
            row.line = 0;
            let is_same =
                |old: &Row| old.label == row.label && *old == Row { id: old.id, ..row.clone() };
            row.id = match drawn.iter().rposition(is_same) {
                Some(index) => drawn.remove(index).id,
                None => {
                    *self.last_id.write_value() += 1;
                    self.last_id.get_value()
                }
            };
        }
        if self.into.get_untracked().is_some_and(|id| position_of(&rows, id).is_none()) {
            let name = self.joined_category();
            self.into.set(
                rows.iter().find(|row| row.is_category() && row.label == name).map(|row| row.id),
            );
        }
        self.rows.set(rows);
        // An element that is moved loses the focus, so the focus is restored afterwards.
        let focused = browser::first(".roster-rows :focus");
        once_drawn(Box::new(move || {
            focused.inspect(|element| _ = element.focus());
            self.ticked.set(ticked_ids(self).len());
        }));
    }

    /// Returns the name of the category in [`State::into`], or an empty string. An addition reads
    /// it at once, since its request may run later.
    pub fn joined_category(self) -> String {
        let rows = self.rows.read_untracked();
        self.into
            .get_untracked()
            .and_then(|id| position_of(&rows, id))
            .map(|index| rows[index].label.clone())
            .unwrap_or_default()
    }

    pub fn note_change(self) {
        self.is_markup_stale.set_value(true);
        self.keep();
    }

    pub fn keep(self) {
        let draft = Draft {
            title: value_of("title"),
            rows: self.rows.get_untracked(),
            markup: self.shows_markup.get_untracked().then(|| value_of("text")),
            revision: value_of("revision"),
            form: value_of("form"),
            names: value_of("names"),
            origins: self.origins.get_value(),
        };
        self.kept.set_value(serde_json::to_string(&draft).unwrap_or_default());
        self.store();
    }

    /// Stores the draft for this tab, and for whichever tab opens the roster next.
    pub fn store(self) {
        let draft = self.kept.get_value();
        if !draft.is_empty() {
            storage::remember(self.draft_key, &draft);
            own_tab().inspect(|tab| _ = tab.set_item(self.draft_key, &draft));
        }
    }

    pub fn recall(self) -> Option<Draft> {
        let own = own_tab().and_then(|tab| tab.get_item(self.draft_key).ok()?);
        self.kept.set_value(own.unwrap_or_else(|| storage::recall(self.draft_key)));
        serde_json::from_str(&self.kept.read_value()).ok()
    }

    /// Deletes this tab's draft. A draft that another tab stored is kept.
    pub fn forget(self) {
        if storage::recall(self.draft_key) == *self.kept.read_value() {
            storage::remember(self.draft_key, "");
        }
        own_tab().inspect(|tab| _ = tab.remove_item(self.draft_key));
        self.kept.set_value(String::new());
    }
}
