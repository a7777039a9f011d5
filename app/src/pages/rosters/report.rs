//! A roster's report: who wrote how much in each week, and what they are talking about.

use leptos::prelude::*;
use model::text::{counted, grouped};

use super::{
    heading::{self, Heading},
    members::Health,
};
use crate::{
    islands::clock::InOwnZone,
    ui::{
        base_path::at,
        flag::{Flag, site_river},
        time::When,
        widgets::{Tab, hidden_fields, tabs},
    },
};

pub struct ReportPage {
    pub heading: Heading,
    /// A sentence such as "8 of 10 members wrote".
    pub headline: String,
    /// The category and the time zone.
    pub subject: String,
    /// The members who did nothing in the span.
    pub silent: String,
    pub spans: Vec<Tab>,
    /// The span's first and last dates, and the other fields of the form that changes them.
    pub dates: [Option<String>; 2],
    pub kept: Vec<(&'static str, String)>,
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    pub parts: Vec<Tab>,
    pub conversations: Vec<Discussed>,
    pub csv: String,
    pub explore: String,
    pub catch_up: String,
    /// The address of the span's summary as a wiki page.
    pub summary: Option<String>,
}

pub struct Column {
    pub label: String,
    /// The address that sorts by this column, and its order if the rows are sorted by it.
    pub href: String,
    pub order: Option<&'static str>,
}

pub struct Row {
    pub host: String,
    pub name: Option<String>,
    pub health: Health,
    pub total: Cell,
    pub weeks: Vec<Cell>,
}

pub struct Cell {
    pub pages: usize,
    pub forks: usize,
    pub words_added: i64,
    pub words_removed: i64,
    /// The address of the changes, if there are any.
    pub changes: Option<String>,
}

pub struct Discussed {
    pub title: String,
    pub path: String,
    pub figures: String,
    pub members: String,
    pub at_ms: i64,
}

impl Cell {
    fn words(&self) -> String {
        let removed =
            (self.words_removed > 0).then(|| format!(" −{}", grouped(self.words_removed)));
        format!("+{}{}", grouped(self.words_added), removed.unwrap_or_default())
    }

    fn view(&self, figure: String, note: Option<String>) -> AnyView {
        match self.changes.clone() {
            Some(href) => view! { <td><a href=at(href)>{figure}{note.map(|note| view! { " "<small>{note}</small> })}</a></td> }.into_any(),
            None => view! { <td>"0"</td> }.into_any(),
        }
    }
}

impl Row {
    fn view(self) -> AnyView {
        let Self { host, name, health, total, weeks } = self;
        // A wiki that is down or private would otherwise pass for silent.
        let health = match health {
            Health::Up => None,
            Health::Failing(words) | Health::Other(words) => {
                Some(view! { " "<small>{words}</small> })
            }
        };
        let week = |cell: &Cell| {
            let forks = (cell.forks > 0).then(|| format!(", {}", counted(cell.forks, "fork")));
            cell.view(cell.words(), Some(counted(cell.pages, "page") + &forks.unwrap_or_default()))
        };
        view! {
            <tr>
                <th scope="row">
                    <a href=at(site_river(&host))><Flag host=host.clone() /><bdi>{name.clone().unwrap_or(host.clone())}</bdi></a>
                    {name.map(|_| view! { " "<small>{host}</small> })}
                    {health}
                </th>
                {[total.pages.to_string(), total.forks.to_string(), total.words()].map(|figure| total.view(figure, None))}
                {weeks.iter().map(week).collect_view()}
            </tr>
        }
        .into_any()
    }
}

impl ReportPage {
    pub fn view(self) -> AnyView {
        let now = self.heading.now;
        let [since, until] = self.dates;
        let column = |Column { label, href, order }| view! { <th scope="col" aria-sort=order><a rel="nofollow" href=at(href)>{label}</a></th> };
        let discussed = |Discussed { title, path, figures, members, at_ms }| {
            view! {
                <li>
                    <h3><a href=at(path)><bdi>{title}</bdi></a></h3>
                    <p class="roster-facts"><span>{figures}</span><span><When ms=at_ms now=now.max(at_ms) /></span></p>
                    <p class="roster-facts">{members}</p>
                </li>
            }
        };
        view! {
            {self.heading.view(heading::Tab::Report)}
            <div class="report-span">
                {tabs("Span", self.spans)}
                <form action=at("/report")>
                    {hidden_fields(self.kept)}
                    <label>"From "<input type="date" name="since" value=since /></label>
                    <label>"to "<input type="date" name="until" value=until /></label>
                    <button>"Show"</button>
                </form>
            </div>
            <h2>{self.headline}</h2>
            {(!self.silent.is_empty()).then(|| view! { <p class="report-silent"><strong>"Silent: "</strong>{self.silent}</p> })}
            <div class="by-weeks" role="region" aria-label="Members by weeks" tabindex="0">
                <table>
                    <thead><tr>{self.columns.into_iter().map(column).collect_view()}</tr></thead>
                    <tbody>{self.rows.into_iter().map(Row::view).collect_view()}</tbody>
                </table>
            </div>
            {(self.parts.len() > 1).then(|| tabs("Members", self.parts))}
            <p class="hint">{self.subject}". Each week begins on the Monday shown, and has the words that a member added and removed. What came with a fork is not counted."</p>
            <p class="links">
                <a href=at(self.catch_up)>"All these changes"</a>
                {self.summary.map(|href| view! { <a href=at(href)>"Summary as a wiki page"</a> })}
                <a href=at(self.explore)>"Explore"</a>
                <a href=at(self.csv)>"CSV"</a>
            </p>
            <h2>"Conversations"</h2>
            {self.conversations.is_empty().then(|| view! { <p class="muted">"No two members worked on copies of one page in this span."</p> })}
            <ol class="roster-list">{self.conversations.into_iter().map(discussed).collect_view()}</ol>
            <InOwnZone />
        }
        .into_any()
    }
}
