//! A site on each line, or roster markup, which is filed as a wiki would file it.

use super::{ListedInclude, ListedSite, SiteList, Skipped, cells::cells, named_wiki};
use crate::roster::{
    Entry, Line,
    filing::{Piece, file},
};

/// Each of the `texts` begins with no category.
pub(super) fn read<'a>(texts: impl IntoIterator<Item = &'a str>) -> SiteList {
    let (mut list, mut pieces, mut number) = (SiteList::default(), Vec::new(), 0);
    for text in texts {
        pieces.push(Piece::Restart);
        for line in text.lines() {
            number += 1;
            pieces.extend(read_line(&mut list, number, line));
        }
    }
    for (category, entry) in file(pieces) {
        match entry {
            Entry::Site(host) => list.sites.push(ListedSite::new(host, category)),
            Entry::Include(include) => {
                list.includes.push(ListedInclude { include, category, position: list.sites.len() })
            }
            Entry::Local(_) | Entry::Unusable(_) => {}
        }
    }
    list
}

fn read_line(list: &mut SiteList, number: usize, line: &str) -> Vec<Piece<Entry>> {
    let line = line.trim();
    if line.starts_with('#') || line.starts_with("sep=") {
        return Vec::new();
    }
    let content = line.split(" #").next().unwrap_or(line).trim();
    let site = |host| Piece::Filed(Entry::Site(host));
    let other = match Line::parse(content) {
        Line::Blank => return vec![Piece::Break],
        Line::Include(include) => return vec![Piece::Filed(Entry::Include(include))],
        Line::Sites(hosts, None) if !content.contains("/rss.xml") => {
            return hosts.into_iter().map(site).collect();
        }
        other => other,
    };
    // A row without a header: its first site is the one it is about.
    let first = cells(content).1.iter().find_map(|cell| named_wiki(cell).ok());
    match (first, other) {
        (first, Line::Category(name)) if first.is_none() || content.starts_with('[') => {
            // In a name, as in "Happening #2", the sign begins no comment.
            let name = if let Line::Category(whole) = Line::parse(line) { whole } else { name };
            list.headings.push(Skipped {
                line: number,
                is_record: false,
                why: format!("{name:?} is not a site's name"),
            });
            return vec![Piece::Name(name)];
        }
        (Some(host), _) => return vec![site(host)],
        (None, Line::Unusable(why)) => list.skip(number, why),
        (None, _) => list.skip(number, format!("{content:?} names no site")),
    }
    Vec::new()
}
