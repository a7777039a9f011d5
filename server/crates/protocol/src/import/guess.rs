//! Guesses what a table's columns hold, by their cells first and their headings second.

use std::collections::HashSet;

use csv::StringRecord;

use super::named_wiki;
use crate::{ColumnRole, Host};

/// The usual headings of columns, in order of preference, in lower case and without punctuation.
const HOST_HEADINGS: &str = "host hostname domain domainname site wiki instance server url htmlurl websiteurl website address link xmlurl";
const GROUP_HEADINGS: &str = "category categories folder group groups groupname team teamname class section cohort period tag tags";
const NAME_HEADINGS: &str = "name fullname student studentname pupil member author owner";
const PART_NAME_HEADINGS: &str = "firstname givenname forename lastname familyname surname";
/// A heading with one of these words in it stands over addresses that are not the members'.
const PICTURE_WORDS: &str = "photo picture image thumbnail avatar icon logo";
const LOGIN_WORDS: &str = "user login";
/// These endings are in no list of public suffixes, but are no surnames either.
const PRIVATE_ENDINGS: &str = "localhost example test local internal";

pub(super) struct Guess {
    pub roles: Vec<ColumnRole>,
    /// Two columns that could equally hold the wikis.
    pub rivals: Option<[usize; 2]>,
    /// Whether the groups might be meant otherwise.
    pub doubts_groups: bool,
    /// Whether a heading says that its column holds the wikis.
    pub is_vouched_for: bool,
}

struct Column<'a> {
    index: usize,
    heading: &'a str,
    cells: Vec<&'a str>,
    filled: Vec<&'a str>,
    sites: usize,
    /// Whether its sites are more than words with a dot in them, as logins are.
    is_sure: bool,
}

pub(super) fn is_surely_a_site(cell: &str) -> bool {
    let is_sure = |host: Host| {
        let labels = Vec::from_iter(host.name().rsplit('.'));
        host.looks_whole() || labels.len() > 2 || is_among(PRIVATE_ENDINGS, labels[0])
    };
    named_wiki(cell).is_ok_and(|host| cell.contains("://") || is_sure(host))
}

pub(super) fn is_a_host_heading(heading: &str) -> bool {
    is_among(HOST_HEADINGS, heading)
}

pub(super) fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

impl<'a> Column<'a> {
    fn new(index: usize, heading: &'a str, body: &[&'a StringRecord]) -> Self {
        let cells = Vec::from_iter(body.iter().map(|row| row.get(index).unwrap_or_default()));
        let filled = Vec::from_iter(cells.iter().copied().filter(|cell| !cell.is_empty()));
        let sites = filled.iter().filter(|cell| named_wiki(cell).is_ok()).count();
        let is_sure = 2 * filled.iter().filter(|cell| is_surely_a_site(cell)).count() > sites;
        Self { index, heading, cells, filled, sites, is_sure }
    }

    fn host_heading(&self) -> Option<usize> {
        HOST_HEADINGS.split(' ').position(|known| known == self.heading)
    }

    fn mentions(&self, words: &str) -> bool {
        words.split(' ').any(|word| self.heading.contains(word))
    }

    /// Returns how strongly the heading says that this column holds the wikis.
    fn backing(&self) -> usize {
        match self.host_heading() {
            _ if self.mentions(LOGIN_WORDS) => 0,
            _ if self.mentions("wiki") => 100,
            Some(rank) => 99 - rank,
            None => usize::from(self.mentions("url site link host domain")),
        }
    }

    fn holds_sites(&self) -> bool {
        // A heading vouches for a column with many faults in it, such as "none yet".
        self.sites > 0
            && (2 * self.sites >= self.filled.len() || self.backing() > 0)
            && !is_among(GROUP_HEADINGS, self.heading)
            && !self.mentions(PICTURE_WORDS)
    }

    fn distinct(&self) -> usize {
        HashSet::<_>::from_iter(&self.filled).len()
    }

    fn looks_merged(&self) -> bool {
        self.cells.first().is_some_and(|cell| !cell.is_empty())
            && self.filled.len() < self.cells.len()
            && self.distinct() == self.filled.len()
    }

    fn repeats(&self) -> bool {
        (2..=self.filled.len() / 2).contains(&self.distinct())
    }

    fn holds_names(&self) -> bool {
        let is_a_name = |cell: &&&str| {
            cell.starts_with(|c: char| c.is_alphabetic() && !c.is_lowercase())
                && !cell.contains(|c: char| c.is_ascii_digit() || "@/".contains(c))
        };
        2 * self.filled.iter().filter(is_a_name).count() > self.cells.len() && !self.repeats()
    }

    fn differs_from(&self, other: &Self) -> bool {
        let same = self.cells.iter().zip(&other.cells).filter(|(own, theirs)| {
            named_wiki(own).is_ok_and(|own| named_wiki(theirs).is_ok_and(|theirs| own == theirs))
        });
        2 * same.count() < self.sites.min(other.sites)
    }
}

/// `headings` are in lower case and without punctuation, and are empty if the table has none.
/// Returns `None` if no column could hold the wikis.
pub(super) fn guess(headings: &[String], body: &[&StringRecord]) -> Option<Guess> {
    let columns = headings.iter().enumerate();
    let columns = Vec::from_iter(columns.map(|(index, heading)| Column::new(index, heading, body)));
    let headed = |words: &'static str| {
        let columns = &columns;
        words.split(' ').flat_map(move |word| columns.iter().filter(move |it| it.heading == word))
    };
    let meant = columns.iter().filter(|it| it.backing() > 1).max_by_key(|it| it.backing());
    // Logins have dots in them too, and must not stand in for a column that is still blank.
    let may_be_logins = |it: &Column<'_>| {
        !it.is_sure && it.backing() == 0 && (meant.is_some() || it.mentions(LOGIN_WORDS))
    };
    let mut holders =
        Vec::from_iter(columns.iter().filter(|it| it.holds_sites() && !may_be_logins(it)));
    holders.sort_by_key(|it| std::cmp::Reverse((it.is_sure, it.backing(), it.sites)));
    let best = holders.first().copied().or(meant)?;
    let mut guess = Guess {
        roles: vec![ColumnRole::Unused; columns.len()],
        rivals: None,
        doubts_groups: false,
        is_vouched_for: best.backing() > 0,
    };
    let is_a_group = |it: &Column<'_>| it.is_sure && it.backing() == 0 && !it.heading.is_empty();
    if holders.len() > 1 && columns.iter().all(|it| it.filled.is_empty() || is_a_group(it)) {
        holders.iter().for_each(|it| guess.roles[it.index] = ColumnRole::Wiki);
        return Some(guess);
    }
    guess.roles[best.index] = ColumnRole::Wiki;
    let rivals = |it: &&&Column<'_>| {
        let is_as_likely =
            it.backing() == best.backing() || best.backing() <= 1 || it.sites > 2 * best.sites;
        (it.backing() > best.backing() || it.is_sure == best.is_sure && is_as_likely)
            && it.differs_from(best)
    };
    guess.rivals = holders.iter().skip(1).find(rivals).map(|rival| [best.index, rival.index]);

    let free = |it: &&Column<'_>| it.index != best.index && !it.filled.is_empty();
    let mut names = Vec::from_iter(headed(NAME_HEADINGS).find(free));
    let parts = Vec::from_iter(headed(PART_NAME_HEADINGS).filter(free));
    if names.is_empty() || parts.len() > 1 {
        names = parts;
    }
    let mut groups = Vec::from_iter(headed(GROUP_HEADINGS).filter(free));
    if groups.iter().any(|it| it.distinct() > 1) {
        groups.retain(|it| it.distinct() > 1);
    }
    let others = || columns.iter().filter(free).filter(|it| !is_among(GROUP_HEADINGS, it.heading));
    if names.is_empty() {
        names.extend(others().find(|it| it.holds_names()));
    }
    names.iter().for_each(|it| guess.roles[it.index] = ColumnRole::Name);
    match groups.first() {
        Some(group) if group.looks_merged() => guess.roles[group.index] = ColumnRole::MergedGroup,
        Some(group) => guess.roles[group.index] = ColumnRole::Group,
        None => {}
    }
    // Groups are public, so a column that only looks like groups may be grades, and is not taken.
    let unused = others().filter(|it| guess.roles[it.index] == ColumnRole::Unused);
    let may_be_groups =
        unused.into_iter().any(|it| it.repeats() || it.looks_merged() && it.filled.len() > 1);
    guess.doubts_groups =
        groups.len() > 1 || groups.first().map_or(may_be_groups, |group| group.looks_merged());
    Some(guess)
}
