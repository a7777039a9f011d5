//! What the editor says of each line of markup. It uses stored data only, so typing dials nobody.

use std::collections::{HashMap, HashSet};

use app::{
    data::rosters::{MOST_ROWS, Preview, Row, RowKind},
    pages::rosters::members::Health,
};
use protocol::{
    Host,
    roster::{self, LONGEST_TEXT, Line},
    text::{counted, shorten},
};
use service::{Services, Viewer};
use store::ListedWiki;

use super::roster::health;
use crate::http::failure::sentence;

pub async fn preview(services: &Services, viewer: Viewer, text: &str) -> service::Result<Preview> {
    if text.len() > LONGEST_TEXT {
        return Ok(Preview { rows: Vec::new(), summary: "Too long to preview".into() });
    }
    let (members, problems) = services.rosters.expand(viewer, text).await?;
    let mut problems: HashMap<usize, String> = problems.into_iter().collect();
    let hosts: Vec<Host> = members.iter().map(|member| member.host.clone()).collect();
    let wikis = services.sites.wikis(viewer, &hosts).await?;
    let (mut rows, mut seen) = (Vec::new(), HashSet::new());
    let text = roster::unix_lines(text);
    for (index, source) in text.lines().enumerate() {
        let row = |kind, label: &str| Row {
            line: index,
            kind,
            label: shorten(label.trim(), 120),
            host: None,
            note: String::new(),
            problem: None,
        };
        // Beyond the last row shown there is no need to look includes up.
        let is_shown = rows.len() < MOST_ROWS;
        let mut row = match Line::parse(source) {
            Line::Blank => continue,
            Line::Category(name) => Row {
                note: "category".into(),
                problem: buried_site(source),
                ..row(RowKind::Category, &name)
            },
            Line::Unusable(why) => {
                Row { problem: buried_site(source).or(Some(why)), ..row(RowKind::Unusable, source) }
            }
            Line::Sites(hosts, problem) => Row {
                host: hosts.first().map(Host::to_string),
                note: site_note(&hosts, &wikis, &mut seen).into(),
                problem,
                ..row(
                    RowKind::Sites,
                    &hosts.iter().map(Host::as_str).collect::<Vec<_>>().join(", "),
                )
            },
            Line::Include(include) if is_shown => {
                let stored = services.rosters.followed(viewer, &include).await?;
                let note = match stored.filter(|stored| stored.read_at.is_some()) {
                    Some(stored) => {
                        format!(
                            "{}, {}",
                            stored.title,
                            counted(stored.stored_members()?.len(), "site")
                        )
                    }
                    None => "read once you save".into(),
                };
                let host = Some(include.page().host.to_string());
                Row { host, note, ..row(RowKind::Include, &include.to_string()) }
            }
            Line::Local(slug) if is_shown => {
                let note = services.rosters.local(viewer, &slug).await?.map(|local| local.title);
                Row { note: note.unwrap_or_default(), ..row(RowKind::Include, source) }
            }
            Line::Include(_) | Line::Local(_) => row(RowKind::Include, source),
        };
        row.problem = row.problem.or(problems.remove(&(index + 1))).map(|why| sentence(&why));
        rows.push(row);
    }
    Ok(summarise(rows, members.len()))
}

fn site_note(
    hosts: &[Host],
    wikis: &HashMap<Host, ListedWiki>,
    seen: &mut HashSet<Host>,
) -> &'static str {
    let before = seen.len();
    seen.extend(hosts.iter().cloned());
    match hosts {
        _ if seen.len() == before => "already listed",
        [host] => wikis.get(host).map_or("new here", |wiki| match health(Some(wiki)) {
            Health::Up => "",
            Health::Failing(words) | Health::Other(words) => words,
        }),
        _ => "on one line, so they move and go together",
    }
}

/// Wikis read a line with other words on it as a category, so its site would be lost unnoticed.
fn buried_site(line: &str) -> Option<String> {
    let mut words = line.split(|c: char| c.is_whitespace() || "()[]".contains(c));
    let is_include = ["ROSTER", "REFERENCES"].iter().any(|word| line.trim().starts_with(word));
    let host = words.find_map(|word| Host::parse(word).ok()).filter(|_| !is_include)?;
    Some(format!("{host} is not taken from this line: to add it, put it on a line of its own"))
}

fn summarise(mut rows: Vec<Row>, members: usize) -> Preview {
    let mut summary = counted(members, "site");
    // The line's number is given, since its row may be scrolled out of sight.
    let mut faulty = rows.iter().filter(|row| row.problem.is_some()).map(|row| row.line + 1);
    match (faulty.next(), faulty.count()) {
        (None, _) => {}
        (Some(line), 0) => summary.push_str(&format!(". Problem on line {line}")),
        (Some(line), more) => {
            summary.push_str(&format!(". Problems on line {line} and {more} more"))
        }
    }
    if rows.len() > MOST_ROWS {
        let rest = rows.split_off(MOST_ROWS);
        rows.extend(rest.into_iter().filter(|row| row.problem.is_some()).take(MOST_ROWS));
        summary.push_str(&format!(" (past {MOST_ROWS} lines, only problems are shown)"));
    }
    Preview { rows, summary }
}
