//! Links to a river's feeds and exports, filtered to leave out what the reader mutes or hides.

use leptos::prelude::*;

use crate::islands::{
    boxed::{changing, effect},
    browser,
    memory::preferences,
};
use crate::{data::preferences::joined, ui::base_path::at};

/// Lists the feeds, each given as a label and an address.
#[island]
pub fn Feeds(feeds: Vec<(String, String)>) -> impl IntoView {
    let mine = preferences::watch();
    let feeds = StoredValue::new(feeds);
    let zone = RwSignal::new(String::new());
    effect(move || zone.set(browser::zoned("")));
    let narrowed = Memo::new(move |_| {
        let narrow = |(words, href): (String, String)| (words, mine.read().narrow_feed(&href));
        Vec::from_iter(feeds.get_value().into_iter().map(narrow))
    });
    let link = move |(words, href): (String, String)| {
        // Only a digest has days. Another feed would lose its hub by a longer address.
        let has_days = href.contains("digest=") && !href.contains("tz=");
        let href = if has_days { joined(&href, &zone.read()) } else { href };
        view! { <li><a href=at(href)>{words}</a></li> }
    };
    let hint = move || match narrowed.get() == feeds.get_value() {
        true => "Copy a link’s address into your feed reader.",
        false => {
            "Copy a link’s address into your feed reader. It goes by what you follow, mute or hide."
        }
    };
    view! {
        <ul>{changing(move || narrowed.get().into_iter().map(link).collect_view())}</ul>
        <p class="hint">{hint}</p>
    }
}
