//! One outage or incident, with its self-check's evidence and its sites.

use leptos::prelude::*;

use crate::ui::base_path::at;
use crate::ui::{
    table::{Cell, Table},
    widgets::Verdict,
};

#[derive(Clone, Debug)]
pub struct IncidentPage {
    pub now: i64,
    pub title: String,
    pub verdict: Verdict,
    pub period: String,
    pub evidence: Table,
    /// Says how many sites there are, and how many of them are shown.
    pub sites_note: String,
    pub sites: Vec<Cell>,
    pub csv: String,
}

impl IncidentPage {
    pub fn view(self) -> AnyView {
        let now = self.now;
        let sites = self.sites.into_iter().map(|site| view! { <li>{site.view(now)}</li> });
        view! {
            <div class="ops">
                <header class="ops-head">
                    <h1>{self.title}</h1>
                    <nav aria-label="Related"><a href=at("/incidents")>"All incidents"</a></nav>
                </header>
                {self.verdict.view()}
                <p>{self.period}</p>
                <section><h2>"What the self-check saw"</h2> {self.evidence.view(now)}</section>
                <section>
                    <h2>"Sites"</h2>
                    <p>{self.sites_note} " " <a href=at(self.csv)>"Download as CSV"</a></p>
                    <ul class="hosts">{sites.collect_view()}</ul>
                </section>
            </div>
        }
        .into_any()
    }
}
