//! The dashboard: one line of health, then charts, then tables.

use leptos::prelude::*;

use super::intervals::{Band, bars};
use crate::ui::base_path::at;
use crate::{
    islands::refresher::Refresher,
    ui::{
        chart::{Chart, charts},
        table::{Cell, Table},
        widgets::{Stat, Tab, Verdict, post_button, stats, tabs},
    },
};

/// The part of the dashboard that refreshes itself.
#[derive(Clone, Debug)]
pub struct Dashboard {
    pub now: i64,
    pub health: Verdict,
    pub stats: Vec<Stat>,
    pub ranges: Vec<Tab>,
    pub charts: Vec<Chart>,
    pub changes: Vec<Changes>,
    pub bands: Vec<Band>,
    /// How soon edits reach the river, in a sentence.
    pub freshness: String,
    pub has_webhook: bool,
    pub incidents: Table,
    pub fetching: Table,
    pub queue: Table,
    pub jobs: Table,
    pub is_operator: bool,
    pub is_paused: bool,
    pub is_public: bool,
    pub api_is_public: bool,
    /// The failure drills, which only the demo has.
    pub drills: Vec<Drill>,
}

/// The sites that recently had one kind of site event.
#[derive(Clone, Debug)]
pub struct Changes {
    /// A heading such as "3 went down".
    pub heading: String,
    pub href: String,
    /// The latest of these sites, each with the time of its event.
    pub latest: Vec<(Cell, i64)>,
}

impl Changes {
    fn view(self, now: i64) -> AnyView {
        let row = |(site, at): (Cell, i64)| view! { <li>{site.view(now)}<span class="aside">{Cell::Time(at).view(now)}</span></li> };
        view! { <div><h3><a href=at(self.href)>{self.heading}</a></h3><ul>{self.latest.into_iter().map(row).collect_view()}</ul></div> }.into_any()
    }
}

#[derive(Clone, Debug)]
pub struct Drill {
    pub name: String,
    pub label: String,
    pub is_on: bool,
}

impl Dashboard {
    /// Draws the whole page. `source` is an address that answers with [`Dashboard::fragment`].
    pub fn page(self, source: String) -> AnyView {
        let is_operator = self.is_operator;
        view! {
            <div class="ops">
                <header class="ops-head">
                    <h1>"Dashboard"</h1>
                    <nav aria-label="Operator">
                        <a href=at("/sites")>"All sites"</a>
                        <a href=at("/incidents")>"Incidents"</a>
                        <a href=at("/is-my-wiki-here")>"Is my wiki here?"</a>
                        {is_operator.then(|| view! { <a href=at("/settings")>"Settings"</a><a href=at("/password")>"Password"</a> })}
                    </nav>
                </header>
                <Refresher target="live".to_owned() source=source />
                <div id="live">{self.fragment()}</div>
            </div>
        }
        .into_any()
    }

    pub fn fragment(self) -> AnyView {
        let now = self.now;
        let controls = self.controls();
        let drills = self.drills();
        view! {
            {self.health.view()}
            {stats(self.stats)}
            {controls}
            {drills}
            <section>
                <header class="ops-head"><h2>"What changed this week"</h2><nav aria-label="What changed"><a href=at("/changes")>"All changes"</a></nav></header>
                <div class="happenings">{self.changes.into_iter().map(|changes| changes.view(now)).collect_view()}</div>
            </section>
            <section>
                <header class="ops-head"><h2>"History"</h2> {tabs("Period", self.ranges)}</header>
                {charts(self.charts)}
            </section>
            <section><h2>"Intervals"</h2><p>{self.freshness}</p>{bars(self.bands)}</section>
            <section><h2>"Outages and incidents"</h2> {self.incidents.view(now)}</section>
            <section><h2>"Housekeeping"</h2> {self.jobs.view(now)}</section>
            <div class="side-by-side">
                <section><h2>"Next in the queue"</h2> {self.queue.view(now)}</section>
                <section><h2>"Being fetched"</h2> {self.fetching.view(now)}</section>
            </div>
        }
        .into_any()
    }

    fn controls(&self) -> AnyView {
        if !self.is_operator {
            return ().into_any();
        }
        let crawler = if self.is_paused {
            post_button("/dashboard/resume", "Resume the crawler", vec![])
        } else {
            post_button("/dashboard/pause", "Pause the crawler", vec![])
        };
        let label = if self.is_public { "Hide from the public" } else { "Show to the public" };
        let public = vec![("public", (!self.is_public).to_string())];
        let lists_are_closed = (self.is_public && !self.api_is_public).then(|| {
            view! { <p class="aside">"The API’s lists need your token. Unless "<code>"public_api"</code>" in the settings closes them, hiding the dashboard and showing it again opens them."</p> }
        });
        view! {
            <div class="controls">
                {crawler}
                {self.has_webhook.then(|| post_button("/dashboard/test-webhook", "Test the webhook", vec![]))}
                {post_button("/dashboard/visibility", label, public)}
            </div>
            {lists_are_closed}
        }
        .into_any()
    }

    fn drills(&self) -> AnyView {
        if self.drills.is_empty() {
            return ().into_any();
        }
        let button = |drill: &Drill| {
            let label = if drill.is_on {
                format!("End drill: {}", drill.label)
            } else {
                drill.label.clone()
            };
            let fields = vec![("name", drill.name.clone()), ("on", (!drill.is_on).to_string())];
            let class = drill.is_on.then_some("running");
            view! { <div class=class>{post_button("/dashboard/drill", label, fields)}</div> }
        };
        let body = if self.is_operator {
            view! { <div class="controls">{self.drills.iter().map(button).collect_view()}</div> }
                .into_any()
        } else {
            view! { <p>"Open the sign-in link that the demo printed to run one."</p> }.into_any()
        };
        view! {
            <section class="drills">
                <h2>"Drills"</h2>
                <p class="aside">"Break the simulated federation, and watch the line above."</p>
                {body}
            </section>
        }
        .into_any()
    }
}
