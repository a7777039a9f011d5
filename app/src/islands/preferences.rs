//! A reader's choices. They live in the browser, and need no account.

use leptos::prelude::*;

use super::browser;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Preferences {
    pub following: Vec<String>,
    pub muted: Vec<String>,
    /// The origin of the reader's own wiki, or nothing.
    pub own_wiki: String,
}

impl Preferences {
    /// Empty until the island is hydrated, and then kept up with every island in every tab.
    pub fn watch() -> RwSignal<Self> {
        let preferences = RwSignal::new(Self::default());
        Effect::new(move || {
            preferences.set(Self::load());
            browser::on("storage", move || preferences.set(Self::load()));
        });
        preferences
    }

    pub fn load() -> Self {
        let list = |key| browser::recall(key).split_whitespace().map(String::from).collect();
        Self {
            following: list("following"),
            muted: list("muted"),
            own_wiki: browser::recall("own-wiki"),
        }
    }

    pub fn change(edit: impl FnOnce(&mut Self)) {
        let mut preferences = Self::load();
        edit(&mut preferences);
        browser::remember("following", &preferences.following.join(" "));
        browser::remember("muted", &preferences.muted.join(" "));
        browser::remember("own-wiki", &preferences.own_wiki);
        // The browser tells only the other tabs.
        if let Ok(event) = web_sys::Event::new("storage") {
            _ = window().dispatch_event(&event);
        }
    }

    /// Opens another wiki's page beside the reader's own welcome, where it can be forked.
    pub fn open_in_own_wiki(&self, site: &str, slug: &str) -> Option<String> {
        let (_, own_host) = self.own_wiki.split_once("://")?;
        (own_host != site).then(|| format!("{}/view/welcome-visitors/{site}/{slug}", self.own_wiki))
    }
}

pub fn toggle(list: &mut Vec<String>, host: &str) {
    match list.iter().position(|listed| listed == host) {
        Some(index) => _ = list.remove(index),
        None => list.push(host.to_owned()),
    }
}

/// The origin of a wiki, from its name or the address of any of its pages.
pub fn origin(pasted: &str) -> Option<String> {
    let pasted = pasted.trim().to_ascii_lowercase();
    let (scheme, rest) = pasted.split_once("://").unwrap_or(("http", &pasted));
    let host = rest.split(['/', '?', '#']).next()?;
    let is_name = host.starts_with(char::is_alphanumeric)
        && host.chars().all(|c| c.is_alphanumeric() || ".-_:".contains(c));
    (is_name && matches!(scheme, "http" | "https")).then(|| format!("{scheme}://{host}"))
}

/// Where a reader was on their last visit to each of the rivers they read most recently.
pub mod bookmark {
    use super::browser;

    const RIVERS_KEPT: usize = 20;

    pub fn read(query: &str) -> Option<i64> {
        find(&browser::recall("seen"), query)
    }

    pub fn write(query: &str, place: i64) {
        browser::remember("seen", &with_mark(&browser::recall("seen"), query, place));
    }

    pub(super) fn find(stored: &str, query: &str) -> Option<i64> {
        let mut marks = stored.lines().filter_map(|line| line.split_once(' '));
        marks.find(|(_, river)| *river == query)?.0.parse().ok()
    }

    pub(super) fn with_mark(stored: &str, query: &str, place: i64) -> String {
        let mark = format!("{place} {query}");
        let others =
            stored.lines().filter(|line| line.split_once(' ').is_some_and(|(_, of)| of != query));
        let marks: Vec<&str> =
            [mark.as_str()].into_iter().chain(others).take(RIVERS_KEPT).collect();
        marks.join("\n")
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn an_own_wiki_is_taken_as_pasted_but_only_on_the_web() {
        assert_eq!(origin(" My.Wiki.example ").unwrap(), "http://my.wiki.example");
        assert_eq!(origin("https://a.example:8/view/b").unwrap(), "https://a.example:8");
        assert_eq!(origin("javascript://a.example"), None);
        assert_eq!(origin("my wiki"), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn an_own_wiki_is_a_bare_web_origin_whatever_was_pasted(
            pasted in "( |https?://|HTTP://|javascript:|data://)?[aB1é.:]{0,6}[/?#@\\\\\"< ]?.{0,4}",
        ) {
            if let Some(found) = origin(&pasted) {
                let host = found.strip_prefix("http://").or(found.strip_prefix("https://"));
                prop_assert!(host.is_some_and(|host| !host.contains(['/', '?', '#', '@', '\\', '"', '<', ' '])));
                prop_assert_eq!(origin(&found), Some(found));
            }
        }

        #[test]
        fn the_twenty_rivers_read_last_keep_their_latest_marks(visits in vec(("(q=[a-z]{1,2})?", any::<i64>()), 0..60)) {
            let mark = |stored: String, (river, place): &(String, i64)| bookmark::with_mark(&stored, river, *place);
            let stored = visits.iter().fold(String::new(), mark);
            let mut later = std::collections::HashSet::new();
            for (river, place) in visits.iter().rev() {
                if later.insert(river) {
                    prop_assert_eq!(bookmark::find(&stored, river), (later.len() <= 20).then_some(*place));
                }
            }
        }
    }
}
