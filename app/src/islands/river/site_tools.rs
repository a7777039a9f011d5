//! What a reader can do about one wiki: follow it, mute it, add it to a roster.

use leptos::prelude::*;

use crate::islands::preferences::{Preferences, toggle};

#[island]
pub fn SiteTools(site: String, is_operator: bool) -> impl IntoView {
    site_tools(site, is_operator, Preferences::watch(), |_| ())
}

pub fn site_tools(
    site: String,
    is_operator: bool,
    preferences: RwSignal<Preferences>,
    on_mute: impl Fn(String) + 'static,
) -> AnyView {
    let add = is_operator
        .then(|| view! { <a href=format!("/rosters/add?site={site}")>"Add to roster"</a> });
    let site = StoredValue::new(site);
    let follow = move || {
        if preferences.read().following.contains(&site.read_value()) {
            "Unfollow"
        } else {
            "Follow"
        }
    };
    let mute = move || {
        if preferences.read().muted.contains(&site.read_value()) { "Unmute" } else { "Mute" }
    };
    view! {
        <div class="tools">
            <button
                class="quiet scripted"
                aria-label=move || format!("{} {}", follow(), site.get_value())
                on:click=move |_| Preferences::change(|mine| toggle(&mut mine.following, &site.get_value()))
            >
                {follow}
            </button>
            <button
                class="quiet scripted"
                aria-label=move || format!("{} {}", mute(), site.get_value())
                on:click=move |_| {
                    on_mute(site.get_value());
                    Preferences::change(|mine| toggle(&mut mine.muted, &site.get_value()));
                }
            >
                {mute}
            </button>
            {add}
        </div>
    }
    .into_any()
}
