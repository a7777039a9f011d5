//! The distribution of check intervals: a bar for each band, divided by what sets the sites' pace.

use leptos::prelude::*;
use model::text::grouped;

use crate::ui::base_path::at;

#[derive(Clone, Debug)]
pub struct Band {
    pub label: String,
    pub href: String,
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug)]
pub struct Part {
    pub pace: &'static str,
    pub count: i64,
    pub href: String,
}

impl Band {
    fn total(&self) -> i64 {
        self.parts.iter().map(|part| part.count).sum()
    }
}

/// Draws the bars. The parts are named beside each bar, so that none is identified by colour alone.
pub(super) fn bars(bands: Vec<Band>) -> AnyView {
    let Some(most) = bands.iter().map(Band::total).max().filter(|most| *most > 0) else {
        return view! { <p class="nothing">"No site has been checked yet."</p> }.into_any();
    };
    let percent = |count: i64| format!("{:.2}%", 100.0 * count as f64 / most as f64);
    let row = |band: Band| {
        let label = format!("{}: {}", band.label, grouped(band.total()));
        let mut before = 0;
        let pieces = band.parts.iter().map(|part| {
            before += part.count;
            view! { <rect class=part.pace x=percent(before - part.count) width=percent(part.count) height="100%" /> }
        });
        let pieces = pieces.collect_view();
        let named = band.parts.into_iter().map(|Part { pace, count, href }| {
            let plural = if pace == "instance" && count != 1 { "s" } else { "" };
            view! { <a class=pace href=at(href)>{format!("{} {pace}{plural}", grouped(count))}</a> }
        });
        view! {
            <li>
                <a class="bar" href=at(band.href) aria-label=label><span>{band.label}</span><svg aria-hidden="true">{pieces}</svg></a>
                <span class="parts">{named.collect_view()}</span>
            </li>
        }
    };
    view! { <ul class="bands">{bands.into_iter().map(row).collect_view()}</ul> }.into_any()
}
