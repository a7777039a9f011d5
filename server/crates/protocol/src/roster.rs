//! Roster markup, line by line.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Host, PageName, Slug};

/// In bytes.
pub const LONGEST_TEXT: usize = 200_000;
pub const MOST_MEMBERS: usize = 5_000;
/// How many `ROSTER` lines deep includes are followed.
pub const DEEPEST: usize = 8;
/// How many pages one roster may draw on.
pub const MOST_PAGES: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub enum Line {
    Blank,
    /// Names the category of what follows.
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

/// A site in a roster. This is a storage format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub host: Host,
    pub category: Option<String>,
    /// The included roster through which it came.
    pub via: Option<String>,
}

/// One entry for each line of the text, whichever way its lines end.
pub fn parse(text: &str) -> Vec<Line> {
    unix_lines(text).lines().map(Line::parse).collect()
}

pub fn unix_lines(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

impl Line {
    pub fn parse(line: &str) -> Self {
        let line = line.trim();
        let line =
            ["- ", "* ", "• "].iter().find_map(|bullet| line.strip_prefix(bullet)).unwrap_or(line);
        if line.trim_matches([',', ';', '\t', ' ']).is_empty() {
            return Self::Blank;
        }
        Self::parse_include(line).unwrap_or_else(|| Self::parse_sites(line))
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
        let (mut hosts, mut problem) = (Vec::new(), None);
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
            _ => Self::Category(crate::text::shorten(line, 200)),
        }
    }
}

/// Members in their order, each once, up to the cap.
#[derive(Debug, Default)]
pub struct Members {
    list: Vec<Member>,
    seen: std::collections::HashSet<Host>,
    pub overflowed: bool,
}

impl Members {
    pub fn push(&mut self, member: Member) {
        if self.seen.contains(&member.host) {
            return;
        }
        if self.list.len() == MOST_MEMBERS {
            self.overflowed = true;
            return;
        }
        self.seen.insert(member.host.clone());
        self.list.push(member);
    }

    pub fn into_list(self) -> Vec<Member> {
        self.list
    }
}
