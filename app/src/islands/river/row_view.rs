//! Drawing a river's rows.

use leptos::prelude::*;

use super::{
    entry::{RowContext, entry},
    rows::{Entry, Row},
};
use crate::ui::base_path::at;
use crate::{
    islands::{boxed::changing, reader::site_tools::site_tools},
    ui::flag::{flagged, site_river},
};

pub fn row_view(row: Row, around: RowContext) -> AnyView {
    match row {
        Row::Day(day) => view! { <h2 class="day">{day}</h2> }.into_any(),
        Row::Heading { site, .. } => heading(site, around),
        Row::Entry(one) => entry(one, around),
        Row::Fold(entries) => fold(entries, around),
    }
}

fn heading(site: String, around: RowContext) -> AnyView {
    let tools = site_tools(site.clone(), around.keeps_rosters, around.preferences);
    let href = site_river(&site);
    view! {
        <div class="dateline">
            <h3><a class="site" href=at(href)>{flagged(&site)}</a></h3>
            {tools}
        </div>
    }
    .into_any()
}

/// Draws a folded burst. Whether it is open is kept outside it, since a change to any of its items
/// draws it again.
fn fold(entries: Vec<Entry>, around: RowContext) -> AnyView {
    let (numbers, positions): (Vec<i64>, Vec<i64>) =
        entries.iter().map(|one| (one.item.number, one.item.position)).unzip();
    let mut titles = Vec::from_iter(entries.iter().take(8).map(|one| one.item.title.as_str()));
    titles.dedup();
    let titles = titles.join(", ");
    let count = format!("{} changes", entries.len());
    let position = positions[0];
    let numbers = StoredValue::new(numbers);
    let is_open =
        move || around.unfolded.read().iter().any(|number| numbers.read_value().contains(number));
    let toggle = move |event: web_sys::Event| {
        let is_now_open = event_target::<web_sys::Element>(&event).has_attribute("open");
        around.unfolded.update(|unfolded| {
            unfolded.retain(|number| !numbers.read_value().contains(number));
            unfolded.extend(is_now_open.then(|| numbers.read_value()[0]));
        });
    };
    let unread = Memo::new(move |_| {
        around.marks.read().as_ref().map_or(0, |marks| {
            positions.iter().filter(|position| !marks.is_read(**position)).count()
        })
    });
    view! {
        <details class="fold burst" class:unread=move || unread.get() != 0 data-position=position open=is_open on:toggle=toggle>
            <summary>
                <b>{count}</b>
                {changing(move || Some(unread.get()).filter(|unread| *unread > 0).map(|unread| view! { " "<span class="unread-count">{format!("{unread} unread")}</span> }))}
                " "
                <bdi>{titles}</bdi>
            </summary>
            {entries.into_iter().map(|one| entry(one, around)).collect_view()}
        </details>
    }
    .into_any()
}
