//! Links to a river's feeds and exports, filtered to leave out what the reader mutes or hides.

use leptos::prelude::*;

use crate::islands::{boxed::changing, memory::preferences};
use crate::ui::base_path::at;

/// Lists the feeds, each given as a label and an address.
#[island]
pub fn Feeds(feeds: Vec<(String, String)>) -> impl IntoView {
    let mine = preferences::watch();
    let feeds = StoredValue::new(feeds);
    let narrowed = Memo::new(move |_| {
        let narrow = |(words, href): (String, String)| (words, mine.read().narrow_feed(&href));
        Vec::from_iter(feeds.get_value().into_iter().map(narrow))
    });
    let link = |(words, href): (String, String)| view! { <li><a href=at(href)>{words}</a></li> };
    let hint = move || match narrowed.get() == feeds.get_value() {
        true => "Copy a link’s address into your feed reader.",
        false => {
            "Copy a link’s address into your feed reader. It leaves out what you mute or hide."
        }
    };
    view! {
        <ul>{changing(move || narrowed.get().into_iter().map(link).collect_view())}</ul>
        <p class="hint">{hint}</p>
    }
}
