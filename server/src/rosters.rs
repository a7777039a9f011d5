//! A roster's members: a wiki's, read on the first request, or a local one's, worked out from its text.

use std::{
    collections::{HashMap, HashSet},
    fmt,
    str::FromStr,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use axum::http::StatusCode;
use crawler::RosterError;
use futures::future::{BoxFuture, FutureExt, Shared, join_all};
use parking_lot::Mutex;
use protocol::{
    Host, PageName, SiteState, Slug,
    roster::{
        self, DEEPEST, Include, LONGEST_TEXT, Line, MOST_MEMBERS, MOST_PAGES, Member, Members,
    },
    text,
};
use store::{Roster, Site};

use crate::{context::Context, failure::Failure, visitor::Visitor};

/// How many wiki rosters visitors can have followed at a time.
const MOST_FOLLOWED: i64 = 2000;
/// Words of our own under `/rosters/`, and `river`, whose `.json` is taken.
const RESERVED: [&str; 12] = [
    "new",
    "river",
    "add",
    "open",
    "copy",
    "import",
    "members",
    "wiki",
    "follow",
    "edit",
    "activefeeds",
    "allfeeds",
];

#[derive(Clone, Debug, PartialEq)]
pub enum RosterName {
    Local(Slug),
    Wiki(PageName),
}

impl FromStr for RosterName {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Slug::parse(name).map_or_else(|| name.parse().map(Self::Wiki), |slug| Ok(Self::Local(slug)))
    }
}

impl fmt::Display for RosterName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Local(slug) => slug.fmt(out),
            Self::Wiki(page) => page.fmt(out),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Resolved {
    pub row: Roster,
    pub members: Vec<Member>,
    pub problems: Vec<String>,
}

type Read = Shared<BoxFuture<'static, Result<(), Failure>>>;

/// Fetches under way, so that a hundred simultaneous requests cause one.
pub(crate) struct FirstReads {
    rosters: Mutex<HashMap<Include, (Read, Arc<AtomicUsize>)>>,
    rolls: moka::future::Cache<Host, ()>,
}

impl Default for FirstReads {
    fn default() -> Self {
        let rolls = moka::future::Cache::builder()
            .time_to_live(Duration::from_secs(3600))
            .max_capacity(10_000)
            .build();
        Self { rosters: Mutex::default(), rolls }
    }
}

impl From<RosterError> for Failure {
    fn from(error: RosterError) -> Self {
        let status = match error {
            RosterError::NoPage(_) | RosterError::NoRoster(_) => StatusCode::NOT_FOUND,
            RosterError::Blocked(_) => StatusCode::FORBIDDEN,
            RosterError::Unreadable(..) => StatusCode::BAD_GATEWAY,
            RosterError::Database(_) => StatusCode::SERVICE_UNAVAILABLE,
        };
        Self::new(status, error)
    }
}

impl Context {
    pub async fn roster(&self, name: &RosterName, visitor: Visitor) -> Result<Resolved, Failure> {
        self.roster_for(name, Some(visitor)).await
    }

    pub(crate) async fn roster_for(
        &self,
        name: &RosterName,
        visitor: Option<Visitor>,
    ) -> Result<Resolved, Failure> {
        let missing = || Failure::not_found(format!("there is no roster {name}"));
        let include = match name {
            RosterName::Local(slug) => {
                return self
                    .resolve_local(self.store.local_roster(slug).await?.ok_or_else(missing)?)
                    .await;
            }
            RosterName::Wiki(page) => Include::Roster(page.clone()),
        };
        let mut row = self.store.wiki_roster(&include).await?.filter(|row| row.read_at.is_some());
        match (&row, visitor) {
            (None, Some(_)) => {
                self.first_read(&include, visitor).await?;
                row = self.store.wiki_roster(&include).await?;
            }
            (Some(row), Some(_))
                if self.now().since(row.asked_at) > self.settings.rosters.forget_after / 1000 =>
            {
                // A database that cannot be written can still serve the list.
                let _noted_next_time = self.store.note_roster_asked(&include, self.now()).await;
            }
            _ => {}
        }
        let row = row.ok_or_else(missing)?;
        if self
            .store
            .site(&include.page().host)
            .await?
            .is_some_and(|site| site.state == SiteState::Blocked)
        {
            return Err(RosterError::Blocked(include.page().clone()).into());
        }
        Ok(Resolved {
            members: row.stored_members()?,
            problems: row.problems.lines().map(str::to_owned).collect(),
            row,
        })
    }

    /// How many pages a first read that is under way has fetched.
    pub fn roster_progress(&self, page: &PageName) -> Option<usize> {
        let reads = self.first_reads.rosters.lock();
        reads.get(&Include::Roster(page.clone())).map(|(_, pages)| pages.load(Ordering::Relaxed))
    }

    /// The read goes on even if the request that began it is dropped.
    async fn first_read(&self, include: &Include, visitor: Option<Visitor>) -> Result<(), Failure> {
        let read = {
            let mut reads = self.first_reads.rosters.lock();
            match reads.get(include) {
                Some((read, _)) => read.clone(),
                None => {
                    visitor.map_or(Ok(()), |visitor| self.limits.allow_errand(visitor))?;
                    let (context, key, progress) =
                        (self.clone(), include.clone(), Arc::new(AtomicUsize::new(0)));
                    let pages = progress.clone();
                    let task = tokio::spawn(async move {
                        let outcome =
                            context.read_and_follow(&key, visitor.is_some(), &pages).await;
                        // Kept a moment longer, for requests that looked in the database just before the commit.
                        tokio::spawn(async move {
                            tokio::time::sleep(context.settings.schedule.fastest / 5).await;
                            context.first_reads.rosters.lock().remove(&key);
                        });
                        outcome
                    });
                    let read = task
                        .map(|ended| {
                            ended.unwrap_or_else(|error| Err(std::io::Error::other(error).into()))
                        })
                        .boxed()
                        .shared();
                    reads.insert(include.clone(), (read.clone(), progress));
                    read
                }
            }
        };
        read.await
    }

    async fn read_and_follow(
        &self,
        include: &Include,
        is_capped: bool,
        progress: &AtomicUsize,
    ) -> Result<(), Failure> {
        if is_capped && self.store.count_wiki_rosters().await? >= MOST_FOLLOWED {
            return Err(Failure::new(
                StatusCode::SERVICE_UNAVAILABLE,
                format!("{MOST_FOLLOWED} wiki rosters are followed already, which is the limit"),
            ));
        }
        let reading = self.client.read_roster(&self.store, include, progress).await?;
        Ok(self.store.save_wiki_roster(include, reading, self.now()).await?)
    }

    /// At most once an hour for a wiki. Without the plugin it stays its own only peer.
    pub(crate) async fn ask_for_roll(&self, site: &Site) {
        let ask = async {
            if site.state == SiteState::Up
                && let Ok(roll) = self.client.roll(site).await
            {
                let _asked_again_in_its_turn = self.store.save_roll(site, roll, self.now()).await;
            }
        };
        self.first_reads.rolls.get_with_by_ref(&site.host, Box::pin(ask)).await;
    }

    async fn resolve_local(&self, row: Roster) -> Result<Resolved, Failure> {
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
    pub async fn expand(&self, text: &str) -> Result<(Vec<Member>, Vec<(usize, String)>), Failure> {
        check_size(text)?;
        self.expand_within(text, None).await
    }

    async fn expand_within(
        &self,
        text: &str,
        own: Option<Slug>,
    ) -> Result<(Vec<Member>, Vec<(usize, String)>), Failure> {
        let (mut members, mut problems) = (Members::default(), Vec::new());
        let mut seen: HashSet<Slug> = own.into_iter().collect();
        let mut category = None;
        for (number, line) in (1..).zip(roster::parse(text)) {
            // A local roster's lines take the place of the line that names it.
            let mut pending = vec![(line, None::<String>, 0)];
            let mut filed_under = category.clone();
            while let Some((line, via, depth)) = pending.pop() {
                let mut complain = |why: String| {
                    problems
                        .push((number, via.iter().fold(why, |why, via| format!("in {via}: {why}"))))
                };
                let mut hosts = Vec::new();
                let mut source = via.clone();
                match self.as_local(line) {
                    Line::Blank => {}
                    Line::Category(name) if depth == 0 => category = Some(name),
                    Line::Category(name) => filed_under = Some(name),
                    Line::Unusable(why) => complain(why),
                    Line::Sites(sites, problem) => {
                        hosts = sites;
                        problem.into_iter().for_each(complain);
                    }
                    Line::Local(slug) if depth >= DEEPEST => {
                        complain(format!("{slug} is left out: rosters nest {DEEPEST} deep at most"))
                    }
                    Line::Local(slug) => match self.store.local_roster(&slug).await? {
                        Some(inner) if seen.insert(slug.clone()) => {
                            let via = via.clone().or(Some(slug.to_string()));
                            pending.extend(
                                roster::parse(&inner.text)
                                    .into_iter()
                                    .rev()
                                    .map(|line| (line, via.clone(), depth + 1)),
                            );
                        }
                        Some(_) => {}
                        None => complain(format!("there is no local roster {slug}")),
                    },
                    Line::Include(include) => {
                        source = source.or(Some(include.page().to_string()));
                        match self.store.wiki_roster(&include).await? {
                            Some(row) if row.read_at.is_some() => {
                                hosts = row
                                    .stored_members()?
                                    .into_iter()
                                    .map(|member| member.host)
                                    .collect()
                            }
                            Some(Roster { error: Some(why), .. }) => complain(why),
                            _ => {}
                        }
                    }
                }
                for host in hosts {
                    members.push(Member {
                        host,
                        category: filed_under.clone(),
                        via: source.clone(),
                    });
                }
            }
            if std::mem::take(&mut members.overflowed)
                && problems
                    .iter()
                    .all(|(_, why): &(usize, String)| !why.starts_with("only the first"))
            {
                problems.push((number, format!("only the first {MOST_MEMBERS} sites are taken")));
            }
        }
        Ok((members.into_list(), problems))
    }

    /// `ROSTER our.host/slug`, as a wiki would write it, names a local roster too.
    fn as_local(&self, line: Line) -> Line {
        match line {
            Line::Include(Include::Roster(page))
                if Host::parse(&self.public_url).is_ok_and(|ours| ours == page.host) =>
            {
                Line::Local(page.slug)
            }
            other => other,
        }
    }

    pub async fn create_roster(&self, title: &str, text: &str) -> Result<Resolved, Failure> {
        let (title, text) = tidy(title, text)?;
        let row = self.store.create_roster(&slug_for(&title)?, &title, &text, self.now()).await?;
        self.read_includes(row).await
    }

    /// With a `revision`, an edit that was overtaken is refused.
    pub async fn update_roster(
        &self,
        slug: &Slug,
        revision: Option<i64>,
        title: &str,
        text: &str,
    ) -> Result<Resolved, Failure> {
        let (title, text) = tidy(title, text)?;
        let current = self
            .store
            .local_roster(slug)
            .await?
            .ok_or_else(|| Failure::not_found(format!("there is no roster {slug}")))?;
        let row = self
            .store
            .update_roster(slug, revision.unwrap_or(current.revision), &title, &text, self.now())
            .await?;
        let overtaken = || {
            Failure::new(
                StatusCode::CONFLICT,
                "the roster was changed elsewhere after this edit began, so it was not saved",
            )
        };
        self.read_includes(row.ok_or_else(overtaken)?).await
    }

    /// Waits one timeout for the wiki rosters that are new to us. Slower ones join later.
    async fn read_includes(&self, row: Roster) -> Result<Resolved, Failure> {
        let mut unread = Vec::new();
        for include in row.includes() {
            let is_remote =
                matches!(self.as_local(Line::Include(include.clone())), Line::Include(_));
            if is_remote
                && self
                    .store
                    .wiki_roster(&include)
                    .await?
                    .is_none_or(|known| known.read_at.is_none())
            {
                unread.push(include);
            }
        }
        let reads = unread.iter().map(|include| async move {
            if let Err(failure) = self.first_read(include, None).await {
                // Followed all the same, so that it is tried again and its line says what is wrong.
                let tx = self.store.write().await?;
                tx.follow_roster(include, self.now()).await?;
                tx.commit().await?;
                self.store.wiki_roster_failed(include, &failure.message).await?;
            }
            store::Result::Ok(())
        });
        let outcomes = tokio::time::timeout(self.settings.crawl.timeout, join_all(reads))
            .await
            .unwrap_or_default();
        outcomes.into_iter().collect::<store::Result<()>>()?;
        self.resolve_local(row).await
    }
}

fn too_big(why: String) -> Failure {
    Failure::new(StatusCode::PAYLOAD_TOO_LARGE, why)
}

fn check_size(text: &str) -> Result<(), Failure> {
    let why = || {
        format!(
            "the roster is too large: it has {} KB, and the limit is {} KB",
            text.len().div_ceil(1000),
            LONGEST_TEXT / 1000
        )
    };
    if text.len() > LONGEST_TEXT { Err(too_big(why())) } else { Ok(()) }
}

fn tidy(title: &str, markup: &str) -> Result<(String, String), Failure> {
    let title = text::printable(title).split_whitespace().collect::<Vec<_>>().join(" ");
    if title.is_empty() || title.chars().count() > 200 {
        return Err(Failure::bad_request("a roster needs a title, of 200 characters at most"));
    }
    let markup = roster::unix_lines(&text::printable(markup));
    check_size(&markup)?;
    let lines = roster::parse(&markup);
    let sites: HashSet<&Host> = lines
        .iter()
        .flat_map(|line| if let Line::Sites(hosts, _) = line { hosts.as_slice() } else { &[] })
        .collect();
    if sites.len() > MOST_MEMBERS {
        return Err(too_big(format!(
            "the roster is too large: it names {} sites, and the limit is {MOST_MEMBERS}",
            sites.len()
        )));
    }
    if lines.iter().filter(|line| matches!(line, Line::Include(_) | Line::Local(_))).count()
        > MOST_PAGES
    {
        return Err(too_big(format!(
            "the roster is too large: the limit is {MOST_PAGES} ROSTER and REFERENCES lines"
        )));
    }
    Ok((title, markup))
}

fn slug_for(title: &str) -> Result<Slug, Failure> {
    let wiki_slug = Slug::from_title(&text::shorten(title, 60))
        .map(|slug| slug.to_string())
        .unwrap_or_default();
    let words: Vec<&str> = wiki_slug.split('-').filter(|word| !word.is_empty()).collect();
    let slug = match words.as_slice() {
        [] => "roster".into(),
        [word] if RESERVED.contains(word) => format!("{word}-roster"),
        _ => words.join("-"),
    };
    Slug::parse(&slug).ok_or_else(|| Failure::bad_request("the title gives no usable address"))
}
