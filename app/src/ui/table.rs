//! Tables that fold into labelled rows on a narrow screen.

use leptos::prelude::*;
use model::text::grouped;

use super::base_path::at;
use super::{flag::Flag, time::When, widgets::Badge};

#[derive(Clone, Debug, Default)]
pub struct Table {
    pub label: &'static str,
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Cell>>,
    /// The text shown in place of the table when there are no rows.
    pub empty: &'static str,
}

#[derive(Clone, Debug, Default)]
pub struct Column {
    pub label: &'static str,
    pub is_numeric: bool,
    /// The address that sorts the table by this column.
    pub href: Option<String>,
    /// `ascending` or `descending`, if the rows are sorted by it.
    pub sorted: Option<&'static str>,
}

#[derive(Clone, Debug)]
pub enum Cell {
    Blank,
    Text(String),
    /// Text of less importance, which is shown muted.
    Aside(String),
    Code(String),
    Number(i64),
    /// An instance's figure that Tributary doubts, which is shown struck out.
    Doubted(i64),
    Time(i64),
    Badge(Badge),
    Link {
        text: String,
        href: String,
    },
    /// A link to a site. If `pick` is set, it has a checkbox named `host`.
    Site {
        host: String,
        href: String,
        note: Option<String>,
        pick: bool,
    },
}

impl Table {
    pub fn new(label: &'static str, columns: &[&'static str], empty: &'static str) -> Self {
        let columns = columns.iter().map(|label| Column { label, ..Column::default() }).collect();
        Self { label, columns, rows: Vec::new(), empty }
    }

    pub fn with_rows(self, rows: impl IntoIterator<Item = Vec<Cell>>) -> Self {
        Self { rows: rows.into_iter().collect(), ..self }
    }

    /// Aligns these columns to the right.
    pub fn numeric(mut self, labels: &[&str]) -> Self {
        for column in &mut self.columns {
            column.is_numeric = labels.contains(&column.label);
        }
        self
    }

    pub(crate) fn view(self, now: i64) -> AnyView {
        if self.rows.is_empty() {
            return view! { <p class="nothing">{self.empty}</p> }.into_any();
        }
        let class = |column: &Column| column.is_numeric.then_some("numeric");
        let heading = |column: &Column| {
            let label = match column.href.clone() {
                Some(href) => view! { <a href=at(href)>{column.label}</a> }.into_any(),
                None => column.label.into_any(),
            };
            view! { <th scope="col" class=class(column) aria-sort=column.sorted>{label}</th> }
        };
        let cell = |(cell, column): (Cell, &Column)| {
            let label = (!matches!(cell, Cell::Blank)).then_some(column.label);
            view! { <td class=class(column) data-label=label>{cell.view(now)}</td> }
        };
        let row = |cells: Vec<Cell>| {
            view! { <tr>{cells.into_iter().zip(&self.columns).map(cell).collect_view()}</tr> }
        };
        let (headings, rows) = (
            self.columns.iter().map(heading).collect_view(),
            self.rows.into_iter().map(row).collect_view(),
        );
        view! {
            <table class="ledger" aria-label=self.label>
                <thead><tr>{headings}</tr></thead>
                <tbody>{rows}</tbody>
            </table>
        }
        .into_any()
    }
}

impl Cell {
    pub fn text(text: Option<impl Into<String>>) -> Self {
        text.map_or(Self::Blank, |text| Self::Text(text.into()))
    }

    pub(crate) fn view(self, now: i64) -> AnyView {
        match self {
            Self::Blank => view! { <span class="aside">"–"</span> }.into_any(),
            Self::Text(text) => text.into_any(),
            Self::Aside(text) => view! { <span class="aside">{text}</span> }.into_any(),
            Self::Code(text) => view! { <code>{text}</code> }.into_any(),
            Self::Number(number) => grouped(number).into_any(),
            Self::Doubted(number) => {
                view! { <s>{grouped(number)}</s> " " <span class="mark tone-warn">"doubted"</span> }
                    .into_any()
            }
            Self::Time(ms) => view! { <When ms=ms now=now /> }.into_any(),
            Self::Badge(badge) => badge.view(),
            Self::Link { text, href } => view! { <a href=at(href)>{text}</a> }.into_any(),
            Self::Site { host, href, note, pick } => {
                let checkbox = pick.then(|| {
                    let value = host.clone();
                    let label = format!("Select {host}");
                    view! { <input type="checkbox" name="host" value=value aria-label=label /> }
                });
                let flag = host.clone();
                view! {
                    <span class="named">
                        {checkbox}
                        <Flag host=flag />
                        <span>
                            <a href=at(href)>{host}</a>
                            {note.map(|note| view! { <small>{note}</small> })}
                        </span>
                    </span>
                }
                .into_any()
            }
        }
    }
}
