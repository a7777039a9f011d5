//! The list of sites and the list of instances: search, filters, a table and its pages.

use leptos::prelude::*;

use crate::ui::base_path::at;
use crate::ui::{
    chart::{Chart, charts},
    table::Table,
    widgets::{Stat, Tab, hidden_fields, page_turner, stats, tabs},
};

#[derive(Clone, Debug)]
pub struct Listing {
    pub now: i64,
    pub path: &'static str,
    pub search: String,
    pub filters: Vec<Select>,
    /// The fields that the search form passes on unchanged.
    pub kept: Vec<(&'static str, String)>,
    /// This view's query string.
    pub query: String,
    /// The range of rows shown, such as "1–50 of 4,157 sites".
    pub extent: String,
    pub exports: Vec<(&'static str, String)>,
    pub table: Table,
    pub previous: Option<String>,
    pub next: Option<String>,
    pub is_operator: bool,
}

#[derive(Clone, Debug)]
pub struct Select {
    pub name: &'static str,
    pub label: &'static str,
    /// The values to choose from. The view puts "Any" before them.
    pub options: Vec<String>,
    pub chosen: String,
}

/// The totals above the list of instances.
#[derive(Clone, Debug)]
pub struct Overview {
    pub stats: Vec<Stat>,
    pub software: Vec<Tab>,
    pub ranges: Vec<Tab>,
    pub charts: Vec<Chart>,
}

impl Listing {
    pub fn sites(self) -> AnyView {
        let is_operator = self.is_operator;
        view! {
            <div class="ops">
                <header class="ops-head">
                    <h1>"Sites"</h1>
                    <nav aria-label="Related">
                        <a href=at("/is-my-wiki-here")>"Is my wiki here?"</a>
                        {is_operator.then(|| view! { <a href=at("/instances")>"Fediverse instances"</a> })}
                        {is_operator.then(|| view! { <a href=at("/blocks")>"Block list"</a> })}
                    </nav>
                </header>
                {is_operator.then(|| adder("wiki", "Add wikis", "wiki.example.org", self.is_bare()))}
                {self.view()}
            </div>
        }
        .into_any()
    }

    pub fn instances(self, overview: Option<Overview>) -> AnyView {
        let overview = overview.map(|overview| {
            view! {
                {stats(overview.stats)}
                <section>
                    <header class="ops-head">
                        <h2>"Over time"</h2>
                        {tabs("Software", overview.software)}
                        {tabs("Period", overview.ranges)}
                    </header>
                    {charts(overview.charts)}
                </section>
                <h2>"The list"</h2>
            }
        });
        let adder = || adder("instance", "Add instances", "social.example.org", self.is_bare());
        let adder = self.is_operator.then(adder);
        view! {
            <div class="ops">
                <header class="ops-head"><h1>"Instances"</h1></header>
                {adder} {overview} {self.view()}
            </div>
        }
        .into_any()
    }

    fn is_bare(&self) -> bool {
        self.table.rows.is_empty() && self.query.is_empty()
    }

    fn view(self) -> AnyView {
        let has_actions = self.is_operator && !self.table.rows.is_empty();
        let table = self.table.view(self.now);
        let table = if has_actions {
            let back = format!("{}?{}", self.path, self.query);
            view! {
                <form method="post" action=at("/sites/act")>
                    {bulk_actions(back.clone())}
                    {hidden_fields(vec![("back", back)])}
                    {table}
                </form>
            }
            .into_any()
        } else {
            table
        };
        let export = |(label, href)| view! { <a href=at(href) download="">{label}</a> };
        let pager = page_turner(self.previous, self.next);
        view! {
            <form class="fields" method="get" action=at(self.path) role="search" aria-label="This list">
                <label class="grows">
                    "Name" <input type="search" name="q" value=self.search />
                </label>
                {self.filters.into_iter().map(Select::view).collect_view()}
                {hidden_fields(self.kept)}
                <button type="submit">"Filter"</button>
            </form>
            <p class="extent">
                <span>{self.extent}</span>
                {self.exports.into_iter().map(export).collect_view()}
            </p>
            {table}
            {pager}
        }
        .into_any()
    }
}

impl Select {
    fn view(self) -> AnyView {
        let option = |value: String| {
            let is_chosen = value == self.chosen;
            let label = value.clone();
            view! { <option value=value selected=is_chosen>{label}</option> }
        };
        let options = self.options.into_iter().map(option).collect_view();
        let id = format!("filter-{}", self.name);
        let target = id.clone();
        view! {
            <div>
                <label for=target>{self.label}</label>
                <select id=id name=self.name><option value="">"Any"</option> {options}</select>
            </div>
        }
        .into_any()
    }
}

/// Draws the actions for the selected sites. "Pin" comes first because Enter in its field presses
/// the first button.
fn bulk_actions(list: String) -> AnyView {
    let button = |(action, label)| {
        view! { <button type="submit" name="action" value=action>{label}</button> }
    };
    let others = [
        ("unpin", "Unpin"),
        ("check", "Check now"),
        ("block", "Block"),
        ("unblock", "Unblock"),
        ("remove", "Remove…"),
    ];
    view! {
        <div class="controls bulk" role="group" aria-label="With the selected sites">
            <label><input type="checkbox" name="all" value=list /> " Select all that match"</label>
            <input name="interval" size="6" placeholder="every 5m" aria-label="Interval to pin" />
            {button(("pin", "Pin"))}
            {others.into_iter().map(button).collect_view()}
        </div>
    }
    .into_any()
}

fn adder(kind: &'static str, title: &'static str, example: &'static str, open: bool) -> AnyView {
    view! {
        <details class="adder" open=open>
            <summary>{title}</summary>
            <form class="stack" method="post" action=at("/sites/add") enctype="multipart/form-data">
                <input type="hidden" name="kind" value=kind />
                <label>
                    "Names or addresses, one a line"
                    <textarea name="hosts" rows="3" placeholder=example spellcheck="false"></textarea>
                </label>
                <label>"Or a file: a list, CSV or OPML" <input type="file" name="file" /></label>
                <button type="submit">"Add"</button>
            </form>
        </details>
    }
    .into_any()
}
