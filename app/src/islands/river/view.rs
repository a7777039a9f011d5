//! The river's island: its status line, its rows, and the way to older ones.

use std::time::Duration;

use leptos::{prelude::*, task::spawn_local};

use super::{
    entry::{Surroundings, entry},
    fetch_stretch,
    list::List,
    live::{Connection, Live, Signals},
    rows::{Layout, Row},
    site_tools::site_tools,
};
use crate::{
    data::river::{Emptiness, Outlook, Stretch},
    islands::{browser, clock, preferences::Preferences},
    ui::flag::{Flag, site_river},
};

const UNDO_OFFERED_FOR: Duration = Duration::from_secs(10);

#[island]
pub fn River(outlook: Outlook, first: Stretch) -> impl IntoView {
    let Outlook { query, before, is_one_site, is_search, is_operator, now } = outlook;
    let drawn_up_to = StoredValue::new(i64::MAX);
    let signals = Signals {
        list: RwSignal::new(List::new(first.items, first.next)),
        connection: RwSignal::new(Connection::Closed),
        is_holding: RwSignal::new(false),
        last_visit: RwSignal::new(None),
        notice: RwSignal::new(first.notice),
        emptiness: RwSignal::new(first.emptiness),
    };
    let Signals { list, last_visit, notice, emptiness, .. } = signals;
    let preferences = Preferences::watch();
    // Until then the view must be the server's: its clock, its time zone, nobody muted.
    let is_hydrated = RwSignal::new(false);
    let just_muted = RwSignal::new(None);

    let muted =
        Memo::new(move |_| if is_one_site { Vec::new() } else { preferences.read().muted.clone() });
    let shown = Memo::new(move |_| list.read().shown.clone());
    let rows = move || {
        let layout = Layout {
            muted: &muted.read(),
            last_visit: last_visit.get(),
            headings: !is_one_site,
            folds: !is_one_site && !is_search,
            local: if is_hydrated.get() { browser::local } else { |ms| ms },
        };
        layout.rows(&shown.read())
    };
    let draw = move |row| {
        let now = if is_hydrated.get_untracked() { browser::now() } else { now };
        let drawn_up_to = drawn_up_to.get_value();
        let around =
            Surroundings { preferences, is_operator, has_headings: !is_one_site, now, drawn_up_to };
        row_view(row, around, just_muted)
    };

    let live_query = query.clone();
    Effect::new(move || {
        is_hydrated.set(true);
        if before.is_none() {
            Live::start(signals, live_query.clone(), first.seq);
        }
    });
    Effect::new(move || {
        let newest = shown.read().first().map_or(0, |item| item.place);
        request_animation_frame(move || {
            drawn_up_to.set_value(newest);
            clock::localise_times();
        });
    });

    let tally = move || {
        let (shown, muted) = (shown.read(), muted.read());
        let heard = || shown.iter().filter(|item| !muted.contains(&item.site));
        let new =
            heard().filter(|item| last_visit.get().is_some_and(|seen| item.place > seen)).count();
        let more = if new == heard().count() && list.read().next.is_some() { "+" } else { "" };
        let hidden = shown.len() - heard().count();
        view! {
            {(new > 0).then(|| view! { <span>{format!("{new}{more} new since your last visit")}</span> })}
            {(hidden > 0).then(|| view! { <a href="/following#muted">{format!("{hidden} hidden by muting")}</a> })}
        }
    };
    let newest = before.map(|_| view! { <a href=format!("?{query}")>"← Back to the newest"</a> });
    view! {
        <div class="status">{newest}{connection(signals)}{tally}</div>
        {move || notice.get().map(|why| view! { <p class="notice warn" role="status">{why}</p> })}
        {pill(signals, muted)}
        <div class="river"><For each=rows key=Row::key children=draw /></div>
        {move || shown.read().is_empty().then(|| empty(emptiness.get()))}
        {older(list, query)}
        {move || just_muted.get().map(|site| undo_mute(site, just_muted))}
    }
}

fn row_view(row: Row, around: Surroundings, just_muted: RwSignal<Option<String>>) -> AnyView {
    match row {
        Row::Day(day) => view! { <h2 class="day">{day}</h2> }.into_any(),
        Row::LastVisit => {
            view! { <p class="last-visit">"↑ New since your last visit"</p> }.into_any()
        }
        Row::Heading { site, .. } => {
            let on_mute = move |site: String| {
                just_muted.set(Some(site.clone()));
                let withdraw =
                    move || just_muted.update(|last| _ = last.take_if(|last| *last == site));
                set_timeout(withdraw, UNDO_OFFERED_FOR);
            };
            let tools = site_tools(site.clone(), around.is_operator, around.preferences, on_mute);
            let href = site_river(&site);
            view! {
                <div class="dateline">
                    <h3><a class="site" href=href><Flag host=site.clone() />{site}</a></h3>
                    {tools}
                </div>
            }
            .into_any()
        }
        Row::Entry(one) => entry(one, around),
        Row::Fold(entries) => {
            let summary = format!("and {} more", entries.len());
            let entries = entries.into_iter().map(|one| entry(one, around)).collect_view();
            view! { <details class="fold"><summary>{summary}</summary>{entries}</details> }
                .into_any()
        }
    }
}

fn connection(Signals { connection, .. }: Signals) -> AnyView {
    let state = move || match connection.get() {
        Connection::Closed => ("connection", ""),
        Connection::Live => ("connection live", "Live"),
        Connection::Lost => ("connection lost", "Connection lost. Trying again…"),
    };
    view! { <span class=move || state().0 role="status">{move || state().1}</span> }.into_any()
}

/// Offers the items that wait, here and in the tab's title.
fn pill(Signals { list, is_holding, .. }: Signals, muted: Memo<Vec<String>>) -> AnyView {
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
    let words = move || format!("↑ {} new", count.get());
    (move || {
        is_offered
            .get()
            .then(|| view! { <button class="pill primary" on:click=show>{words}</button> })
    })
    .into_any()
}

fn empty(Emptiness { heading, advice, step }: Emptiness) -> AnyView {
    let step = step.map(|(words, href)| view! { <a class="button" href=href>{words}</a> });
    view! { <div class="empty"><h2>{heading}</h2><p>{advice}</p>{step}</div> }.into_any()
}

/// A plain link, which with the WASM lengthens the list in place for as long as that stays small.
fn older(list: RwSignal<List>, query: String) -> AnyView {
    let query = StoredValue::new(query);
    let href = move |before: i64| match query.get_value() {
        query if query.is_empty() => format!("?before={before}"),
        query => format!("?{query}&before={before}"),
    };
    let load = move |click: web_sys::MouseEvent, before: i64| {
        if browser::is_modified(&click) || !list.read_untracked().has_room() {
            return;
        }
        click.prevent_default();
        spawn_local(async move {
            match fetch_stretch(query.get_value(), Some(before)).await {
                Ok(stretch) => list.update(|list| list.append(before, stretch.items, stretch.next)),
                Err(_) => _ = location().set_href(&href(before)),
            }
        });
    };
    let end = Memo::new(move |_| list.with(|list| (list.next, list.shown.is_empty())));
    (move || match end.get() {
        (Some(before), _) => view! {
            <a class="older button" rel="next" href=href(before) on:click=move |click| load(click, before)>
                "Older"
            </a>
        }
        .into_any(),
        (None, false) => view! { <p class="source">"This is where the river begins."</p> }.into_any(),
        (None, true) => ().into_any(),
    })
    .into_any()
}

fn undo_mute(site: String, just_muted: RwSignal<Option<String>>) -> AnyView {
    let words = format!("Muted {site}. ");
    let undo = move |_| {
        Preferences::change(|mine| mine.muted.retain(|muted| *muted != site));
        just_muted.set(None);
    };
    view! { <p class="toast" role="status">{words}<button class="quiet" on:click=undo>"Undo"</button></p> }.into_any()
}
