//! The reader's rivers, each with its unread count.

use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use crate::ui::base_path::at;
use crate::{
    data::preferences::{Preferences, SavedRiver, address, joined, pair},
    islands::{
        boxed::{changing, effect},
        memory::{
            carried_over::carry_over,
            counts::{self, number},
            preferences, sync,
        },
        reader::{
            bar::{UNREAD_ONLY, is_unread_only},
            catch_up,
        },
    },
};

/// Which of the reader's rivers is shown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Current {
    /// A river, named by its query string.
    River(String),
    Following,
    MyWiki,
    CatchUp,
    #[default]
    None,
}

#[derive(Clone, PartialEq)]
struct Row {
    title: String,
    href: String,
    /// The query string to count, or `None` while there is nothing to count.
    query: Option<String>,
    key: Current,
}

/// Returns the rail's rows. If the reader is viewing only unread items, the links keep that view.
fn own_rivers(mine: &Preferences, shows_unread: bool) -> Vec<Row> {
    let following = mine.following_query();
    let my_wiki = mine.own_host().map(|host| pair("site", host)).unwrap_or_default();
    let row = |title: &str, (path, shown): (&str, &str), query: Option<String>, key| Row {
        title: title.into(),
        href: address(
            path,
            &joined(shown, if shows_unread && query.is_some() { UNREAD_ONLY } else { "" }),
        ),
        query: query.map(|query| mine.narrow(&query)),
        key,
    };
    let mut rows = vec![
        row("Everything", ("/", ""), Some(String::new()), Current::River(String::new())),
        row(
            "Following",
            ("/following", &following),
            Some(following.clone()).filter(|query| !query.is_empty()),
            Current::Following,
        ),
        row(
            "My wiki",
            ("/my-wiki", &my_wiki),
            mine.own_host().map(|host| pair("concerning", host)),
            Current::MyWiki,
        ),
    ];
    let saved = |SavedRiver { title, query }: &SavedRiver| {
        row(title, ("/", query), Some(query.clone()), Current::River(query.clone()))
    };
    rows.extend(mine.saved.iter().map(saved));
    rows
}

#[island]
pub fn Rail(current: Current, now: i64) -> impl IntoView {
    effect(carry_over);
    effect(sync::start);
    let mine = preferences::watch();
    let shows_unread = RwSignal::new(false);
    effect(move || shows_unread.set(is_unread_only()));
    let rows = Memo::new(move |_| own_rivers(&mine.read(), shows_unread.get()));
    let queries =
        Memo::new(move |_| rows.read().iter().filter_map(|row| row.query.clone()).collect());
    let counted = counts::watch(queries, || None, false);
    let is_catching_up = current == Current::CatchUp;
    let link = move |Row { title, href, query, key }| {
        let count = Memo::new(move |_| {
            query.as_ref().and_then(|query| {
                counted.read().of(query).filter(|tally| tally.count > 0).map(number)
            })
        });
        let count = move || {
            count.get().map(
                |count| view! { " "<b>{count}<span class="visually-hidden">" unread"</span></b> },
            )
        };
        view! { <li><a href=at(href) aria-current=(key == current).then_some("page")><span dir="auto">{title}</span>{count}</a></li> }
    };
    view! {
        <ul class="rivers">{changing(move || rows.get().into_iter().map(link.clone()).collect_view())}</ul>
        <ul><li><a class="catches-up" href=catch_up::link(String::new(), mine, now) aria-current=is_catching_up.then_some("page")>"Catch up"</a></li></ul>
    }
}
