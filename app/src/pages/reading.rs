//! The "Your reading" page: what this browser stores for its reader, and the ways to move it.

use leptos::prelude::*;

use crate::islands::reader::{
    choices::{MarkingChoice, MutedSites, NoiseChoices, SavedRivers},
    own_wiki::OwnWiki,
    transfer::{BringIn, TakeAlong},
};

#[component]
pub fn ReadingPage(now: i64) -> impl IntoView {
    view! {
        <h1>"Your reading"</h1>
        <p class="muted">"What you have read, follow, mute and save is kept in this browser, with no account."</p>
        <noscript><p class="notice">"That needs JavaScript. Every river can be read without it."</p></noscript>
        <div class="choices-page scripted">
            <h2>"Read marks"</h2>
            <MarkingChoice />
            <p class="hint">"In a river, unless it is folded. Opening an item always does, as does “Mark as read”. A page that is edited again is unread again."</p>
            <h2>"Less noise"</h2>
            <NoiseChoices />
            <h2 id="muted">"Muted wikis"</h2>
            <MutedSites />
            <h2>"Saved rivers"</h2>
            <SavedRivers />
            <h2>"Your own wiki"</h2>
            <p class="hint">"Name it, and every page opens there, ready to fork."</p>
            <OwnWiki />
            <h2>"Take it to another device"</h2>
            <p class="hint">"Open this link there. It is a copy of how things stand now, and whoever has it can see what you follow."</p>
            <TakeAlong now />
            <h2 id="bring-in">"Bring it in"</h2>
            <BringIn now />
        </div>
    }
}
