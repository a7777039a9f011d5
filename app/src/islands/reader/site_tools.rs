//! A wiki's menu, with which a reader follows it, mutes it or adds it to a roster.

use leptos::prelude::*;

use crate::{
    data::preferences::{Preferences, set},
    islands::memory::{preferences, toast},
    ui::flag::add_to_roster,
};

#[island]
pub fn SiteTools(site: String, keeps_rosters: bool) -> impl IntoView {
    site_tools(site, keeps_rosters, preferences::watch())
}

#[island]
pub fn FollowButton(site: String) -> impl IntoView {
    follow_button(site, "scripted follow", preferences::watch())
}

fn follow_button(site: String, class: &'static str, mine: RwSignal<Preferences>) -> AnyView {
    let site = StoredValue::new(site);
    let is_followed = move || mine.read().following.contains(&site.read_value());
    let words = move || if is_followed() { "Unfollow" } else { "Follow" };
    let toggle = move |click: web_sys::MouseEvent| {
        // The second click of a double click would undo the first.
        if click.detail() < 2 {
            preferences::change(|mine| set(&mut mine.following, &site.get_value(), !is_followed()));
        }
    };
    view! { <button class=class aria-label=move || format!("{} {}", words(), site.get_value()) on:click=toggle>{words}</button> }.into_any()
}

pub fn site_tools(site: String, keeps_rosters: bool, mine: RwSignal<Preferences>) -> AnyView {
    let add = keeps_rosters.then(|| add_to_roster(&site));
    let follow = follow_button(site.clone(), "quiet scripted", mine);
    let site = StoredValue::new(site);
    let is_muted = move || mine.read().muted.contains(&site.read_value());
    let words = move || if is_muted() { "Unmute" } else { "Mute" };
    let toggle = move |click: web_sys::MouseEvent| {
        let (site, was_muted) = (site.get_value(), is_muted());
        if click.detail() < 2
            && preferences::change(|mine| set(&mut mine.muted, &site, !was_muted))
            && !was_muted
        {
            toast::offer_undo(format!("Muted {site}."), move || {
                _ = preferences::change(|mine| set(&mut mine.muted, &site, false))
            });
        }
    };
    view! {
        <details class="menu wiki-menu" name="menu">
            <summary aria-label=format!("Options for {}", site.get_value())>"⋯"</summary>
            <div class="choices">
                {follow}
                <button class="quiet scripted" aria-label=move || format!("{} {}", words(), site.get_value()) on:click=toggle>{words}</button>
                {add}
            </div>
        </details>
    }
    .into_any()
}
