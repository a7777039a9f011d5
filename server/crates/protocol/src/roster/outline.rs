//! A local roster's own entries under their categories, with its includes not followed.

use std::{
    collections::{HashMap, HashSet},
    fmt,
};

use super::line::{Include, Line, category_line, unix_lines};
use crate::{Host, Slug};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Entry {
    Site(Host),
    Include(Include),
    Local(Slug),
    /// A line that is kept as it was written, so that it can be mended.
    Unusable(String),
}

impl fmt::Display for Entry {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Site(host) => host.fmt(out),
            Self::Include(include) => include.fmt(out),
            Self::Local(slug) => write!(out, "ROSTER {slug}"),
            Self::Unusable(line) => line.fmt(out),
        }
    }
}

impl Line {
    /// Returns the line's entries. `source` is the line as it was written.
    pub fn entries(self, source: &str) -> Vec<Entry> {
        match self {
            Self::Blank | Self::Category(_) => Vec::new(),
            Self::Sites(hosts, _) => hosts.into_iter().map(Entry::Site).collect(),
            Self::Include(include) => vec![Entry::Include(include)],
            Self::Local(slug) => vec![Entry::Local(slug)],
            Self::Unusable(_) => vec![Entry::Unusable(source.trim().into())],
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Group {
    pub category: Option<String>,
    pub entries: Vec<Entry>,
}

/// A roster's entries in groups by category, with each entry only once. Markup cannot end a
/// category, so the entries without one come first.
#[derive(Clone, Debug, PartialEq)]
pub struct Outline {
    groups: Vec<Group>,
    present: HashSet<Entry>,
}

impl Default for Outline {
    fn default() -> Self {
        Self { groups: vec![Group::default()], present: HashSet::new() }
    }
}

impl Outline {
    /// Parses a local roster's markup, in which a name labels the lines that follow it.
    pub fn read(markup: &str) -> Self {
        let mut outline = Self::default();
        for source in unix_lines(markup).lines() {
            match Line::parse(source) {
                Line::Category(name) => outline.open(name),
                line => line.entries(source).into_iter().for_each(|entry| outline.push(entry)),
            }
        }
        outline
    }

    /// Writes the markup. Each name stands above a block of its own, so a wiki reads it the same
    /// way.
    pub fn markup(&self) -> String {
        let block = |group: &Group| {
            let name = group.category.as_deref().map(category_line);
            let lines = name.into_iter().chain(group.entries.iter().map(Entry::to_string));
            Vec::from_iter(lines).join("\n")
        };
        Vec::from_iter(self.groups.iter().map(block).filter(|block| !block.is_empty())).join("\n\n")
    }

    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    pub fn entries(&self) -> impl Iterator<Item = (Option<&String>, &Entry)> {
        self.groups
            .iter()
            .flat_map(|group| group.entries.iter().map(|entry| (group.category.as_ref(), entry)))
    }

    /// Returns the category names in order, without repeats.
    pub fn categories(&self) -> Vec<&String> {
        let mut seen = HashSet::new();
        self.groups
            .iter()
            .filter_map(|group| group.category.as_ref())
            .filter(|name| seen.insert(*name))
            .collect()
    }

    pub fn sites(&self) -> Vec<Host> {
        let site = |(_, entry): (_, &Entry)| {
            if let Entry::Site(host) = entry { Some(host.clone()) } else { None }
        };
        self.entries().filter_map(site).collect()
    }

    pub fn len(&self) -> usize {
        self.present.len()
    }

    pub fn is_empty(&self) -> bool {
        self.present.is_empty()
    }

    pub fn contains(&self, entry: &Entry) -> bool {
        self.present.contains(entry)
    }

    /// Begins a category at the end.
    pub fn open(&mut self, category: String) {
        self.groups.push(Group { category: Some(category), entries: Vec::new() });
    }

    pub fn push(&mut self, entry: Entry) {
        self.put(self.groups.len() - 1, entry);
    }

    fn put(&mut self, group: usize, entry: Entry) {
        if self.present.insert(entry.clone()) {
            self.groups[group].entries.push(entry);
        }
    }

    /// Adds the entries of `other` that this outline lacks, each under the category of the same
    /// name. Entries with no category go under `into`.
    pub fn take_in(&mut self, other: Self, into: Option<&str>) {
        let own = self.groups.iter().map(|group| group.category.clone());
        let own: HashMap<Option<String>, usize> = own.zip(0..).collect();
        for Group { category, mut entries } in other.groups {
            entries.retain(|entry| !self.contains(entry));
            if entries.is_empty() {
                continue;
            }
            let category = category.or(into.map(str::to_owned));
            let group_index = own.get(&category).copied().unwrap_or_else(|| {
                self.groups.push(Group { category, entries: Vec::new() });
                self.groups.len() - 1
            });
            entries.into_iter().for_each(|entry| self.put(group_index, entry));
        }
    }
}

impl FromIterator<(Option<String>, Entry)> for Outline {
    fn from_iter<I: IntoIterator<Item = (Option<String>, Entry)>>(filed: I) -> Self {
        let mut outline = Self::default();
        for (category, entry) in filed {
            match category {
                _ if outline.contains(&entry) => {}
                None => outline.put(0, entry),
                Some(name) => {
                    if outline.groups.last().and_then(|last| last.category.as_ref()) != Some(&name)
                    {
                        outline.open(name);
                    }
                    outline.push(entry);
                }
            }
        }
        outline
    }
}
