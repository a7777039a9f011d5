//! Where a reader's marks and choices are kept, and joining another device to them.

use std::{future::Future, pin::Pin};

use leptos::{prelude::*, task::spawn_local};
use model::reading::{Kept, Offer};

use super::following::copy_button;
use crate::{
    data::preferences::Preferences,
    islands::{
        boxed::{changing, effect},
        browser::{self, Failure},
        memory::{
            preferences, storage,
            sync::{self, Keeping},
            visit::Visit,
        },
    },
    ui::base_path::at,
};

/// The start of a link's fragment. A fragment is sent to no server, and is in no referrer.
const JOIN: &str = "#join=";

pub(super) fn lines(lines: Vec<String>) -> AnyView {
    lines.into_iter().map(|line| view! { <li>{line}</li> }).collect_view().into_any()
}

/// Runs one request at a time, and holds what there is to say of the last.
#[derive(Clone, Copy)]
struct Requests {
    is_busy: RwSignal<bool>,
    outcome: RwSignal<Result<&'static str, String>>,
}

impl Requests {
    fn new() -> Self {
        Self { is_busy: RwSignal::new(false), outcome: RwSignal::new(Ok("")) }
    }

    fn run(self, done: &'static str, request: Pin<Box<dyn Future<Output = Result<(), Failure>>>>) {
        if !self.is_busy.get_untracked() {
            self.is_busy.set(true);
            spawn_local(async move {
                self.outcome.set(sync::alone(request).await.map(|()| done).map_err(Failure::words));
                self.is_busy.set(false);
            });
        }
    }

    fn view(self) -> AnyView {
        changing(move || match self.outcome.get() {
            _ if self.is_busy.get() => view! { <p class="muted">"One moment…"</p> }.into_any(),
            Ok("") => ().into_any(),
            Ok(words) => view! { <p class="notice" role="status">{words}</p> }.into_any(),
            Err(why) => view! { <p class="notice bad" role="alert">{why}</p> }.into_any(),
        })
    }
}

fn button(words: &'static str, act: impl Fn() + 'static) -> AnyView {
    let act: Box<dyn Fn()> = Box::new(act);
    view! { <button on:click=move |click| _ = (click.detail() < 2).then(&act)>{words}</button> }
        .into_any()
}

/// Draws a button behind an explanation of what it does, since that cannot be undone.
fn guarded(name: &'static str, warning: &'static str, button: AnyView) -> AnyView {
    view! { <details class="drawer"><summary>{name}</summary><p class="hint">{warning}</p><p class="actions">{button}</p></details> }.into_any()
}

#[island]
pub fn Devices() -> impl IntoView {
    let mine = preferences::watch();
    let keeping = storage::watch(sync::keeping);
    let refusal = storage::watch(sync::refusal);
    let secret = RwSignal::new(None::<String>);
    let requests = Requests::new();
    let get_link = move |action: &'static str, done| {
        requests.run(
            done,
            Box::pin(async move {
                if sync::keeping() != Keeping::OnTheServer {
                    sync::keep_on_the_server().await?;
                }
                sync::call(action, "", Offer::default()).await.map(|own| secret.set(Some(own)))
            }),
        );
    };
    let erase = move |here_too, done| {
        secret.set(None);
        requests.run(done, Box::pin(sync::erase(here_too)));
    };
    let link = move || {
        let secret = secret.get().filter(|_| keeping.get() == Keeping::OnTheServer)?;
        let link = format!("{}{}{JOIN}{secret}", location().origin().ok()?, at("/reading"));
        Some(view! {
            <p class="hint">"Open this link on your other device. Whoever has it can see and change your reading."</p>
            <textarea id="link" aria-label="Link for another device" rows="2" readonly prop:value=link></textarea>
            {copy_button("link".into())}
        })
    };
    let state = move || match keeping.get() {
        Keeping::NotYet => {
            "Your read marks are kept in this browser. From your first follow, mute or saved river, this server keeps your reading too."
        }
        Keeping::OnTheServer => {
            "This server keeps your reading under a secret, with no name, and drops it after a year unused. It holds:"
        }
        Keeping::HereOnly => {
            "Your reading is kept in this browser only. Some browsers forget it after a week away. To share it again, link a device, or open a link from one."
        }
    };
    let kept = move || {
        let mut contents = mine.read().in_words();
        contents.push("What you have read, and when you marked it".into());
        let feed = mine.read().lasting_id().filter(|_| !mine.read().following.is_empty()).map(|id| {
            view! { <p class="hint"><a href=at(format!("/river.xml?follows={id}"))>"The feed of what you follow"</a>" keeps up with your list. Its address can only read which wikis you follow and mute."</p> }
        });
        (keeping.get() == Keeping::OnTheServer).then(|| view! { <ul>{lines(contents)}</ul>{feed} })
    };
    let ways_out = move || {
        let replace = (keeping.get() == Keeping::OnTheServer).then(|| guarded(
            "Replace the link",
            "The old link stops working. Your other devices keep what they have, and must open the new one.",
            button("Replace it", move || get_link("replace", "The old link no longer works.")),
        ));
        let leave = (keeping.get() != Keeping::HereOnly).then(|| {
            guarded(
                "Keep it in this browser only",
                "The server’s copy is erased, and its feeds end. Each device keeps what it has.",
                button("Keep it here only", move || {
                    erase(false, "The server keeps nothing of your reading.")
                }),
            )
        });
        (replace, leave)
    };
    view! {
        <p>{state}</p>
        {changing(kept)}
        {changing(move || Some(refusal.get()).filter(|why| !why.is_empty()).map(|why| view! { <p class="notice warn">{format!("Your last changes are in this browser only, because {why}.")}</p> }))}
        <p class="actions">{button("Link another device", move || get_link("link", ""))}</p>
        {requests.view()}
        {changing(link)}
        {changing(ways_out)}
        {guarded(
            "Erase it",
            "Your marks and choices are erased from the server and from this browser. Other devices keep theirs until you erase them there.",
            button("Erase my reading", move || erase(true, "Your reading was erased.")),
        )}
    }
}

/// Shows what a link from another device leads to, and joins it only when the reader confirms,
/// since the link may be a stranger's.
#[island]
pub fn Joining() -> impl IntoView {
    let offered = RwSignal::new(None::<(String, Vec<String>)>);
    let requests = Requests::new();
    let read_link = move || {
        let hash = location().hash().unwrap_or_default();
        let Some(secret) = hash.strip_prefix(JOIN) else { return };
        // A mail program may take the sentence's full stop into the link.
        let secret = secret.trim_end_matches(|sign: char| !sign.is_ascii_alphanumeric()).to_owned();
        offered.set(None);
        requests.run(
            "",
            Box::pin(async move {
                let kept: Kept = sync::call("look", &secret, Offer::default()).await?;
                let mut both = kept.reading.unwrap_or_default();
                let mut contents = Preferences::of(&both).0.in_words();
                contents.push("What was read and unread there".into());
                both.merge(sync::held());
                if let Some(why) = Preferences::of(&both).0.excess() {
                    return Err(Failure::Refused(format!(
                        "the two readings hold too much. {}",
                        why.trim_end_matches('.')
                    )));
                }
                offered.set(Some((secret, contents)));
                Ok(())
            }),
        );
    };
    effect(move || {
        read_link();
        browser::on("hashchange", read_link);
    });
    let finish = move || {
        offered.set(None);
        Visit::load().save(Some(&at("/reading")));
    };
    let question = move || {
        let (secret, contents) = offered.get()?;
        let join = move || {
            let secret = secret.clone();
            let request = async move { sync::join(&secret).await.map(|()| finish()) };
            requests.run("This browser now shares that reading.", Box::pin(request));
        };
        Some(view! {
            <div class="notice">
                <p><strong>"Join this reading?"</strong>" Do so only if the link is your own: whoever made it will see what you follow and read. It holds:"</p>
                <ul>{lines(contents)}</ul>
                <p>"What this browser has is added to it. If this server kept another reading for this browser, its link ends, and its feeds go on with the joined lists."</p>
                <p class="actions">{button("Join", join)}{button("Cancel", finish)}</p>
            </div>
        })
    };
    view! { {changing(question)}{requests.view()} }
}
