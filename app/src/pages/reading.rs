//! The "Your reading" page: a reader's choices, where they are kept, and the ways to move them.

use leptos::prelude::*;

use crate::islands::reader::{
    choices::{MarkingChoice, MutedSites, NoiseChoices, SavedRivers},
    devices::{Devices, Joining},
    own_wiki::OwnWiki,
    transfer::{BringIn, TakeAlong},
};

#[component]
pub fn ReadingPage(now: i64) -> impl IntoView {
    view! {
        <h1>"Your reading"</h1>
        <p class="muted">"What you have read, follow, mute and save needs no account."</p>
        <Joining />
        <noscript><p class="notice">"That needs JavaScript. Every river can be read without it."</p></noscript>
        <div class="choices-page scripted">
            <h2 id="devices">"Where it is kept"</h2>
            <Devices />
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
            <h2>"Take a copy"</h2>
            <TakeAlong now />
            <h2 id="bring-in">"Bring it in"</h2>
            <BringIn now />
        </div>
    }
}
