//! What the shell has to tell the reader: trouble with their browser's storage, and what was just done.

use leptos::prelude::*;

use crate::islands::{
    boxed::{changing, effect},
    browser,
    memory::{
        storage::{self, Trouble},
        toast,
    },
};

fn words(trouble: Trouble) -> &'static str {
    match trouble {
        Trouble::Forbidden => {
            "This browser lets Tributary store nothing, so read marks and follows last only until you leave the page. Everything can still be read."
        }
        Trouble::Full => {
            "This browser’s storage is full, so new read marks and follows last only until you leave the page. What was stored is safe."
        }
        Trouble::DamagedMarks => {
            "The read marks in this browser were damaged, so counting starts again from now. Nothing else is lost."
        }
        Trouble::DamagedChoices => {
            "Some of the choices stored in this browser were damaged, and are passed over. The rest stand."
        }
    }
}

#[island]
pub fn Notices() -> impl IntoView {
    let trouble = storage::watch(storage::trouble);
    let is_dismissed = RwSignal::new(false);
    let shown = RwSignal::new(None);
    effect(move || browser::on(toast::CHANGED, move || shown.set(toast::shown())));
    let warning = move || {
        let trouble = trouble.get().filter(|_| !is_dismissed.get())?;
        let dismiss = move |_| {
            is_dismissed.set(true);
            if trouble == Trouble::DamagedChoices {
                // Writing the preferences back drops the damaged ones.
                crate::islands::memory::preferences::change(|_| {});
            }
        };
        Some(
            view! { <p class="notice warn">{words(trouble)}" "<button class="quiet" on:click=dismiss>"Dismiss"</button></p> },
        )
    };
    let toast = move || {
        shown.get().map(|(words, can_undo): (String, bool)| view! {
            <p class="toast">
                <span>{words}</span>
                {can_undo.then(|| view! { <button class="quiet undoes" on:click=|_| toast::undo()>"Undo"</button> })}
                <button class="quiet drop" aria-label="Dismiss" on:click=|_| toast::dismiss()>"×"</button>
            </p>
        })
    };
    view! { <div aria-live="polite">{changing(warning)}{changing(toast)}</div> }
}
