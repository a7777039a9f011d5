//! The river's island: its status line and its rows.

use std::{cell::OnceCell, rc::Rc};

use leptos::{prelude::*, task::spawn_local};

use super::{
    entry::RowContext,
    list::List,
    live::{Connection, Live, Signals},
    older::older,
    river_source::RiverSource,
    row_view::row_view,
    rows::Layout,
    scrolling,
};
use crate::ui::base_path::at;
use crate::{
    data::river::{Emptiness, RiverOptions, RiverSlice},
    islands::{
        boxed::{by_content, changing, effect, keyed},
        browser, clock,
        memory::{
            counts::RIVER_CHANGED,
            marks, preferences, toast,
            visit::{ScrollPosition, Visit, is_a_return},
        },
        reader::bar::is_unread_only,
    },
};

/// A river of up to this many chosen wikis is not folded, because its reader wants to see their
/// items.
const FEW_WIKIS: usize = 3;

#[island]
pub fn River(options: RiverOptions, first: RiverSlice) -> impl IntoView {
    let RiverOptions {
        query,
        before,
        local_times,
        is_one_site,
        is_search,
        is_operator,
        keeps_rosters,
        now,
    } = options;
    let named = query.split('&').filter(|pair| pair.starts_with("site=")).count();
    let folds = !is_search && !(1..=FEW_WIKIS).contains(&named);
    let animate_after = StoredValue::new(i64::MAX);
    let first_seq = first.seq;
    let signals = Signals::new(RiverSource { query: query.clone(), marks: None, folds }, first);
    let Signals { list, river_source, unfolded, panels, notice, emptiness, .. } = signals;
    let preferences = preferences::watch();
    let marks = marks::watch();
    // Until hydration the view must match the server's: its clock, its time zone and no mutes.
    let is_hydrated = RwSignal::new(false);

    // The server leaves muted wikis out too, but a mute should not have to wait for its answer.
    let muted =
        Memo::new(move |_| if is_one_site { Vec::new() } else { preferences.read().muted.clone() });
    let shown = Memo::new(move |_| list.with(|list| (list.shown.clone(), list.cuts.clone())));
    let rows = move || {
        let (items, cuts) = &*shown.read();
        let is_hydrated = is_hydrated.get();
        let as_served = |ms| local_times.iter().find(|it| it.0 == ms).map_or(ms, |it| it.1);
        let local = &|ms| if is_hydrated { browser::local(ms) } else { as_served(ms) };
        Layout { muted: &muted.read(), cuts, headings: !is_one_site, folds, local }.rows(items)
    };
    let draw = move |row| {
        let now = if is_hydrated.get_untracked() { browser::now() } else { now };
        let animate_after = animate_after.get_value();
        row_view(
            row,
            RowContext {
                preferences,
                marks,
                unfolded,
                panels,
                is_operator,
                keeps_rosters,
                has_headings: !is_one_site,
                now,
                animate_after,
            },
        )
    };

    let own_query = query.clone();
    let live = Rc::new(OnceCell::new());
    Effect::new(move |was_started: Option<()>| {
        preferences.track();
        let mut wanted = RiverSource {
            query: preferences::load().narrow(&own_query),
            ..river_source.get_value()
        };
        let mut spot = None;
        if was_started.is_none() {
            is_hydrated.set(true);
            wanted.marks = is_unread_only().then(frozen_marks);
            spot = Visit::load().spot;
            if let Some(spot) = &spot {
                unfolded.set(spot.unfolded.clone());
                panels.set(spot.panels.clone());
            }
        }
        let is_drawn = wanted == river_source.get_value() && spot.is_none();
        if is_drawn && was_started.is_some() {
            return;
        }
        river_source.set_value(wanted);
        let live = live.clone();
        spawn_local(async move {
            let seq =
                if is_drawn { None } else { redraw(signals, before, spot, animate_after).await };
            match live.get() {
                Some(Some(live)) => _ = seq.map(|seq| Live::resume_from(live, seq)),
                Some(None) => {}
                None => {
                    scrolling::keep(signals);
                    _ = live.set(
                        before.is_none().then(|| Live::start(signals, seq.unwrap_or(first_seq))),
                    );
                }
            }
        });
    });
    effect(move || {
        let newest = shown.read().0.first().map_or(0, |item| item.position);
        request_animation_frame(move || {
            animate_after.set_value(newest);
            clock::localise_times();
        });
    });

    let newest = before.map(|_| view! { <a href=format!("?{query}")>"← Back to the newest"</a> });
    view! {
        {changing(move || notice.get().map(|why| view! { <p class="notice warn" role="status">{why}</p> }))}
        {changing(move || (signals.connection.get() == Connection::Gone).then(|| gone(emptiness.get())))}
        <div class="status">{newest}{connection(signals)}</div>
        {pill(signals, muted)}
        <div class="river">{keyed(rows, by_content, draw)}</div>
        {changing(move || shown.read().0.is_empty().then(|| empty(emptiness.get())))}
        {older(signals, query)}
    }
}

/// Returns the marks by which a view of unread items is drawn. After Back they are those with which
/// it was opened, so that the item that was read is still there.
fn frozen_marks() -> String {
    let visit = Visit::load();
    let fresh = || marks::load().map(|marks| marks.for_counting()).unwrap_or_default();
    let marks = visit.marks.clone().filter(|_| is_a_return()).unwrap_or_else(fresh);
    Visit { marks: Some(marks.clone()), ..visit }.save(None);
    marks
}

/// Fetches the list again, as far down as it or the `spot` went. Returns the sequence number from
/// which the stream continues.
async fn redraw(
    signals: Signals,
    before: Option<i64>,
    spot: Option<ScrollPosition>,
    animate_after: StoredValue<i64>,
) -> Option<i64> {
    let Signals { list, river_source, emptiness, .. } = signals;
    let (asked, (cuts, bottom)) = (
        river_source.get_value(),
        match &spot {
            Some(spot) => (spot.cuts.clone(), Some(spot.bottom)),
            None => list.with_untracked(|list| {
                (list.cuts.clone(), list.next.filter(|_| !list.cuts.is_empty()))
            }),
        },
    );
    let slice = asked
        .draw(before, bottom)
        .await
        .map_err(|error| toast::say(browser::explain(error)))
        .ok()?;
    if asked != river_source.get_value() {
        return None;
    }
    // None of these items is new, so none should slide in.
    animate_after.set_value(i64::MAX);
    emptiness.set(slice.emptiness);
    list.update(|list| {
        *list = List::new(slice.items, slice.next);
        list.cuts = cuts;
    });
    if let Some(spot) = spot {
        scrolling::go_back_to(&spot).await;
    }
    Some(slice.seq)
}

fn gone(Emptiness { heading, advice, step }: Emptiness) -> AnyView {
    let step = step.map(|(words, href)| view! { <a href=at(href)>{words}</a> });
    view! { <p class="toast" role="alert"><span>{format!("{heading}. {advice}")}</span>{step}</p> }
        .into_any()
}

pub(super) fn connection(Signals { connection, .. }: Signals) -> AnyView {
    let state = move || match connection.get() {
        Connection::Closed | Connection::Gone => ("connection", ""),
        Connection::Live => ("connection live", "Live"),
        Connection::Lost => ("connection lost", "Connection lost. Trying again…"),
    };
    view! { <span class=move || state().0 role="status">{move || state().1}</span> }.into_any()
}

/// Draws the button that shows the waiting items, and puts their count in the tab's title.
pub(super) fn pill(Signals { list, is_holding, .. }: Signals, muted: Memo<Vec<String>>) -> AnyView {
    let count =
        Memo::new(move |_| if is_holding.get() { list.read().news(&muted.read()) } else { 0 });
    Effect::new(move |plain: Option<String>| {
        let plain = plain.unwrap_or_else(|| document().title());
        document().set_title(&match count.get() {
            0 => plain.clone(),
            count => format!("({count}) {plain}"),
        });
        plain
    });
    let show = move |_| {
        list.update(List::release);
        browser::scroll_to_top();
    };
    let is_offered = Memo::new(move |_| count.get() > 0);
    // What waits behind the pill is not counted as unread in this view until it is shown.
    Effect::new(move |was_started: Option<()>| {
        is_offered.track();
        was_started.inspect(|()| browser::announce(RIVER_CHANGED));
    });
    let words = move || format!("↑ {} new", count.get());
    (move || {
        is_offered
            .get()
            .then(|| view! { <button class="pill primary" on:click=show>{words}</button> })
    })
    .into_any()
}

fn empty(Emptiness { heading, advice, step }: Emptiness) -> AnyView {
    let step = step.map(|(words, href)| view! { <a class="button" href=at(href)>{words}</a> });
    view! { <div class="empty"><h2>{heading}</h2><p>{advice}</p>{step}</div> }.into_any()
}
