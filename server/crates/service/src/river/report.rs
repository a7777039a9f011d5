//! Who on a roster wrote how much in each week, and which pages several of them worked on.

use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
};

use protocol::{Edge, Host, ItemKind, PageName, Span, Timestamp};
use serde::Serialize;
use store::SessionSize;

use super::{RiverQuery, Rivers};
use crate::base::{Error, Result, Viewer};

/// How many weeks a report covers if it is not given a start.
const USUAL_WEEKS: i64 = 8;
/// The limits on a report's weeks, and on its members times its weeks.
const MOST_WEEKS: usize = 530;
const MOST_CELLS: usize = 300_000;
const MOST_CONVERSATIONS: usize = 20;

/// One wiki's own work. What came with a fork is not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Work {
    /// The pages that were created, edited or forked.
    pub pages: usize,
    pub forks: usize,
    pub words_added: i64,
    pub words_removed: i64,
}

impl Work {
    fn of<'a>(sessions: impl IntoIterator<Item = &'a SessionSize>) -> Self {
        let (mut work, mut pages) = (Self::default(), Vec::new());
        for session in sessions {
            pages.push(session.page_id);
            work.forks += usize::from(session.kind == ItemKind::Forked);
            work.words_added += session.words_added;
            work.words_removed += session.words_removed;
        }
        pages.sort_unstable();
        pages.dedup();
        Self { pages: pages.len(), ..work }
    }
}

pub struct MemberWork {
    pub host: Host,
    pub total: Work,
    /// One for each of the report's weeks.
    pub weeks: Vec<Work>,
}

/// A page of which several members worked on a copy.
pub struct Conversation {
    /// The copy that was worked on first.
    pub page: PageName,
    pub title: String,
    pub members: Vec<Host>,
    pub work: Work,
    pub last_at: Timestamp,
}

pub struct Report {
    /// The span that was asked for, with a start.
    pub span: Span,
    /// The start of each week's Monday, the earliest first.
    pub mondays: Vec<Timestamp>,
    pub members: Vec<MemberWork>,
    sessions: Vec<SessionSize>,
    hosts: HashMap<i64, Host>,
}

impl Report {
    /// Returns the part of the report's span that lies in one of its weeks.
    pub fn week(&self, monday: Timestamp) -> Span {
        let last = Timestamp(self.span.zone.monday(monday, 1).0 - 1);
        Span {
            since: self.span.since.map(|since| Edge(since.0.max(monday))),
            until: Some(Edge(self.span.until.map_or(last, |until| until.0.min(last)))),
            ..self.span
        }
    }
}

impl Rivers {
    /// Reports on the query's roster, or on one category of it, over the query's span.
    pub async fn report(&self, viewer: Viewer, query: &RiverQuery) -> Result<Report> {
        if query.roster.is_none() {
            return Err(Error::invalid("roster: a report is about a roster, so name one"));
        }
        let (store, zone) = (&self.base.store, query.span.zone);
        let (roster, category) = (query.roster.clone(), query.category.clone());
        let members = RiverQuery { roster, category, ..RiverQuery::default() };
        self.prepare(viewer, &members).await?;
        let filter = self.scope(&members).await?.filter;
        let members = filter.sites.clone().unwrap_or_default();

        let asked_start = query.span.start();
        let now = self.base.now().max(asked_start.unwrap_or_default());
        let last = query.span.until.map_or(now, |until| until.0);
        let first = asked_start.unwrap_or_else(|| zone.monday(last, 1 - USUAL_WEEKS));
        let most_weeks = MOST_WEEKS.min(MOST_CELLS / members.len().max(1));
        let mondays = (0..=most_weeks as i64).map(|weeks| zone.monday(first, weeks));
        let mondays = Vec::from_iter(mondays.take_while(|monday| *monday <= last));
        if mondays.len() > most_weeks {
            return Err(Error::invalid(format!(
                "a report on this roster covers {most_weeks} weeks at most: choose a shorter span"
            )));
        }

        let ids = store.ids_of_hosts(&filter.sites_shown().unwrap_or_default()).await?;
        let id_of = |host: &Host| ids.get(filter.canonical_of(host).as_str()).copied();
        let hosts = HashMap::<_, _>::from_iter(
            members.iter().rev().filter_map(|host| Some((id_of(host)?, host.clone()))),
        );
        let mut sessions =
            store.session_sizes(&Vec::from_iter(hosts.keys().copied()), (first, last)).await?;
        sessions.sort_unstable_by_key(|session| (session.site_id, session.at));
        let by_site = sessions.chunk_by(|one, next| one.site_id == next.site_id);
        let by_site = HashMap::<_, _>::from_iter(by_site.map(|own| (own[0].site_id, own)));
        let week_of = |session: &SessionSize| {
            mondays.partition_point(|monday| *monday <= session.at).saturating_sub(1)
        };
        let member = |host: Host| {
            let own = id_of(&host).and_then(|id| by_site.get(&id).copied()).unwrap_or_default();
            let mut weeks = vec![Work::default(); mondays.len()];
            for week in own.chunk_by(|one, next| week_of(one) == week_of(next)) {
                weeks[week_of(&week[0])] = Work::of(week);
            }
            MemberWork { host, total: Work::of(own), weeks }
        };
        let members = members.into_iter().map(member).collect();
        let span = Span { since: Some(Edge(first)), arrived: None, ..query.span };
        Ok(Report { span, mondays, members, sessions, hosts })
    }

    /// Returns a report's conversations. Those in which the most members wrote come first.
    pub async fn conversations(&self, report: &Report) -> Result<Vec<Conversation>> {
        let mut sessions = Vec::from_iter(report.sessions.iter().filter(|it| it.family.is_some()));
        sessions.sort_unstable_by_key(|session| (session.family, session.at));
        let families = sessions.chunk_by(|one, next| one.family == next.family);
        let mut families = Vec::from_iter(
            families.filter(|all| all.iter().any(|it| it.site_id != all[0].site_id)),
        );
        families.sort_by_cached_key(|all| {
            let count = |least_words| {
                HashSet::<_>::from_iter(
                    all.iter().filter(|it| it.words_added >= least_words).map(|it| it.site_id),
                )
                .len()
            };
            Reverse((count(1), count(0), Work::of(all.iter().copied()).words_added))
        });
        families.truncate(MOST_CONVERSATIONS);
        let first_pages = Vec::from_iter(families.iter().map(|all| all[0].page_id));
        let mut titles = self.base.store.page_titles(&first_pages).await?;
        let conversation = |all: &[&SessionSize]| {
            let (slug, title) = titles.remove(&all[0].page_id)?;
            let mut seen = HashSet::new();
            let members = all.iter().filter(|it| seen.insert(it.site_id));
            let members = Vec::from_iter(members.map(|it| report.hosts[&it.site_id].clone()));
            Some(Conversation {
                page: PageName { host: members[0].clone(), slug },
                title,
                members,
                work: Work::of(all.iter().copied()),
                last_at: all.last()?.at,
            })
        };
        Ok(families.into_iter().filter_map(conversation).collect())
    }
}
