//! One site's page: its health, the reasons for its schedule, and what the operator can do about
//! it.

use leptos::prelude::*;

use crate::ui::base_path::at;
use crate::ui::{
    chart::{Chart, charts},
    flag::Flag,
    table::{Cell, Table},
    widgets::{Stat, Tone, Verdict, hidden_fields, post_button, stats},
};

#[derive(Clone, Debug)]
pub struct SitePage {
    pub now: i64,
    pub host: String,
    /// This page's own address.
    pub path: String,
    pub links: Vec<(&'static str, String)>,
    pub verdict: Verdict,
    pub facts: Vec<(&'static str, Cell)>,
    pub uptime: Vec<Stat>,
    /// Each of the last days with its uptime in words, the oldest first.
    pub days: Vec<(Tone, String)>,
    pub charts: Vec<Chart>,
    pub tables: Vec<Table>,
    /// The site's controls, which only the operator gets.
    pub controls: Option<Controls>,
}

#[derive(Clone, Debug)]
pub struct Controls {
    pub domain: String,
    pub pinned: Option<String>,
    pub is_blocked: bool,
    /// The label of the button that switches between wiki and instance. Only a site that was never
    /// fetched has it.
    pub switch: Option<&'static str>,
    pub hidden_items: Vec<(i64, String)>,
}

impl SitePage {
    pub fn view(self) -> AnyView {
        let now = self.now;
        let link = |(label, href)| view! { <a href=at(href)>{label}</a> };
        let fact = |(label, cell): (&'static str, Cell)| {
            view! { <dt>{label}</dt> <dd>{cell.view(now)}</dd> }
        };
        let day = |(tone, words): (Tone, String)| {
            let title = words.clone();
            view! { <span class=tone.class() role="img" aria-label=words title=title></span> }
        };
        let table = |table: Table| {
            let title = table.label;
            view! { <section><h2>{title}</h2> {table.view(now)}</section> }
        };
        let controls = self.controls.map(|controls| controls.view(&self.host, &self.path));
        let flag = self.host.clone();
        let period = format!("{} days ago", self.days.len());
        view! {
            <div class="ops">
                <header class="ops-head">
                    <h1 class="named"><Flag host=flag /> <span>{self.host}</span></h1>
                    <nav aria-label="Related">{self.links.into_iter().map(link).collect_view()}</nav>
                </header>
                {self.verdict.view()}
                <div class="side-by-side">
                    <section>
                        <h2>"Facts"</h2>
                        <dl class="fact-sheet">{self.facts.into_iter().map(fact).collect_view()}</dl>
                    </section>
                    <section>
                        <h2>"Uptime"</h2>
                        {stats(self.uptime)}
                        <div class="uptime">{self.days.into_iter().map(day).collect_view()}</div>
                        <p class="uptime-axis aside"><span>{period}</span> <span>"today"</span></p>
                        <p class="aside">"Time when our own crawler was paused is left out."</p>
                    </section>
                </div>
                {controls}
                {(!self.charts.is_empty()).then(|| view! { <section>{charts(self.charts)}</section> })}
                {self.tables.into_iter().map(table).collect_view()}
            </div>
        }
        .into_any()
    }
}

impl Controls {
    fn view(self, host: &str, path: &str) -> AnyView {
        let fields = |action: &str| {
            vec![
                ("action", action.to_owned()),
                ("host", host.to_owned()),
                ("back", path.to_owned()),
            ]
        };
        let act = |action: &str, label: &str| post_button("/sites/act", label, fields(action));
        let blocking = if self.is_blocked {
            vec![act("unblock", "Unblock")]
        } else {
            vec![
                act("block", "Block"),
                act("block-domain", &format!("Block all of {}", self.domain)),
            ]
        };
        let unhide = |(id, title): (i64, String)| {
            let button = post_button(format!("/items/{id}/unhide"), "Unhide", vec![]);
            view! { <li><span>{title}</span> {button}</li> }
        };
        let hidden = (!self.hidden_items.is_empty()).then(|| {
            let items = self.hidden_items.into_iter().map(unhide).collect_view();
            view! { <section><h2>"Hidden items"</h2> <ul class="removable">{items}</ul></section> }
        });
        let check = act("check", "Check now");
        let remove = act("remove", "Remove…");
        let unpin = self.pinned.is_some().then(|| act("unpin", "Unpin"));
        let switch = self.switch.map(|label| act("switch-kind", label));
        let pin = hidden_fields(fields("pin"));
        view! {
            <section>
                <h2>"Actions"</h2>
                <div class="controls">
                    {check}
                    <form method="post" action=at("/sites/act")>
                        {pin}
                        <input
                            name="interval"
                            size="6"
                            required=true
                            placeholder="every 5m"
                            value=self.pinned
                            aria-label="Interval to pin"
                        />
                        <button type="submit">"Pin"</button>
                    </form>
                    {unpin} {switch} {blocking} {remove}
                </div>
            </section>
            {hidden}
        }
        .into_any()
    }
}
