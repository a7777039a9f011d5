//! What differs between two versions of a page, or between it and a copy.

use leptos::prelude::*;

use super::{
    history::{History, chooser},
    page_view::{Heading, dateline},
};
use crate::ui::{base_path::at, time::Dated};
use crate::{data::details::Details, islands::river::changes_view};

#[component]
pub fn ComparisonPage(
    heading: Heading,
    /// What is compared, as a sentence.
    subject: Vec<Dated>,
    /// A notice that says why the comparison is not public.
    notice: Option<&'static str>,
    /// The address of the compared copy's page view.
    copy: Option<String>,
    /// The history, and the two versions that are compared.
    versions: Option<(History, usize, usize)>,
    details: Details,
) -> impl IntoView {
    let Heading { site, title, path } = heading;
    let chooser = versions.map(|(history, from, to)| chooser(&history, &path, from, to));
    let changes = match details.changes.is_empty() {
        true => view! { <p class="muted">"The two read the same."</p> }.into_any(),
        false => changes_view(&details),
    };
    view! {
        <article class="entry alone page">
            {dateline(&site)}
            <h1 class="headline" dir="auto"><a href=at(&path)>{title}</a></h1>
            <p class="byline">{subject.into_iter().map(Dated::view).collect_view()}</p>
            {notice.map(|words| view! { <p class="notice warn">{words}</p> })}
            <h2>"Differences"</h2>
            {changes}
            {chooser}
            <p class="actions">
                <a class="button" href=at(path)>"Read the page"</a>
                {copy.map(|href| view! { <a class="button" href=at(href)>"Read that copy"</a> })}
            </p>
        </article>
    }
    .into_any()
}
