//! `/report`: a roster's members by weeks, as a page and as CSV. Neither is cached, since they may
//! hold people's names.

use std::sync::Arc;

use app::{
    data::preferences::{address, joined, pair},
    pages::{
        document::{Head, Section},
        rosters::{
            members::Health,
            report::{Cell, Column, Discussed, ReportPage, Row},
        },
    },
    ui::widgets::Tab,
};
use axum::{
    extract::{RawQuery, State},
    http::{HeaderMap, header},
    response::{IntoResponse, Response},
};
use protocol::{Edge, Host, Span, Timestamp, text::counted};
use service::{
    Services,
    river::{Conversation, MemberWork, Report, RiverQuery, Work, parameter},
    rosters::{Names, Resolved, RosterName},
};

use crate::{
    http::{
        curator::curator,
        failure::{Failure, PageError},
        page::Page,
    },
    views::{
        export_links::in_wiki,
        roster::{conversation_path, heading, health},
    },
};

const ROWS_A_PART: usize = 50;
const MOST_NAMED: usize = 40;

struct Loaded {
    /// The roster, the category and the span that the report covers.
    query: RiverQuery,
    name: RosterName,
    roster: Resolved,
    names: Names,
    report: Report,
}

async fn load(
    services: &Services,
    page: &Page,
    headers: &HeaderMap,
    raw: &str,
) -> Result<Loaded, Failure> {
    let asked = RiverQuery::parse(raw)?;
    let report = services.rivers.report(page.viewer, &asked).await?;
    let name = asked.roster.ok_or_else(|| Failure::bad_request("name a roster"))?;
    let roster = services.rosters.stored(&name).await?;
    let category = asked.category.map(|asked| roster.category(&asked)).transpose()?;
    Ok(Loaded {
        query: RiverQuery {
            roster: Some(name.clone()),
            category,
            span: report.span,
            ..RiverQuery::default()
        },
        names: services.rosters.names(&curator(page.viewer, headers), &roster.row)?,
        name,
        roster,
        report,
    })
}

pub(super) async fn table(
    State(services): State<Arc<Services>>,
    page: Page,
    headers: HeaderMap,
    RawQuery(raw): RawQuery,
) -> Result<Response, Failure> {
    let Loaded { roster, names, report, .. } =
        load(&services, &page, &headers, &raw.unwrap_or_default()).await?;
    let categories = std::collections::HashMap::<_, _>::from_iter(
        roster.members.iter().map(|it| (&it.host, &it.category)),
    );
    let mondays = Vec::from_iter(
        report.mondays.iter().map(|monday| report.span.zone.date(*monday).to_string()),
    );
    let rows = report.members.iter().flat_map(|MemberWork { host, weeks, .. }| {
        let name = names.get(host).cloned().unwrap_or_default();
        let category = categories.get(host).and_then(|it| (*it).clone()).unwrap_or_default();
        mondays.iter().zip(weeks).map(move |(monday, work)| {
            let figures: [&dyn ToString; 8] = [
                host,
                &name,
                &category,
                monday,
                &work.pages,
                &work.forks,
                &work.words_added,
                &work.words_removed,
            ];
            figures.map(ToString::to_string)
        })
    });
    let headings =
        ["Site", "Name", "Category", "Week", "Pages", "Forks", "Words added", "Words removed"];
    let csv = protocol::feeds::csv([headings.map(String::from)].into_iter().chain(rows))
        .map_err(service::Error::from)?;
    let headers = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8"),
        (header::CONTENT_DISPOSITION, "attachment; filename=\"report.csv\""),
        (header::CACHE_CONTROL, "private, no-cache"),
    ];
    Ok((headers, csv).into_response())
}

impl Loaded {
    fn label(&self, host: &Host) -> String {
        self.names.get(host).cloned().unwrap_or_else(|| host.to_string())
    }

    fn labels<'a>(&self, hosts: impl Iterator<Item = &'a Host>) -> String {
        let hosts = Vec::from_iter(hosts);
        let mut labels = Vec::from_iter(hosts.iter().take(MOST_NAMED).map(|host| self.label(host)));
        labels.extend(
            (hosts.len() > MOST_NAMED).then(|| format!("and {} more", hosts.len() - MOST_NAMED)),
        );
        labels.join(", ")
    }

    /// Returns each column's label and its name in `sort=`. The latest week comes first.
    fn columns(&self) -> Vec<(String, String)> {
        let zone = self.report.span.zone;
        let totals =
            ["Member", "Pages", "Forks", "Words"].map(|label| (label.into(), label.to_lowercase()));
        let week =
            |monday: &Timestamp| (zone.format(*monday, "%-d %b"), zone.date(*monday).to_string());
        totals.into_iter().chain(self.report.mondays.iter().rev().map(week)).collect()
    }

    fn sorted(&self, sort: &str) -> Result<Vec<&MemberWork>, Failure> {
        let mut members = Vec::from_iter(&self.report.members);
        let name = sort.trim_start_matches('-');
        let week = self
            .report
            .mondays
            .iter()
            .position(|it| self.report.span.zone.date(*it).to_string() == name);
        match (name, week) {
            ("", _) => {}
            ("member", _) => members.sort_by_cached_key(|it| self.label(&it.host).to_lowercase()),
            ("pages", _) => members.sort_by_key(|it| it.total.pages),
            ("forks", _) => members.sort_by_key(|it| it.total.forks),
            ("words", _) => members.sort_by_key(|it| it.total.words_added),
            (_, Some(week)) => {
                members.sort_by_key(|it| (it.weeks[week].words_added, it.weeks[week].pages))
            }
            _ => {
                return Err(Failure::bad_request(format!(
                    "the report cannot be sorted by {name:?}"
                )));
            }
        }
        if name != sort {
            members.reverse();
        }
        Ok(members)
    }

    fn row(&self, member: &MemberWork, health: Health) -> Row {
        let cell = |work: &Work, span| Cell {
            pages: work.pages,
            forks: work.forks,
            words_added: work.words_added,
            words_removed: work.words_removed,
            changes: (work.pages > 0).then(|| {
                address(
                    "/catch-up",
                    &RiverQuery { sites: vec![member.host.clone()], span, ..RiverQuery::default() }
                        .query_string(),
                )
            }),
        };
        let weeks = self.report.mondays.iter().zip(&member.weeks).rev();
        Row {
            host: member.host.to_string(),
            name: self.names.get(&member.host).cloned(),
            health,
            total: cell(&member.total, self.report.span),
            weeks: weeks.map(|(monday, work)| cell(work, self.report.week(*monday))).collect(),
        }
    }

    fn spans(&self, now: Timestamp) -> Vec<Tab> {
        let zone = self.report.span.zone;
        let tab = |(label, first, end): (&str, i64, Option<i64>)| {
            let until = end.map(|weeks| Edge(Timestamp(zone.monday(now, weeks).0 - 1)));
            let span =
                Span { since: Some(Edge(zone.monday(now, first))), until, arrived: None, zone };
            let href =
                address("/report", &RiverQuery { span, ..self.query.clone() }.query_string());
            Tab { label: label.into(), href, is_current: span == self.report.span }
        };
        [
            ("This week", 0, None),
            ("Last week", -1, Some(0)),
            ("8 weeks", -7, None),
            ("Year", -51, None),
        ]
        .map(tab)
        .into()
    }

    fn discussed(
        &self,
        Conversation { page, title, members, work, last_at }: Conversation,
    ) -> Discussed {
        Discussed {
            title,
            path: conversation_path(&page, Some(&self.name)),
            figures: format!(
                "{} · {} · {} added",
                counted(members.len(), "member"),
                counted(work.forks, "fork"),
                counted(work.words_added as usize, "word")
            ),
            members: self.labels(members.iter()),
            at_ms: last_at.0,
        }
    }
}

pub(super) async fn show(
    State(services): State<Arc<Services>>,
    page: Page,
    headers: HeaderMap,
    RawQuery(raw): RawQuery,
) -> Result<Response, PageError> {
    let raw = raw.unwrap_or_default();
    let loaded = load(&services, &page, &headers, &raw).await?;
    let Loaded { query, name, roster, report, .. } = &loaded;
    let (filters, span) = (query.query_string(), report.span);
    let sort: String = parameter(&raw, "sort")?.unwrap_or_default();
    let members = loaded.sorted(&sort)?;
    let parts = members.len().div_ceil(ROWS_A_PART).max(1);
    let part = parameter(&raw, "part")?.unwrap_or(1).clamp(1, parts);
    let shown = members.chunks(ROWS_A_PART).nth(part - 1).unwrap_or_default();
    let statuses = services
        .sites
        .member_statuses(&Vec::from_iter(shown.iter().map(|it| it.host.clone())))
        .await?;
    let sorted_by = |sort: &str| address("/report", &joined(&filters, &pair("sort", sort)));
    let column = |(label, name): (String, String)| {
        let descending = format!("-{name}");
        let will_descend = sort == name || sort != descending && name != "member";
        let order =
            (sort == name).then_some("ascending").or((sort == descending).then_some("descending"));
        Column { label, href: sorted_by(if will_descend { &descending } else { &name }), order }
    };
    let part_tab = |number: usize| Tab {
        label: format!(
            "{}–{}",
            (number - 1) * ROWS_A_PART + 1,
            members.len().min(number * ROWS_A_PART)
        ),
        href: format!("{}&part={number}", sorted_by(&sort)),
        is_current: number == part,
    };
    let silent = || {
        report.members.iter().filter(|member| member.total.pages == 0).map(|member| &member.host)
    };
    let mut heading = heading(
        &services,
        &curator(page.viewer, &headers),
        name,
        roster,
        query.category.as_deref(),
    )
    .await?;
    heading.export_links.in_wiki = in_wiki(&services, query);
    let in_wiki = &heading.export_links.in_wiki;
    let conversations = services.rivers.conversations(report).await?;
    let view = ReportPage {
        summary: in_wiki.page.clone().filter(|_| in_wiki.is_a_site),
        heading,
        headline: format!(
            "{} of {} wrote",
            members.len() - silent().count(),
            counted(members.len(), "member")
        ),
        subject: query
            .category
            .iter()
            .cloned()
            .chain([span.zone.to_string().replace('_', " ")])
            .collect::<Vec<_>>()
            .join(" · "),
        silent: loaded.labels(silent()),
        spans: loaded.spans(page.now),
        dates: [span.since.map(|edge| edge.0), span.until.map(|edge| edge.0)]
            .map(|time| time.map(|time| span.zone.date(time).to_string())),
        kept: [
            ("roster", Some(name.to_string())),
            ("category", query.category.clone()),
            ("tz", span.zone.name()),
        ]
        .into_iter()
        .filter_map(|(name, value)| Some((name, value?)))
        .collect(),
        columns: loaded.columns().into_iter().map(column).collect(),
        rows: shown
            .iter()
            .map(|member| loaded.row(member, health(statuses.get(&member.host))))
            .collect(),
        parts: (1..=parts).map(part_tab).collect(),
        conversations: conversations.into_iter().map(|it| loaded.discussed(it)).collect(),
        explore: address("/explore", &filters),
        csv: address("/report.csv", &filters),
        catch_up: address("/catch-up", &filters),
    };
    let head = Head {
        is_kept_from_search_engines: true,
        ..Head::wide(format!("Report on {}", roster.row.title), Section::Rosters)
    };
    Ok(page.respond(head, || view.view()))
}
