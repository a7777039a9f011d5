//! Fetches a wiki's roster and all the rosters that it includes.

use std::{
    collections::{HashMap, HashSet},
    sync::atomic::{AtomicUsize, Ordering},
};

use futures::StreamExt;
use policy::health::{Fault, Outcome};
use protocol::{
    Host, PageName, Scheme, SiteState, markup,
    page::Page,
    roster::{
        self, DEEPEST, Include, Line, MOST_MEMBERS, MOST_PAGES, Member, Members,
        filing::{Piece, file},
    },
};
use store::{FetchedRoster, Store};

use crate::{client::Client, error::FetchError};

const PAGES_AT_ONCE: usize = 16;

#[derive(Clone, Debug, thiserror::Error)]
pub enum RosterError {
    #[error("there is no page {0}")]
    NoPage(PageName),
    #[error("the page {0} holds no roster")]
    NoRoster(PageName),
    #[error("{} is {}", .0.host, .1)]
    Withheld(PageName, SiteState),
    #[error("{0} cannot be read: {1}")]
    Unreadable(PageName, FetchError),
    #[error("{0}")]
    Database(String),
}

/// What one page gives to a roster.
#[derive(Default)]
struct Part {
    title: String,
    description: String,
    text: String,
    /// The lines of each of its rosters.
    rosters: Vec<Vec<Line>>,
}

type Parts = HashMap<Include, Result<Part, RosterError>>;

impl Client {
    /// Fetches a roster, following its includes one level at a time, in parallel. `progress` counts
    /// the pages fetched.
    pub async fn read_roster(
        &self,
        store: &Store,
        root: &Include,
        progress: &AtomicUsize,
    ) -> Result<FetchedRoster, RosterError> {
        let mut parts = Parts::new();
        let mut level = vec![root.clone()];
        let mut queued: HashSet<Include> = level.iter().cloned().collect();
        for _ in 0..=DEEPEST {
            let fetches = level.into_iter().map(|include| async move {
                let part = self.read_part(store, &include).await;
                progress.fetch_add(1, Ordering::Relaxed);
                (include, part)
            });
            let read: Vec<_> = futures::stream::iter(fetches.collect::<Vec<_>>())
                .buffered(PAGES_AT_ONCE)
                .collect()
                .await;
            let lines = read
                .iter()
                .filter_map(|(_, part)| part.as_ref().ok())
                .flat_map(|part| part.rosters.iter().flatten());
            let included = lines.filter_map(|line| {
                if let Line::Include(include) = line { Some(include.clone()) } else { None }
            });
            level = included
                .filter(|include| queued.len() < MOST_PAGES && queued.insert(include.clone()))
                .collect();
            parts.extend(read);
        }
        let top = match parts.get(root) {
            Some(Ok(top)) => top,
            Some(Err(error)) => return Err(error.clone()),
            None => return Err(RosterError::NoPage(root.page().clone())),
        };
        let former = store
            .wiki_roster(root)
            .await
            .and_then(|row| row.map(|row| row.stored_members()).transpose());
        let mut walk =
            Walk { former: former.ok().flatten().unwrap_or_default(), ..Walk::over(&parts) };
        walk.take_in(root, None);
        let mut members = Members::default();
        for (category, member) in file(walk.pieces) {
            members.push_or_file_again(Member { category: member.category.or(category), ..member });
        }
        if members.overflowed {
            walk.problems.push(format!("only the first {MOST_MEMBERS} sites are taken"));
        }
        Ok(FetchedRoster {
            title: top.title.clone(),
            description: top.description.clone(),
            text: top.text.clone(),
            members: members.into_list(),
            sources: parts.keys().map(|include| include.page().clone()).collect(),
            problems: walk.problems,
        })
    }

    async fn read_part(&self, store: &Store, include: &Include) -> Result<Part, RosterError> {
        let name = include.page();
        let database = |error: store::Error| RosterError::Database(error.to_string());
        let withheld = store.withheld_among(std::slice::from_ref(&name.host)).await;
        if let Some(state) = withheld.map_err(database)?.remove(&name.host) {
            return Err(RosterError::Withheld(name.clone(), state));
        }
        let scheme = store
            .site(&name.host)
            .await
            .map_err(database)?
            .map_or(Scheme::Http, |site| site.scheme);
        let ask = |scheme| self.page(&name.host, scheme, &name.slug);
        let answer = match ask(scheme).await {
            Err(error) if error.fault() == Some(Fault::NoConnection) => {
                ask(scheme.other()).await.map_err(|_| error)
            }
            other => other,
        };
        let page = answer.and_then(|answer| {
            Page::parse(answer.bytes()).map_err(|error| FetchError::malformed("the page", &error))
        });
        let private = || RosterError::Withheld(name.clone(), SiteState::Private);
        let page = page.map_err(|error| match error.outcome {
            _ if error.is_missing() => RosterError::NoPage(name.clone()),
            Outcome::Private => private(),
            _ => RosterError::Unreadable(name.clone(), error),
        })?;
        if page.wants_login() {
            return Err(private());
        }
        let texts: Vec<String> = match include {
            Include::Roster(_) if page.rosters().next().is_none() => {
                return Err(RosterError::NoRoster(name.clone()));
            }
            Include::Roster(_) => page.rosters().map(str::to_owned).collect(),
            Include::References(_) => {
                vec![
                    page.referenced_sites().map(ToString::to_string).collect::<Vec<_>>().join("\n"),
                ]
            }
        };
        let texts = within_the_cap(texts);
        let opening =
            page.first_content().filter(|item| item.kind != "roster").map(markup::plain_text);
        let title = page.title.unwrap_or_else(|| name.slug.to_string());
        Ok(Part {
            description: opening
                .map_or_else(|| title.clone(), |text| protocol::text::shorten(&text, 560)),
            title,
            rosters: texts.iter().map(|text| roster::parse(text)).collect(),
            text: texts.join("\n\n"),
        })
    }
}

/// Shortens a page's rosters to fit the one length limit that they share.
fn within_the_cap(texts: Vec<String>) -> Vec<String> {
    let mut room = roster::LONGEST_TEXT;
    let cut = |text: String| {
        let kept = (room > 0).then(|| protocol::text::shorten(&text, room));
        room = room.saturating_sub(text.len() + 2);
        kept
    };
    texts.into_iter().map_while(cut).collect()
}

/// Replaces each include line with the lines of the page that it names, as a wiki does.
struct Walk<'a> {
    parts: &'a Parts,
    former: Vec<Member>,
    seen: HashSet<&'a Include>,
    pieces: Vec<Piece<Member>>,
    problems: Vec<String>,
}

impl<'a> Walk<'a> {
    fn over(parts: &'a Parts) -> Self {
        Self {
            parts,
            former: Vec::new(),
            seen: HashSet::new(),
            pieces: Vec::new(),
            problems: Vec::new(),
        }
    }

    fn take_in(&mut self, include: &'a Include, via: Option<&str>) {
        if !self.seen.insert(include) {
            return;
        }
        let part = match self.parts.get(include) {
            Some(Ok(part)) => part,
            Some(Err(error)) => {
                if matches!(error, RosterError::Unreadable(..) | RosterError::Database(_)) {
                    // If an included wiki fails for now, the roster keeps the members that it last
                    // got from there.
                    let kept = self.former.iter().filter(|member| member.via.as_deref() == via);
                    self.pieces.extend(kept.cloned().map(Piece::Filed));
                }
                return self.note_problem(error.to_string());
            }
            None => return self.note_problem(format!("{include} is not followed: rosters nest {DEEPEST} deep and draw on {MOST_PAGES} pages at most")),
        };
        for (index, lines) in part.rosters.iter().enumerate() {
            self.pieces.extend((index > 0).then_some(Piece::Restart));
            lines.iter().for_each(|line| self.take_line(line, via));
        }
    }

    fn take_line(&mut self, line: &'a Line, via: Option<&str>) {
        match line {
            Line::Blank => self.pieces.push(Piece::Break),
            Line::Category(name) => self.pieces.push(Piece::Name(name.clone())),
            Line::Sites(hosts, _) => {
                let member = |host: &Host| Member::new(host.clone(), None, via.map(str::to_owned));
                self.pieces.extend(hosts.iter().map(member).map(Piece::Filed));
            }
            Line::Include(inner) => {
                self.take_in(inner, Some(via.unwrap_or(&inner.page().to_string())))
            }
            Line::Local(slug) => self.note_problem(format!("ROSTER {slug} names no site")),
            Line::Unusable(why) => self.note_problem(why.clone()),
        }
    }

    fn note_problem(&mut self, problem: String) {
        if self.problems.len() < 50 {
            self.problems.push(problem);
        }
    }
}
