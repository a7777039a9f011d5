//! The islands of `/following`, where a reader's own choices meet the ones in the address.

use leptos::prelude::*;

use crate::ui::base_path::at;
use crate::{
    data::preferences::{address, set, sites_query},
    islands::{
        boxed::changing,
        memory::{preferences, visit::Visit},
    },
    ui::flag::{Flag, site_river},
};

fn following(sites: &[String]) -> String {
    at(address("/following", &sites_query(sites)))
}

fn are_the_same(one: &[String], other: &[String]) -> bool {
    one.iter().all(|site| other.contains(site)) && other.iter().all(|site| one.contains(site))
}

/// Lists the wikis in the address, of which one may have just been `added`. If the list is the
/// reader's own, the address and the stored list are kept in step. Somebody else's list is stored
/// only when the reader adopts it.
#[island]
pub fn FollowedSites(
    sites: Vec<String>,
    added: Option<String>,
    has_problems: bool,
) -> impl IntoView {
    let mine = preferences::watch();
    let all = StoredValue::new(sites.clone());
    Effect::new(move |was_own: Option<bool>| {
        mine.track();
        let sites = all.get_value();
        let is_from_here = || {
            location()
                .origin()
                .is_ok_and(|origin| document().referrer().starts_with(&format!("{origin}/")))
        };
        if let Some(site) = added.as_ref().filter(|_| was_own.is_none() && is_from_here()) {
            preferences::change(|mine| set(&mut mine.following, site, true));
            Visit::load().save(Some(&following(&sites)));
        }
        let own = preferences::load().following;
        let is_own = was_own == Some(true)
            || sites.is_empty() && !has_problems
            || are_the_same(&own, &sites);
        if is_own && !are_the_same(&own, &sites) {
            _ = location().replace(&following(&own));
        }
        is_own
    });
    let adopt = move || {
        let mut unfollowed = all.get_value();
        unfollowed.retain(|site| !mine.read().following.contains(site));
        let words = match unfollowed.as_slice() {
            [] => return None,
            [site] => format!("Follow {site} in this browser"),
            sites => format!("Follow these {} in this browser", sites.len()),
        };
        let follow = move |_| {
            _ = preferences::change(|mine| {
                unfollowed.iter().for_each(|site| set(&mut mine.following, site, true))
            })
        };
        Some(
            view! { <p class="scripted adopt"><button class="primary" on:click=follow>{words}</button></p> },
        )
    };
    let chips = sites.iter().map(|site| {
        let rest: Vec<String> = sites.iter().filter(|other| *other != site).cloned().collect();
        let dropped = site.clone();
        let unfollow = move |_| _ = preferences::change(|mine| set(&mut mine.following, &dropped, false));
        view! {
            <li>
                <a class="site" href=at(site_river(site))><Flag host=site.clone() />{site.clone()}</a>
                <a class="drop" href=following(&rest) aria-label=format!("Unfollow {site}") on:click=unfollow>"×"</a>
            </li>
        }
    });
    view! { <ul class="chips followed">{chips.collect_view()}</ul>{changing(adopt)} }
}

/// A button that copies the field whose id is `from`. A page on plain HTTP has no clipboard API, so
/// there it only selects the text.
#[island]
pub fn CopyButton(from: String) -> impl IntoView {
    copy_button(from)
}

pub(super) fn copy_button(from: String) -> impl IntoView {
    let outcome = RwSignal::new("");
    let copy = move |_| {
        let Some(area) = document().get_element_by_id(&from) else { return };
        let area: web_sys::HtmlTextAreaElement = wasm_bindgen::JsCast::unchecked_into(area);
        area.select();
        if window().is_secure_context() {
            _ = window().navigator().clipboard().write_text(&area.value());
            outcome.set("Copied.");
        } else {
            outcome.set("Selected. Press Ctrl-C or ⌘C.");
        }
    };
    view! {
        <p class="actions scripted">
            <button on:click=copy>"Copy"</button>
            <span role="status">{move || outcome.get()}</span>
        </p>
    }
}
