//! A local roster's members, worked out from its text and from the rosters that are stored.

use std::collections::HashSet;

use protocol::{
    Host, Slug,
    roster::{self, DEEPEST, Include, Line, MOST_MEMBERS, MOST_PAGES, Member, Members},
};
use store::Roster;

use super::{Resolved, Rosters, saving::check_size};
use crate::base::{Result, Viewer};

/// A line's number, and why it could not be used.
type Problem = (usize, String);

struct Expansion<'a> {
    rosters: &'a Rosters,
    members: Members,
    problems: Vec<Problem>,
    /// The local rosters taken in so far, which is what ends a loop.
    seen: HashSet<Slug>,
    /// How many rosters have been looked up. Anybody can ask for a preview.
    looked_up: usize,
}

/// The line of the outermost roster that led here, and the roster that it names.
#[derive(Clone, Copy)]
struct Origin<'a> {
    line: usize,
    roster: &'a str,
    depth: usize,
}

impl Expansion<'_> {
    async fn take_in(
        &mut self,
        text: &str,
        mut category: Option<String>,
        origin: Option<Origin<'_>>,
    ) -> Result<()> {
        for (number, line) in (1..).zip(roster::parse(text)) {
            let number = origin.map_or(number, |origin| origin.line);
            let mut via = origin.map(|origin| origin.roster.to_owned());
            let (hosts, problem) = match self.rosters.as_local(line) {
                Line::Blank => continue,
                Line::Category(name) => {
                    category = Some(name);
                    continue;
                }
                Line::Unusable(why) => (Vec::new(), Some(why)),
                Line::Sites(hosts, problem) => (hosts, problem),
                Line::Local(slug) if self.seen.contains(&slug) => continue,
                Line::Local(_) | Line::Include(_) if self.looked_up >= MOST_PAGES => (
                    Vec::new(),
                    Some(format!("it is left out: a roster draws on {MOST_PAGES} others at most")),
                ),
                Line::Local(slug) => {
                    self.looked_up += 1;
                    let outermost = Origin { line: number, roster: slug.as_str(), depth: 0 };
                    (
                        Vec::new(),
                        self.take_in_local(&slug, &category, origin.unwrap_or(outermost)).await?,
                    )
                }
                Line::Include(include) => {
                    self.looked_up += 1;
                    via.get_or_insert_with(|| include.page().to_string());
                    self.stored_hosts(&include).await?
                }
            };
            let was_full = self.members.overflowed;
            for host in hosts {
                self.members.push(Member { host, category: category.clone(), via: via.clone() });
            }
            let overflow = (self.members.overflowed && !was_full)
                .then(|| format!("only the first {MOST_MEMBERS} sites are taken"));
            let place = origin.map(|origin| format!("in {}: ", origin.roster)).unwrap_or_default();
            self.problems.extend(problem.or(overflow).map(|why| (number, format!("{place}{why}"))));
        }
        Ok(())
    }

    /// Returns why not, if it cannot be taken in.
    async fn take_in_local(
        &mut self,
        slug: &Slug,
        category: &Option<String>,
        origin: Origin<'_>,
    ) -> Result<Option<String>> {
        if origin.depth >= DEEPEST {
            return Ok(Some(format!("{slug} is left out: rosters nest {DEEPEST} deep at most")));
        }
        let Some(inner) = self.rosters.base.store.local_roster(slug).await? else {
            return Ok(Some(format!("there is no local roster {slug}")));
        };
        self.seen.insert(slug.clone());
        let deeper = Origin { depth: origin.depth + 1, ..origin };
        Box::pin(self.take_in(&inner.text, category.clone(), Some(deeper))).await?;
        Ok(None)
    }

    async fn stored_hosts(&self, include: &Include) -> Result<(Vec<Host>, Option<String>)> {
        if let Some(why) = self.rosters.withheld(include.page()).await? {
            return Ok((Vec::new(), Some(why.message)));
        }
        Ok(match self.rosters.base.store.wiki_roster(include).await? {
            Some(row) if row.read_at.is_some() => {
                (row.stored_members()?.into_iter().map(|member| member.host).collect(), None)
            }
            unread => (Vec::new(), unread.and_then(|row| row.error)),
        })
    }
}

impl Rosters {
    pub(super) async fn resolve_local(&self, row: Roster) -> Result<Resolved> {
        let (members, problems) = self.expand_within(&row.text, Slug::parse(&row.name)).await?;
        Ok(Resolved {
            row,
            members,
            problems: problems
                .into_iter()
                .map(|(line, why)| format!("line {line}: {why}"))
                .collect(),
        })
    }

    /// The members that this markup gives, by what is stored, and each line that could not be used.
    pub async fn expand(&self, _: Viewer, text: &str) -> Result<(Vec<Member>, Vec<Problem>)> {
        check_size(text)?;
        self.expand_within(text, None).await
    }

    async fn expand_within(
        &self,
        text: &str,
        own: Option<Slug>,
    ) -> Result<(Vec<Member>, Vec<Problem>)> {
        let mut expansion = Expansion {
            rosters: self,
            members: Members::default(),
            problems: Vec::new(),
            seen: own.into_iter().collect(),
            looked_up: 0,
        };
        expansion.take_in(text, None, None).await?;
        Ok((expansion.members.into_list(), expansion.problems))
    }

    /// `ROSTER our.host/slug`, as a wiki would write it, names a local roster too.
    pub(super) fn as_local(&self, line: Line) -> Line {
        match line {
            Line::Include(Include::Roster(page))
                if self.base.settings.own_host.as_ref() == Some(&page.host) =>
            {
                Line::Local(page.slug)
            }
            other => other,
        }
    }
}
