//! The views of an expanded item: the words that changed, and the page's copies on other wikis.

use leptos::prelude::*;
use model::text::counted;

use crate::ui::base_path::at;
use crate::{
    data::details::{Change, Details, Family, PageCopy, Run},
    ui::{flag::flagged, time::When},
};

pub fn changes_view(details: &Details) -> AnyView {
    if details.changes.is_empty() {
        return view! { <p class="muted">"The page’s journal does not say what changed."</p> }
            .into_any();
    }
    let changes = details.changes.iter().cloned().map(|Change { verb, runs, are_pictures }| {
        let content = move |text: String, alt: &'static str| match are_pictures {
            true => view! { <img src=at(text) alt=alt loading="lazy" /> }.into_any(),
            false => text.into_any(),
        };
        let runs = runs.into_iter().map(move |(run, text)| match run {
            Run::Kept => text.into_any(),
            Run::Inserted => view! { <ins>{content(text, "The new picture")}</ins> }.into_any(),
            Run::Deleted => view! { <del>{content(text, "The old picture")}</del> }.into_any(),
        });
        let class = if are_pictures { "pictures".into() } else { verb.to_ascii_lowercase() };
        view! { <li class=class><span class="verb">{verb}</span><p dir="auto">{runs.collect_view()}</p></li> }
    });
    let more = (details.more_changes > 0).then(|| {
        let words = format!("And {}.", counted(details.more_changes, "more change"));
        view! { <p class="muted">{words}</p> }
    });
    view! { <ul class="changes">{changes.collect_view()}</ul>{more} }.into_any()
}

pub fn copies_view(family: &Family, now: i64) -> AnyView {
    if family.size < 2 {
        return view! { <p class="muted">"No other wiki that is known here has a copy of this page."</p> }.into_any();
    }
    let more = (family.left_out > 0).then(|| {
        let words = format!("And {}, edited longer ago.", counted(family.left_out, "more wiki"));
        view! { <p class="muted">{words}</p> }
    });
    view! { <div class="family">{branches(&family.roots, now)}</div>{more} }.into_any()
}

fn branches(twins: &[PageCopy], now: i64) -> AnyView {
    let branch = |copy: &PageCopy| {
        let source = copy.forked_from.as_ref().map(|host| format!(" · forked from {host}"));
        let comparison = copy.comparison.clone().map(|href| {
            view! { " · "<a href=at(href) aria-label=format!("Compare with {}", copy.site)>"Compare"</a> }
        });
        let class = format!("standing {}", copy.standing.split(' ').next().unwrap_or_default());
        view! {
            <li>
                <p>
                    <a class="site" href=at(&copy.link)>{flagged(&copy.site)}</a>
                    " "
                    <span class=class>{copy.standing.clone()}</span>
                    " "
                    <span class="muted"><When ms=copy.updated_ms now=now.max(copy.updated_ms) />{source}{comparison}</span>
                </p>
                {(!copy.forks.is_empty()).then(|| branches(&copy.forks, now))}
            </li>
        }
    };
    view! { <ul>{twins.iter().map(branch).collect_view()}</ul> }.into_any()
}
