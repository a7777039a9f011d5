//! The islands of `/following`, where a reader's own choices meet the ones in the address.

use leptos::prelude::*;

use crate::ui::base_path::at;
use crate::{
    data::preferences::{address, are_the_same, joined, pair, set, sites_query},
    islands::{
        boxed::changing,
        memory::{preferences, visit::Visit},
    },
    ui::flag::{flagged, site_river},
};

/// A longer list of muted wikis is only counted.
const MUTED_NAMED: usize = 3;

fn following(query: &str) -> String {
    at(address("/following", query))
}

/// Lists the wikis of the address, of which one may have just been `added`. `follows` is the id that
/// names them, if one does. If the list is the reader's own, the address and the stored list are
/// kept in step. Somebody else's list is stored only when the reader adopts it.
#[island]
pub fn FollowedSites(
    sites: Vec<String>,
    follows: Option<String>,
    added: Option<String>,
    has_problems: bool,
) -> impl IntoView {
    let mine = preferences::watch();
    let all = StoredValue::new(sites.clone());
    let is_own = RwSignal::new(false);
    let shown = follows.as_ref().map_or_else(|| sites_query(&sites), |id| pair("follows", id));
    let (id, query) = (follows.clone(), shown.clone());
    Effect::new(move |was_started: Option<()>| {
        mine.track();
        let sites = all.get_value();
        let is_from_here = || {
            location()
                .origin()
                .is_ok_and(|origin| document().referrer().starts_with(&format!("{origin}/")))
        };
        if let Some(site) = added.as_ref().filter(|_| was_started.is_none() && is_from_here()) {
            preferences::change(|mine| set(&mut mine.following, site, true));
            Visit::load().save(Some(&following(&query)));
        }
        let own = preferences::load();
        let is_same = are_the_same(&own.following, &sites);
        let has_own_id =
            id.as_ref().zip(own.lasting_id()).is_some_and(|(id, own)| id.starts_with(own));
        if is_same || has_own_id || sites.is_empty() && !has_problems {
            is_own.set(true);
        }
        // An id's list is behind until the server has heard of the change, which changes the id.
        if is_own.get_untracked() && !is_same && own.following_query() != query {
            _ = location().replace(&following(&own.following_query()));
        }
    });
    let chips = sites.iter().map(|site| {
        let rest = match follows {
            Some(_) => joined(&shown, &pair("drop", site)),
            None => {
                sites_query(&Vec::from_iter(sites.iter().filter(|other| *other != site).cloned()))
            }
        };
        let dropped = site.clone();
        let unfollow = move |click: web_sys::MouseEvent| {
            if is_own.get_untracked() {
                click.prevent_default();
                preferences::change(|mine| set(&mut mine.following, &dropped, false));
            }
        };
        let name = site.clone();
        let label = move || {
            if is_own.get() { format!("Unfollow {name}") } else { format!("Leave out {name}") }
        };
        view! {
            <li>
                <a class="site" href=at(site_river(site))>{flagged(site)}</a>
                <a class="drop" href=following(&rest) aria-label=label on:click=unfollow>"×"</a>
            </li>
        }
    });
    view! { <ul class="chips followed">{chips.collect_view()}</ul> }
}

/// Offers to follow those of the listed wikis that the reader does not, and to unmute the muted ones.
#[island]
pub fn FollowingOffers(sites: Vec<String>) -> impl IntoView {
    let mine = preferences::watch();
    let all = StoredValue::new(sites);
    let muted = move || {
        let mut muted = all.get_value();
        let is_alone = muted.len() == 1;
        muted.retain(|site| !is_alone && mine.read().muted.contains(site));
        let names = match muted.len() {
            0 => return None,
            1..=MUTED_NAMED => muted.join(", "),
            count => format!("{count} of these wikis"),
        };
        let unmute = move |_| {
            _ = preferences::change(|mine| mine.muted.retain(|site| !muted.contains(site)))
        };
        Some(
            view! { <p class="notice">{format!("You have muted {names}, and what is muted is left out here too. ")}<button class="quiet" on:click=unmute>"Unmute"</button></p> },
        )
    };
    let adopt = move || {
        let mut unfollowed = all.get_value();
        unfollowed.retain(|site| !mine.read().following.contains(site));
        let words = match unfollowed.as_slice() {
            [] => return None,
            [site] => format!("Follow {site}"),
            sites => format!("Follow these {}", sites.len()),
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
    (changing(adopt), changing(muted))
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
