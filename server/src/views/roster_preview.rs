//! Converts a roster's markup to the editor's rows, and back. It uses stored data only, so typing
//! causes no fetches.

use std::collections::{HashMap, HashSet};

use app::{
    data::rosters::{Preview, Row, RowKind},
    pages::rosters::members::Health,
};
use protocol::{
    Host,
    roster::{self, Entry, Include, LONGEST_TEXT, Line, MOST_PAGES, Outline, category_name},
    text::counted,
};
use service::{Services, sites::MemberStatus};

use super::roster::health;
use crate::http::failure::sentence;

pub async fn preview(services: &Services, text: &str) -> service::Result<Preview> {
    if text.len() > LONGEST_TEXT {
        return Ok(Preview { rows: Vec::new(), summary: "Too long to preview".into() });
    }
    let (members, problems) = services.rosters.expand(text).await?;
    let mut problems: HashMap<usize, String> = problems.into_iter().collect();
    let member_statuses = services.sites.member_statuses(&Outline::read(text).sites()).await?;
    let mut rows = Vec::new();
    let mut seen = HashSet::new();
    let mut includes = 0;
    for (line, source) in roster::unix_lines(text).lines().enumerate() {
        let first = rows.len();
        let parsed = Line::parse(source);
        let mut problem = matches!(parsed, Line::Category(_) | Line::Unusable(_))
            .then(|| buried_site(source))
            .flatten();
        if let Line::Category(name) = &parsed {
            rows.push(Row { line, ..Row::category(name.clone()) });
            // A line in brackets is deliberately a category name, so it gets no warning.
            problem.take_if(|_| source.trim() != name);
        }
        for entry in parsed.entries(source).into_iter().filter(|entry| seen.insert(entry.clone())) {
            let row =
                Row { line, label: entry.to_string(), kind: RowKind::Include, ..Row::default() };
            includes += usize::from(matches!(entry, Entry::Include(_) | Entry::Local(_)));
            rows.push(match entry {
                Entry::Include(_) | Entry::Local(_) if includes > MOST_PAGES => row,
                Entry::Site(host) => site_row(row, &host, member_statuses.get(&host)),
                Entry::Include(include) => Row {
                    host: Some(include.page().host.to_string()),
                    note: include_note(services, &include).await?,
                    ..row
                },
                Entry::Local(slug) => {
                    let title = services.rosters.local(&slug).await?.map(|local| local.title);
                    Row {
                        note: title
                            .map_or("a local roster".into(), |title| format!("the roster {title}")),
                        ..row
                    }
                }
                Entry::Unusable(_) => Row { kind: RowKind::Unusable, ..row },
            });
        }
        if let Some(row) = rows.get_mut(first) {
            row.problem = problem.or(problems.remove(&(line + 1))).map(|why| sentence(&why));
        }
    }
    Ok(Preview { summary: summary(&rows, members.len()), rows })
}

pub fn outline_of(rows: &[Row]) -> Outline {
    let mut outline = Outline::default();
    for row in rows {
        match row.kind {
            RowKind::Category => {
                outline.open(category_name(&row.label).unwrap_or("Unnamed".into()))
            }
            _ => {
                let line = row.label.lines().next().unwrap_or_default();
                Line::parse(line).entries(line).into_iter().for_each(|entry| outline.push(entry));
            }
        }
    }
    outline
}

fn site_row(row: Row, host: &Host, status: Option<&MemberStatus>) -> Row {
    let (note, is_dead) = match status.map(|status| health(Some(status))) {
        None => ("new here", false),
        Some(Health::Up) => ("", false),
        Some(Health::Failing(words)) => (words, true),
        Some(Health::Other(words)) => (words, false),
    };
    Row {
        kind: RowKind::Sites,
        host: Some(host.to_string()),
        note: note.into(),
        is_dead,
        changed_ms: status.and_then(MemberStatus::changed_at).map(|at| at.0),
        new_name: status.and_then(MemberStatus::new_name).map(Host::to_string),
        ..row
    }
}

async fn include_note(services: &Services, include: &Include) -> service::Result<String> {
    let stored = services.rosters.followed(include).await?;
    Ok(match stored.filter(|stored| stored.read_at.is_some()) {
        Some(stored) => format!(
            "{}, {}, kept up to date",
            stored.title,
            counted(stored.stored_members()?.len(), "site")
        ),
        None if matches!(include, Include::Roster(_)) => "its roster, read once you save".into(),
        None => "its references, read once you save".into(),
    })
}

/// Warns of a host on a line with other words. Wikis read such a line as a category, so the site
/// would be lost unnoticed.
fn buried_site(line: &str) -> Option<String> {
    let mut words = line.split(|c: char| c.is_whitespace() || "()[]".contains(c));
    let is_include = ["ROSTER", "REFERENCES"].iter().any(|word| line.trim().starts_with(word));
    let host = words.find_map(|word| Host::parse(word).ok()).filter(|_| !is_include)?;
    Some(format!("{host} is not taken from this line: to have it as a member, add it by itself"))
}

fn summary(rows: &[Row], members: usize) -> String {
    let sites = counted(members, "site");
    let mut faulty = rows.iter().filter(|row| row.problem.is_some()).map(|row| row.line + 1);
    match (faulty.next(), faulty.count()) {
        (None, _) => sites,
        (Some(line), 0) => format!("{sites}. Problem on line {line}"),
        (Some(line), more) => format!("{sites}. Problems on line {line} and {more} more"),
    }
}
