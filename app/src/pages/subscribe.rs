//! The menu of a river's feeds.

use leptos::prelude::*;

use crate::{islands::reader::feeds::Feeds, ui::menu::menu};

/// From the words and address of each feed or export.
pub(crate) fn subscribe(feeds: Vec<(String, String)>) -> Option<AnyView> {
    (!feeds.is_empty()).then(|| menu("Subscribe", view! { <Feeds feeds /> }.into_any()))
}
