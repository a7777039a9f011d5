//! Parses roster markup, line by line.

use std::fmt;

use unicode_normalization::UnicodeNormalization;

use crate::{Host, PageName, Slug, text};

/// The longest category name, in characters.
const LONGEST_NAME: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub enum Line {
    Blank,
    Category(String),
    /// One site or several, and why any others on the line could not be used.
    Sites(Vec<Host>, Option<String>),
    Include(Include),
    /// `ROSTER slug`: another local roster.
    Local(Slug),
    Unusable(String),
}

/// A wiki page whose sites a roster takes in.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Include {
    Roster(PageName),
    References(PageName),
}

impl Include {
    pub fn page(&self) -> &PageName {
        match self {
            Self::Roster(page) | Self::References(page) => page,
        }
    }
}

impl fmt::Display for Include {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Roster(page) => write!(out, "ROSTER {page}"),
            Self::References(page) => write!(out, "REFERENCES {page}"),
        }
    }
}

/// Returns one `Line` for each line of the text, with any style of line ending.
pub fn parse(text: &str) -> Vec<Line> {
    unix_lines(text).lines().map(Line::parse).collect()
}

pub fn unix_lines(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

impl Line {
    pub fn parse(line: &str) -> Self {
        let line = line.trim();
        let line = ["- ", "* ", "• "]
            .iter()
            .find_map(|bullet| line.strip_prefix(bullet))
            .unwrap_or(line)
            .trim_start();
        if line.trim_matches([',', ';', '\t', ' ']).is_empty() {
            return Self::Blank;
        }
        Self::parse_bracketed(line)
            .or_else(|| Self::parse_include(line))
            .unwrap_or_else(|| Self::parse_sites(line))
    }

    /// Parses a category name in square brackets. If the name would need no brackets, they are part
    /// of it, and this returns `None`.
    fn parse_bracketed(line: &str) -> Option<Self> {
        let name = line.strip_prefix('[')?.strip_suffix(']')?;
        let could_be_a_name = (1..=LONGEST_NAME + 1).contains(&name.chars().count())
            && name.trim() == name
            && Host::parse(line).is_err();
        (could_be_a_name && category_line(name) != name).then(|| Self::Category(name.into()))
    }

    fn parse_include(line: &str) -> Option<Self> {
        let (keyword, target) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let target = target.trim();
        let include = match keyword.to_ascii_uppercase().as_str() {
            "ROSTER" => Include::Roster,
            "REFERENCES" => Include::References,
            _ => return None,
        };
        // "Roster of friends" is a category.
        let meant_as_keyword = !keyword.contains(char::is_lowercase);
        match (target.parse(), Slug::parse(&target.to_ascii_lowercase())) {
            (Ok(page), _) => Some(Self::Include(include(page))),
            (Err(_), Some(slug)) if keyword == "ROSTER" => Some(Self::Local(slug)),
            (Err(why), _) => meant_as_keyword.then_some(Self::Unusable(why)),
        }
    }

    fn parse_sites(line: &str) -> Self {
        let spaced = line
            .split(|c: char| c.is_whitespace() || matches!(c, ',' | ';'))
            .filter(|word| !word.is_empty());
        if let Ok(hosts) = spaced.map(Host::parse).collect() {
            return Self::Sites(hosts, None);
        }
        let mut hosts = Vec::new();
        let mut problem = None;
        for cell in line.split([',', ';', '\t']).filter(|cell| !cell.trim().is_empty()) {
            match Host::parse(cell) {
                Ok(host) => hosts.push(host),
                Err(error) => problem = Some(error.to_string()),
            }
        }
        let inner = line.trim_end_matches(['.', ':']);
        let meant_as_site =
            !line.contains(char::is_whitespace) && (line.contains("://") || inner.contains('.'));
        match problem {
            _ if !hosts.is_empty() => Self::Sites(hosts, problem),
            Some(why) if meant_as_site => Self::Unusable(why),
            _ => Self::Category(text::shorten(line, LONGEST_NAME)),
        }
    }
}

/// Normalises any text into a category name, or returns `None` if it is blank.
pub fn category_name(text: &str) -> Option<String> {
    let words: String = text::printable(text).replace('\u{feff}', "").nfc().collect();
    let name = text::one_line(&words);
    // One character is left for the ellipsis.
    let name = if name.chars().count() > LONGEST_NAME {
        text::shorten(&name, LONGEST_NAME - 1)
    } else {
        name
    };
    (!name.is_empty()).then_some(name)
}

/// Writes a category's line. A name that would be read as something else, such as `Node.js`, goes
/// in square brackets.
pub fn category_line(name: &str) -> String {
    match Line::parse(name) {
        Line::Category(read) if read == name => name.into(),
        _ => format!("[{name}]"),
    }
}
