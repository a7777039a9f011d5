//! A reader's choices, which need no account.

use model::{
    Host, Scheme,
    query::{MOST_SITES, RiverQuery},
    reading::{FOLLOWING, MUTED, Reading},
    text::counted,
};
use serde::{Deserialize, Serialize};

pub const MOST_SAVED: usize = 30;
/// A longer list of wikis is named by its id, since a proxy refuses a long address.
const MOST_SPELLED_OUT: usize = 20;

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
    /// What names the two lists of wikis in an address, while the server keeps them.
    #[serde(skip)]
    pub list_id: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedRiver {
    pub title: String,
    pub query: String,
}

impl Preferences {
    /// Reads the choices in force, and says whether any had to be passed over as damaged.
    pub fn of(reading: &Reading) -> (Self, bool) {
        let mut is_damaged = false;
        let mut list = |kind, fits: fn(&str) -> bool| {
            let names = reading.chosen(kind).into_iter().map(|(name, _)| name.to_owned());
            let (sound, damaged): (Vec<_>, Vec<_>) = names.partition(|name| fits(name));
            is_damaged |= !damaged.is_empty();
            sound
        };
        let river =
            |(query, title): (&str, &str)| SavedRiver { title: title.into(), query: query.into() };
        let mine = Self {
            following: list(FOLLOWING, is_a_host),
            muted: list(MUTED, is_a_host),
            hidden: list("hidden", |word| word.parse::<model::Noise>().is_ok()),
            own_wiki: reading
                .chosen("own-wiki")
                .pop()
                .and_then(|(_, it)| origin(it))
                .unwrap_or_default(),
            saved: reading.chosen("saved").into_iter().map(river).collect(),
            marks_by_hand: !reading.chosen("marks-by-hand").is_empty(),
            list_id: None,
        };
        (mine, is_damaged)
    }

    /// Returns the key and value of each choice, as [`Reading::choose`] takes them.
    pub fn choices(&self) -> Vec<(String, String)> {
        let mut choices = Vec::new();
        for (kind, names) in
            [(FOLLOWING, &self.following), (MUTED, &self.muted), ("hidden", &self.hidden)]
        {
            choices.extend(names.iter().map(|name| (format!("{kind} {name}"), String::new())));
        }
        choices
            .extend(self.saved.iter().map(|it| (format!("saved {}", it.query), it.title.clone())));
        choices.extend(
            (!self.own_wiki.is_empty()).then(|| ("own-wiki ".into(), self.own_wiki.clone())),
        );
        choices.extend(self.marks_by_hand.then(|| ("marks-by-hand ".into(), String::new())));
        choices
    }

    /// Lists what has been chosen, for a reader to check.
    pub fn in_words(&self) -> Vec<String> {
        let lists = [
            (self.following.len(), "followed wiki"),
            (self.muted.len(), "muted wiki"),
            (self.saved.len(), "saved river"),
        ];
        let lists = lists.into_iter().filter(|(count, _)| *count > 0);
        let mut lines = Vec::from_iter(lists.map(|(count, noun)| counted(count, noun)));
        lines.extend(self.own_host().map(|host| format!("{host} as your own wiki")));
        lines.extend((!self.hidden.is_empty()).then(|| "What to hide".into()));
        lines
    }

    fn id_for(&self, list: &[String]) -> Option<&str> {
        self.list_id.as_deref().filter(|_| list.len() > MOST_SPELLED_OUT)
    }

    /// Returns the id without the part that changes, for an address that is to last.
    pub fn lasting_id(&self) -> Option<&str> {
        self.list_id.as_ref()?.split('.').next()
    }

    pub fn following_query(&self) -> String {
        self.id_for(&self.following)
            .map_or_else(|| sites_query(&self.following), |id| pair("follows", id))
    }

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
        self.narrow_by(query, self.id_for(&self.muted))
    }

    fn narrow_by(&self, query: &str, id: Option<&str>) -> String {
        let given = RiverQuery::parse(query).unwrap_or_default();
        let mut more = RiverQuery::default();
        if let Some(id) = id.filter(|_| given.sites.len() != 1) {
            more.mutes = id.parse().ok().filter(|id| given.mutes.as_ref() != Some(id));
        } else if given.sites.len() != 1 {
            more.not_sites = self.muted.iter().flat_map(|site| site.parse()).collect();
            more.not_sites.retain(|site| !given.not_sites.contains(site));
        }
        if !given.is_specific() {
            more.hidden = self.hidden.iter().flat_map(|noise| noise.parse()).collect();
            more.hidden.retain(|noise| !given.hidden.contains(noise));
        }
        joined(query, &more.query_string())
    }

    /// Applies [`Self::narrow`] to a feed's address, if that feed takes filters. The reader's lists
    /// are named by their id where they can be, so that the feed keeps up with them.
    pub fn narrow_feed(&self, href: &str) -> String {
        let (path, query) = href.split_once('?').unwrap_or((href, ""));
        let kind = path.rsplit('/').next().and_then(|file| file.split_once('.'));
        let Some(("river" | "roster" | "peers", extension)) = kind else { return href.into() };
        let given = RiverQuery::parse(query).unwrap_or_default();
        let sites = Vec::from_iter(given.sites.iter().map(Host::to_string));
        let is_following = sites.len() > 1 && are_the_same(&sites, &self.following)
            || given.follows.is_some_and(|it| Some(it.id()) == self.lasting_id());
        let query = match self.lasting_id().filter(|_| is_following) {
            Some(id) => joined(&pair("follows", id), &without(query, &["site", "follows"])),
            None => query.into(),
        };
        match extension {
            "xml" | "js" | "csv" => address(
                path,
                &self.narrow_by(&query, self.lasting_id().filter(|_| !self.muted.is_empty())),
            ),
            _ => address(path, &query),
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

pub fn are_the_same(one: &[String], other: &[String]) -> bool {
    one.iter().all(|site| other.contains(site)) && other.iter().all(|site| one.contains(site))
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

/// Returns a query string without the parameters that have these names.
pub fn without(query: &str, names: &[&str]) -> String {
    let is_kept = |pair: &&str| !names.contains(&pair.split('=').next().unwrap_or_default());
    Vec::from_iter(query.split('&').filter(is_kept)).join("&")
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
    fn long_lists_and_feeds_are_named_by_the_id() {
        let (id, sites) =
            ("0123456789abcdef01234567", Vec::from_iter((0..500).map(|n| format!("w{n}.example"))));
        let mine = Preferences {
            following: sites.clone(),
            muted: sites,
            list_id: Some(format!("{id}.7")),
            ..Preferences::default()
        };
        let river = mine.narrow(&mine.following_query());
        assert_eq!([&river, &mine.narrow(&river)], [&format!("follows={id}.7&mutes={id}.7"); 2]);
        let feed = format!("/river.xml?{}&digest=daily", sites_query(&mine.following));
        assert_eq!(
            mine.narrow_feed(&feed),
            format!("/river.xml?follows={id}&digest=daily&mutes={id}")
        );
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
