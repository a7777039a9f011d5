//! Leptos compiles an effect, a changing view or a list anew for each closure that it is given.
//! These box the closure first, so that the WASM holds one of each.

use std::hash::{DefaultHasher, Hash, Hasher};

use leptos::prelude::*;

pub fn effect(run: impl FnMut() + 'static) {
    Effect::new(Box::new(run) as Box<dyn FnMut()>);
}

/// Returns a view that is drawn again whenever a signal that it reads changes.
pub fn changing<V: IntoView + 'static>(view: impl Fn() -> V + Send + 'static) -> AnyView {
    (Box::new(move || view().into_any()) as Box<dyn FnMut() -> AnyView + Send>).into_any()
}

/// Returns a list in which a row keeps its elements for as long as it keeps its key.
pub fn keyed<Row: Send + 'static>(
    rows: impl Fn() -> Vec<Row> + Send + 'static,
    key: fn(&Row) -> u64,
    draw: impl Fn(Row) -> AnyView + Copy + Send + 'static,
) -> AnyView {
    type Keyed = (u64, Box<dyn FnOnce() -> AnyView + Send>);
    fn list(rows: Box<dyn Fn() -> Vec<Keyed> + Send>) -> AnyView {
        view! { <For each=rows key=|(key, _)| *key children=|(_, draw)| draw() /> }.into_any()
    }
    let with_key = move |row| -> Keyed { (key(&row), Box::new(move || draw(row))) };
    list(Box::new(move || rows().into_iter().map(with_key).collect()))
}

/// Returns a key that changes with any part of the row, so that a changed row is drawn again.
pub fn by_content(row: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    row.hash(&mut hasher);
    hasher.finish()
}
