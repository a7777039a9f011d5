//! One farm: its figures, their history, and what the operator can do to all of it.

use leptos::prelude::*;

use crate::ui::base_path::at;
use crate::ui::{
    chart::{Chart, charts},
    table::Table,
    widgets::{Stat, Tab, Verdict, hidden_fields, post_button, stats, tabs},
};

pub struct FarmPage {
    pub domain: String,
    pub verdict: Verdict,
    pub stats: Vec<Stat>,
    pub ranges: Vec<Tab>,
    pub charts: Vec<Chart>,
    pub slowest: Table,
    /// The address of the list of this farm's wikis.
    pub sites: String,
    pub is_operator: bool,
    pub is_blocked: bool,
    pub skips_roll: bool,
    /// The shortest interval that the operator has set for this farm's wikis, if any.
    pub slowed: Option<String>,
}

impl FarmPage {
    pub fn view(self, now: i64) -> AnyView {
        let controls = self.is_operator.then(|| self.controls());
        let spared = self.skips_roll.then(|| view! {
            <p class="notice warn">
                "Its server broke off each time that it was asked for its roll, the list of its wikis, so it is no longer asked. "
                "The plugin “present” can stop a server on Node 24. Its known wikis are checked as usual."
            </p>
        });
        view! {
            <div class="ops">
                <header class="ops-head">
                    <h1>{self.domain}</h1>
                    <nav aria-label="Related"><a href=at(self.sites)>"Its wikis"</a><a href=at("/farms")>"All farms"</a></nav>
                </header>
                {self.verdict.view()}
                {spared}
                {stats(self.stats)}
                {controls}
                <section>
                    <header class="ops-head"><h2>"History"</h2> {tabs("Period", self.ranges)}</header>
                    {charts(self.charts)}
                </section>
                <section><h2>"Slowest to answer"</h2> {self.slowest.view(now)}</section>
            </div>
        }
        .into_any()
    }

    fn controls(&self) -> AnyView {
        let path = format!("/farms/{}", self.domain);
        let fields = |action: &str| vec![("action", action.to_owned())];
        let act = |action: &str, label: &str| post_button(&path, label, fields(action));
        view! {
            <div class="controls">
                {act("check", "Check all now")}
                <form method="post" action=at(&path)>
                    {hidden_fields(fields("slow"))}
                    <input name="interval" size="8" required placeholder="every 10m" value=self.slowed.clone() aria-label="The least interval for each wiki" />
                    <button type="submit">"Slow down"</button>
                </form>
                {self.slowed.is_some().then(|| act("unslow", "Back to full speed"))}
                {self.skips_roll.then(|| act("roll", "Ask for its roll again"))}
                {if self.is_blocked { act("unblock", "Unblock the farm") } else { act("block", "Block the farm") }}
            </div>
        }
        .into_any()
    }
}
