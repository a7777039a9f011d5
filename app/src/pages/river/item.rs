//! One item on a page of its own, with all its details.

use leptos::prelude::*;

use crate::ui::base_path::at;
use crate::{
    data::{details::Details, item::Item},
    islands::river::{byline, changes_view, copies_view, text},
    ui::flag::{flagged, site_river},
};

#[component]
pub fn ItemPage(item: Item, details: Details, now: i64) -> impl IntoView {
    // The changed paragraph is in the diff below, so the page's opening stands here.
    let opening = Item { excerpt: None, ..item.clone() };
    view! {
        <article class="entry alone">
            <p class="dateline">
                <a class="site" href=at(site_river(&item.site))>{flagged(&item.site)}</a>
            </p>
            <h1 class="headline" dir="auto"><a href=item.link.clone()>{item.title.clone()}</a></h1>
            {byline(&item, now)}
            {text(&opening)}
            <div class="tools"><a href=at(format!("/pages/{}/{}", item.site, item.slug))>"Read the whole page"</a></div>
            <h2>"What changed"</h2>
            {changes_view(&details)}
            <h2>"On other wikis"</h2>
            {copies_view(&details.family, now)}
        </article>
    }
    .into_any()
}
