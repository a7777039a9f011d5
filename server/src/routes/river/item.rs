//! An item's own page.

use std::sync::Arc;

use app::pages::{document::Head, river::ItemPage};
use axum::{
    extract::{Path, State},
    response::Response,
};
use leptos::prelude::{IntoAny, view};
use service::river::Rivers;

use crate::{
    http::{
        failure::{Failure, PageError},
        page::Page,
    },
    views::item::{details, item_view},
};

pub async fn show(
    State(rivers): State<Arc<Rivers>>,
    page: Page,
    Path(id): Path<String>,
) -> Result<Response, PageError> {
    let missing =
        || Failure::not_found("this item is not in the river: its page may have been deleted");
    let opened = rivers.open(id.parse().map_err(|_| missing())?).await?.ok_or_else(missing)?;
    let item = item_view(&opened.item, None);
    let now = page.now.0;
    let details = details(opened);
    let head = Head {
        title: item.title.clone(),
        feeds: vec![(item.site.clone(), format!("/{}/rss.xml", item.site))],
        ..Head::default()
    };
    let body = move || view! { <ItemPage item details now /> }.into_any();
    Ok(page.respond(head, body))
}
