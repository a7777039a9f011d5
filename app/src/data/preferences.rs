//! A reader's choices, which need no account.

use model::{
    Host, Scheme,
    query::{MOST_SITES, RiverQuery},
};
use serde::{Deserialize, Serialize};

pub const MOST_SAVED: usize = 30;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub following: Vec<String>,
    pub muted: Vec<String>,
    /// The kinds of item that the reader hides, named as in [`model::Noise`].
    pub hidden: Vec<String>,
    /// The origin of the reader's own wiki, or an empty string.
    pub own_wiki: String,
    pub saved: Vec<SavedRiver>,
    /// Whether scrolling past an item leaves it unread.
    pub marks_by_hand: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedRiver {
    pub title: String,
    pub query: String,
}

impl Preferences {
    pub fn own_host(&self) -> Option<&str> {
        Some(self.own_wiki.split_once("://")?.1)
    }

    /// Returns the address that opens another wiki's page beside the reader's own welcome page,
    /// where it can be forked.
    pub fn open_in_own_wiki(&self, site: &str, slug: &str) -> Option<String> {
        (self.own_host()? != site)
            .then(|| format!("{}/view/welcome-visitors/{site}/{slug}", self.own_wiki))
    }

    /// Adds filters to a river's query string that leave out what the reader mutes or hides.
    pub fn narrow(&self, query: &str) -> String {
        let given = RiverQuery::parse(query).unwrap_or_default();
        let mut more = RiverQuery::default();
        if given.sites.len() != 1 {
            more.not_sites = self.muted.iter().flat_map(|site| site.parse()).collect();
            more.not_sites.retain(|site| !given.not_sites.contains(site));
        }
        if !given.is_specific() {
            more.hidden = self.hidden.iter().flat_map(|noise| noise.parse()).collect();
            more.hidden.retain(|noise| !given.hidden.contains(noise));
        }
        joined(query, &more.query_string())
    }

    /// Applies [`Self::narrow`] to a feed's address, if that feed takes filters.
    pub fn narrow_feed(&self, href: &str) -> String {
        let (path, query) = href.split_once('?').unwrap_or((href, ""));
        match path.rsplit('/').next().and_then(|file| file.split_once('.')) {
            Some(("river" | "roster" | "peers", "xml" | "js" | "csv")) => {
                address(path, &self.narrow(query))
            }
            _ => href.to_owned(),
        }
    }

    /// Merges `other` into these preferences, without removing anything from them.
    pub fn take_in(&mut self, other: Self) {
        for (own, more) in [
            (&mut self.following, other.following),
            (&mut self.muted, other.muted),
            (&mut self.hidden, other.hidden),
        ] {
            more.iter().for_each(|word| set(own, word, true));
        }
        for river in other.saved {
            if self.saved.iter().all(|own| own.query != river.query) {
                self.saved.push(river);
            }
        }
        if self.own_wiki.is_empty() {
            self.own_wiki = other.own_wiki;
        }
        self.marks_by_hand |= other.marks_by_hand;
    }

    /// Returns a message for the reader if one of the lists is over its limit.
    pub fn excess(&self) -> Option<String> {
        let lists = [
            (self.following.len(), MOST_SITES, "followed wikis"),
            (self.muted.len(), MOST_SITES, "muted wikis"),
            (self.saved.len(), MOST_SAVED, "saved rivers"),
        ];
        let (count, most, what) = lists.into_iter().find(|(count, most, _)| count > most)?;
        Some(format!("That would make {count} {what}, and the limit is {most}."))
    }
}

pub fn set(list: &mut Vec<String>, word: &str, is_listed: bool) {
    match list.iter().position(|listed| listed == word) {
        Some(index) if !is_listed => _ = list.remove(index),
        None if is_listed => list.push(word.to_owned()),
        _ => {}
    }
}

/// Returns `name=value`, escaped for a query string.
pub fn pair(name: &str, value: &str) -> String {
    form_urlencoded::Serializer::new(String::new()).append_pair(name, value).finish()
}

pub fn sites_query(sites: &[String]) -> String {
    Vec::from_iter(sites.iter().map(|site| pair("site", site))).join("&")
}

pub fn joined(query: &str, more: &str) -> String {
    format!("{query}{}{more}", if query.is_empty() || more.is_empty() { "" } else { "&" })
}

pub fn address(path: &str, query: &str) -> String {
    if query.is_empty() { path.into() } else { format!("{path}?{query}") }
}

/// The origin of a wiki, from its name or the address of any of its pages.
pub fn origin(pasted: &str) -> Option<String> {
    let is_secure = pasted.to_ascii_lowercase().contains("https://");
    Some(Host::parse(pasted).ok()?.origin(if is_secure { Scheme::Https } else { Scheme::Http }))
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn a_mute_goes_into_every_feed_that_takes_filters() {
        let mine = Preferences { muted: vec!["loud.example".into()], ..Preferences::default() };
        for feed in ["/river.csv", "/rosters/bees/roster.xml", "/a.example/peers.js"] {
            assert_eq!(mine.narrow_feed(feed), format!("{feed}?not_site=loud.example"));
        }
        for other in ["/river.example/rss.xml", "/rosters/bees/roster.opml"] {
            assert_eq!(mine.narrow_feed(other), other);
        }
    }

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
    }

    #[test]
    fn mutes_spare_a_wikis_own_river_and_hiding_spares_a_question() {
        let mine = Preferences {
            muted: vec!["a.example:81".into()],
            hidden: vec!["small".into()],
            ..Preferences::default()
        };
        assert_eq!(mine.narrow(""), "not_site=a.example%3A81&hide=small");
        assert_eq!(mine.narrow(&mine.narrow("")), mine.narrow(""));
        assert_eq!(mine.narrow("site=a.example%3A81"), "site=a.example%3A81&hide=small");
        assert_eq!(mine.narrow("q=tides"), "q=tides&not_site=a.example%3A81");
    }
}
