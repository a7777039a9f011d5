//! Checks a roster's title and markup against the caps, and chooses its slug.

use policy::rules::keeping::Caps;
use protocol::{
    OwnPage, Slug,
    roster::{self, Entry, Outline},
    text::{self, counted},
};

use crate::base::{Error, ErrorKind, Result};

/// Slugs that would clash with our own paths under `/rosters/`, or with one of our `.json` paths.
const RESERVED: [&str; 4] = ["new", "add", "river", "instances"];
const LONGEST_SLUG: usize = 60;
/// The characters of a random suffix. It has no vowels, so it spells no word, and no characters
/// that are easily confused.
const SUFFIX_LETTERS: &[u8] = b"bcdfghjkmnpqrstvwxz23456789";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Draft {
    pub title: String,
    pub text: String,
}

impl Draft {
    /// Checks the markup against the largest size that any roster may have.
    pub fn check_size(&self) -> Result<()> {
        check_size(&self.text, roster::LONGEST_TEXT)
    }

    pub(super) fn checked(&self, caps: Caps) -> Result<Self> {
        let title = text::one_line(&text::printable(&self.title));
        if title.is_empty() || title.chars().count() > 200 {
            return Err(Error::invalid("a roster needs a title, of 200 characters at most"));
        }
        let text = roster::unix_lines(&text::printable(&self.text));
        check_size(&text, caps.bytes)?;
        let outline = Outline::read(&text);
        let count =
            |is: fn(&Entry) -> bool| outline.entries().filter(|(_, entry)| is(entry)).count();
        let sites = count(|entry| matches!(entry, Entry::Site(_)));
        if sites > caps.sites {
            return Err(too_large(format!(
                "it names {sites} sites, and the limit is {}",
                caps.sites
            )));
        }
        let includes = count(|entry| matches!(entry, Entry::Include(_) | Entry::Local(_)));
        if includes > caps.includes {
            let others = counted(includes, "other roster");
            return Err(too_large(format!(
                "it includes {others}, and the limit is {}",
                caps.includes
            )));
        }
        let categories = outline.groups().len() - 1;
        if categories > caps.categories {
            return Err(too_large(format!(
                "it has {categories} categories, and the limit is {}",
                caps.categories
            )));
        }
        Ok(Self { title, text })
    }

    /// Makes a slug from the title. A visitor's roster gets a random suffix, so that it claims no
    /// name and cannot be guessed.
    pub(super) fn slug(&self, is_visitors: bool) -> Result<Slug> {
        let words = Slug::spelled_from(&self.title, LONGEST_SLUG)
            .map_or("roster".into(), |slug| slug.to_string());
        let letter = |_| char::from(SUFFIX_LETTERS[rand::random_range(..SUFFIX_LETTERS.len())]);
        let slug = match is_visitors {
            true => format!("{words}-{}", String::from_iter((0..8).map(letter))),
            false if RESERVED.contains(&words.as_str()) || words.parse::<OwnPage>().is_ok() => {
                format!("{words}-roster")
            }
            false => words,
        };
        Slug::parse(&slug).ok_or_else(|| Error::invalid("the title gives no usable address"))
    }

    /// Merges into this draft the changes that `theirs` made to `base`. Also returns those that could
    /// not be kept.
    pub(super) fn merged(&self, base: &Self, theirs: &Self) -> (Self, Vec<String>) {
        let title = if self.title == base.title { &theirs.title } else { &self.title };
        let [before, mine, other] = [base, self, theirs].map(|draft| Outline::read(&draft.text));
        let (text, mut lost) = match () {
            () if mine == before || mine == other => (theirs.text.clone(), Vec::new()),
            () if other == before => (self.text.clone(), Vec::new()),
            () => {
                let merged = roster::merge(&before, &mine, &other);
                (merged.outline.markup(), merged.lost)
            }
        };
        if ![title, &base.title].contains(&&theirs.title) {
            lost.insert(0, format!("their title “{}”", theirs.title));
        }
        (Self { title: title.clone(), text }, lost)
    }
}

fn too_large(why: String) -> Error {
    Error::new(ErrorKind::TooLarge, format!("the roster is too large: {why}"))
}

pub(super) fn check_size(text: &str, most: usize) -> Result<()> {
    let why =
        || format!("it has {} KB, and the limit is {} KB", text.len().div_ceil(1000), most / 1000);
    if text.len() > most { Err(too_large(why())) } else { Ok(()) }
}
