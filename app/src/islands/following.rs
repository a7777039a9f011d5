//! The islands of `/following`, where a reader's own choices meet the ones in the address.

use leptos::prelude::*;

use super::preferences::{Preferences, toggle};
use crate::ui::flag::{Flag, site_river};

fn address(sites: &[String]) -> String {
    let pairs: Vec<String> = sites.iter().map(|site| format!("site={site}")).collect();
    if pairs.is_empty() { "/following".into() } else { format!("/following?{}", pairs.join("&")) }
}

/// The wikis in the address. Somebody else's list changes nothing here until it is adopted.
#[island]
pub fn FollowedSites(sites: Vec<String>, asked_for_none: bool) -> impl IntoView {
    let preferences = Preferences::watch();
    Effect::new(move || {
        let own = Preferences::load().following;
        if asked_for_none && !own.is_empty() {
            _ = location().replace(&(address(&own) + &location().hash().unwrap_or_default()));
        }
    });
    let all = StoredValue::new(sites.clone());
    let strangers = move || -> Vec<String> {
        let following = &preferences.read().following;
        all.get_value().into_iter().filter(|site| !following.contains(site)).collect()
    };
    let adopt = move || {
        let strangers = strangers();
        let words = match strangers.as_slice() {
            [] => return None,
            [site] => format!("Follow {site} in this browser"),
            sites => format!("Follow these {} in this browser", sites.len()),
        };
        let follow = move |_| Preferences::change(|mine| mine.following.extend(strangers.clone()));
        Some(
            view! { <p class="scripted"><button class="primary" on:click=follow>{words}</button></p> },
        )
    };
    let chips = sites.iter().map(|site| {
        let rest: Vec<String> = sites.iter().filter(|other| *other != site).cloned().collect();
        let dropped = site.clone();
        let unfollow = move |_| Preferences::change(|mine| mine.following.retain(|site| *site != dropped));
        view! {
            <li>
                <a class="site" href=site_river(site)><Flag host=site.clone() />{site.clone()}</a>
                <a class="drop" href=address(&rest) aria-label=format!("Unfollow {site}") on:click=unfollow>"×"</a>
            </li>
        }
    });
    view! { <ul class="chips">{chips.collect_view()}</ul>{adopt} }
}

/// Copies the text area of this id. A page on plain HTTP has no clipboard API, and gets a selection.
#[island]
pub fn CopyButton(from: String) -> impl IntoView {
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

#[island]
pub fn MutedSites() -> impl IntoView {
    let preferences = Preferences::watch();
    let chip = |site: String| {
        let muted = site.clone();
        let unmute = move |_| Preferences::change(|mine| toggle(&mut mine.muted, &muted));
        view! {
            <li>
                <a class="site" href=site_river(&site)><Flag host=site.clone() />{site.clone()}</a>
                <button class="drop quiet" aria-label=format!("Unmute {site}") on:click=unmute>"×"</button>
            </li>
        }
    };
    move || {
        match preferences.read().muted.clone() {
        muted if muted.is_empty() => {
            view! { <p class="hint">"None. “Mute” beside a wiki’s name keeps it out of your rivers."</p> }.into_any()
        }
        muted => view! { <ul class="chips">{muted.into_iter().map(chip).collect_view()}</ul> }.into_any(),
    }
    }
}
