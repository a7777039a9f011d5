//! A local roster's members, worked out from its text and from the rosters that are stored.

use protocol::{
    Host, Slug,
    roster::{
        self, DEEPEST, Include, LONGEST_TEXT, Line, MOST_MEMBERS, MOST_PAGES, Member, Members,
    },
};
use store::Roster;

use super::{Resolved, Rosters, Sources, draft::check_size};
use crate::base::Result;

/// A line's number, and why it could not be used.
type Problem = (usize, String);

struct Expansion<'a> {
    rosters: &'a Rosters,
    members: Members,
    problems: Vec<Problem>,
    /// The rosters included so far. A local one is never included twice, which ends any cycle.
    sources: Sources,
    /// How many rosters have been looked up. This is capped because anybody can ask for a preview.
    looked_up: usize,
    /// Whether the roster is saved. If not, this is a preview, and its includes have not been
    /// fetched.
    is_saved: bool,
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
                Line::Local(slug) if self.sources.local.contains(&slug) => continue,
                Line::Local(_) | Line::Include(_) if self.looked_up >= MOST_PAGES => (
                    Vec::new(),
                    Some(format!(
                        "it is left out: a roster can include {MOST_PAGES} others at most"
                    )),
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
                self.members.push(Member::new(host, category.clone(), via.clone()));
            }
            let overflow = (self.members.overflowed && !was_full)
                .then(|| format!("only the first {MOST_MEMBERS} sites are taken"));
            let prefix = origin.map(|origin| format!("in {}: ", origin.roster)).unwrap_or_default();
            self.problems
                .extend(problem.or(overflow).map(|why| (number, format!("{prefix}{why}"))));
        }
        Ok(())
    }

    /// Includes a local roster. Returns the reason if it cannot be included.
    async fn take_in_local(
        &mut self,
        slug: &Slug,
        category: &Option<String>,
        origin: Origin<'_>,
    ) -> Result<Option<String>> {
        if origin.depth >= DEEPEST {
            return Ok(Some(format!("{slug} is left out: rosters nest {DEEPEST} deep at most")));
        }
        let Some(inner) = self.rosters.base.store.local_roster_even_deleted(slug).await? else {
            return Ok(Some(format!("there is no local roster {slug}")));
        };
        if inner.deleted_at.is_some() {
            self.sources.deleted.push(slug.clone());
            return Ok(Some(format!("the roster {slug} was deleted")));
        }
        self.sources.local.insert(slug.clone());
        self.sources.former_categories.extend(inner.former_categories()?);
        let deeper = Origin { depth: origin.depth + 1, ..origin };
        Box::pin(self.take_in(&inner.text, category.clone(), Some(deeper))).await?;
        Ok(None)
    }

    async fn stored_hosts(&mut self, include: &Include) -> Result<(Vec<Host>, Option<String>)> {
        if let Some(why) = self.rosters.withheld(include.page()).await? {
            return Ok((Vec::new(), Some(why.message)));
        }
        self.sources.wiki.insert(include.clone());
        let Some(row) = self.rosters.base.store.wiki_roster(include).await? else {
            return Ok((
                Vec::new(),
                self.is_saved.then(|| format!("{} has not been read yet", include.page())),
            ));
        };
        let page = include.page();
        let hosts = row.stored_members()?.into_iter().map(|member| member.host);
        let problem = match (&row.error, row.problems.lines().next()) {
            (Some(why), _) if row.read_at.is_some() => {
                Some(format!("{page} is as it was last read, because {why}"))
            }
            (Some(why), _) => Some(why.clone()),
            (None, inner) => inner.map(|why| format!("in {page}: {why}")),
        };
        Ok((hosts.collect(), problem))
    }
}

impl Rosters {
    pub(super) async fn resolve_local(&self, row: Roster) -> Result<Resolved> {
        let Expansion { members, problems, mut sources, .. } =
            self.expand_within(&row.text, Slug::parse(&row.name)).await?;
        sources.former_categories.extend(row.former_categories()?);
        let problems = problems.into_iter().map(|(line, why)| format!("line {line}: {why}"));
        Ok(Resolved { row, members: members.into_list(), problems: problems.collect(), sources })
    }

    /// Returns the members that this markup gives, from stored data only, and each line that could
    /// not be used.
    pub async fn expand(&self, text: &str) -> Result<(Vec<Member>, Vec<Problem>)> {
        check_size(text, LONGEST_TEXT)?;
        let Expansion { members, problems, .. } = self.expand_within(text, None).await?;
        Ok((members.into_list(), problems))
    }

    async fn expand_within(&self, text: &str, own: Option<Slug>) -> Result<Expansion<'_>> {
        let mut expansion = Expansion {
            rosters: self,
            members: Members::default(),
            problems: Vec::new(),
            is_saved: own.is_some(),
            sources: Sources { local: own.into_iter().collect(), ..Sources::default() },
            looked_up: 0,
        };
        expansion.take_in(text, None, None).await?;
        Ok(expansion)
    }

    /// Treats `ROSTER our.host/slug`, as a wiki would write it, as naming a local roster.
    pub(super) fn as_local(&self, line: Line) -> Line {
        match line {
            Line::Include(include) if self.is_ours(&include.page().host, None) => match include {
                Include::Roster(page) => Line::Local(page.slug),
                Include::References(page) => {
                    Line::Unusable(format!("{page} only repeats this service's own river"))
                }
            },
            other => other,
        }
    }
}
