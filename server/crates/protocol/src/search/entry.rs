//! What the index holds for a page. This is a storage format.

use foldhash::{HashMap, HashMapExt};

use super::{
    keys,
    words::{BREAK, IN_TITLE, PROMINENT, compounds, fold, stem, title_term, words},
};
use crate::{Slug, page::Page};

/// A word is prominent if it is among a text's first `OPENING_WORDS`, or is used `OFTEN` times.
/// Such words say what the text is about.
const OPENING_WORDS: usize = 25;
const OFTEN: u32 = 3;

/// A page's search terms, each between two spaces.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    /// The stems of the title and the text, in order, for words and phrases.
    pub words: String,
    /// The other terms: unstemmed words for prefix search, the terms by which pages are ranked, and
    /// the page's keys.
    pub extra: String,
}

/// Returns the term for a site's pages, which lets a search keep to some wikis without reading the
/// hits of the rest.
pub fn site_term(site_id: i64) -> String {
    format!("⌂{site_id}")
}

impl Entry {
    pub fn new(title: &str, text: &str) -> Self {
        let mut stream = String::from(" ");
        let mut extra = vec![title_term(title)];
        // This maps each spelling to its stem and its count.
        let mut seen: HashMap<&str, (String, u32)> = HashMap::with_capacity(text.len() / 10);
        let [title_words, text_words] = [title, text].map(|part| Vec::from_iter(words(part)));
        for part in [&title_words, &text_words] {
            extra.extend(compounds(part).flat_map(|folded| [stem(&folded), folded]));
            for (index, word) in part.iter().enumerate() {
                let (term, count) = seen.entry(word.text).or_insert_with(|| {
                    let folded = fold(word.text);
                    let term = stem(&folded);
                    extra.extend((folded != term).then_some(folded));
                    (term, 0)
                });
                if term.is_empty() {
                    continue;
                }
                *count += 1;
                if index < OPENING_WORDS || *count == OFTEN {
                    extra.push(format!("{PROMINENT}{term}"));
                }
                if word.follows_a_break {
                    stream.extend([BREAK, " "]);
                }
                stream.extend([term.as_str(), " "]);
            }
            stream.extend([BREAK, " "]);
        }
        for folded in title_words.iter().map(|word| fold(word.text)).chain(compounds(&title_words))
        {
            extra.extend([format!("{IN_TITLE}{}", stem(&folded)), format!("{IN_TITLE}{folded}")]);
        }
        extra.sort_unstable();
        extra.dedup();
        Self {
            words: stream,
            extra: extra.into_iter().fold(String::from(" "), |all, term| all + &term + " "),
        }
    }

    /// Adds the keys by which `/match` finds the page. If `page` is `None`, the only key is the
    /// slug.
    pub fn with_keys(mut self, slug: &Slug, page: Option<&Page>) -> Self {
        self.extra.extend(keys::terms(slug, page).iter().flat_map(|term| [term.as_str(), " "]));
        self
    }
}
