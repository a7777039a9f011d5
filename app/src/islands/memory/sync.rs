//! Keeping this browser's reading in step with the server's copy, from the reader's first choice on.

use std::{cell::Cell, time::Duration};

use leptos::{prelude::*, task::spawn_local};
use model::reading::{Kept, Offer, Reading};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    marks, preferences,
    storage::{recall, remember},
    toast,
};
use crate::islands::{
    boxed::by_content,
    browser::{self, Failure},
};

const ASK_EVERY: Duration = Duration::from_secs(10);
/// Changes are gathered for this long, since scrolling makes several a second.
const GATHER: Duration = Duration::from_millis(500);

/// What this browser last heard from the server.
#[derive(Serialize, Deserialize)]
struct Seen {
    id: String,
    revision: i64,
    /// A hash of the choices that the server had.
    choices: u64,
    /// A hash of this browser's reading, if the server then had all of it.
    sent: Option<u64>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Keeping {
    /// The reader has chosen nothing yet, or the server has not answered.
    #[default]
    NotYet,
    OnTheServer,
    HereOnly,
}

thread_local! {
    static IS_BUSY: Cell<bool> = const { Cell::new(false) };
}

fn seen() -> Option<Seen> {
    serde_json::from_str(&recall("seen-on-server")).ok()
}

pub fn keeping() -> Keeping {
    match seen() {
        Some(_) => Keeping::OnTheServer,
        None if recall("here-only").is_empty() => Keeping::NotYet,
        None => Keeping::HereOnly,
    }
}

/// Returns why the server last refused this browser's reading, or an empty string.
pub fn refusal() -> String {
    recall("refusal")
}

pub(super) fn list_id() -> Option<String> {
    seen().map(|seen| format!("{}.{:x}", seen.id, seen.choices as u32))
}

pub fn held() -> Reading {
    Reading { marks: marks::load(), ..preferences::stored() }
}

fn has_news(reading: &Reading) -> bool {
    seen().map_or(!reading.choices.is_empty(), |seen| seen.sent != Some(by_content(reading)))
}

/// Calls `/reading/ACTION`. `secret` is that of a link, where the action takes one.
pub async fn call<T: DeserializeOwned>(
    action: &str,
    secret: &str,
    offer: Offer,
) -> Result<T, Failure> {
    #[derive(Serialize)]
    struct Body<'a> {
        secret: &'a str,
        offer: Offer,
    }
    let body = serde_json::to_string(&Body { secret, offer }).unwrap_or_default();
    browser::post(&format!("/reading/{action}"), &body.into()).await
}

/// Takes in the server's answer. `known` is this browser's reading as the server now knows it.
fn take_in(Kept { id, revision, used_at, reading }: Kept, known: Option<&Reading>) {
    let Some(reading) = reading else { return };
    let (mut own, choices) = (held(), by_content(&reading.choices));
    let is_sent = known == Some(&own);
    if known.is_none() {
        marks::was_last_here(used_at);
    }
    own.merge(reading);
    preferences::store(&own);
    own.marks.as_ref().inspect(|own| marks::store(own));
    let seen = Seen { id, revision, choices, sent: is_sent.then(|| by_content(&own)) };
    remember("seen-on-server", &serde_json::to_string(&seen).unwrap_or_default());
    remember("here-only", "");
}

async fn exchange() {
    let (before, reading) = (recall("seen-on-server"), held());
    let is_known = has_news(&reading) || !before.is_empty();
    let offer = Offer {
        seen: seen().map(|seen| (seen.id, seen.revision)),
        reading: has_news(&reading).then(|| reading.clone()),
    };
    let answer = call::<Option<Kept>>("sync", "", offer).await;
    // The reader may have joined or erased a reading meanwhile, in this tab or another.
    if recall("seen-on-server") != before || keeping() == Keeping::HereOnly {
        return;
    }
    match answer {
        Ok(Some(kept)) => take_in(kept, is_known.then_some(&reading)),
        Ok(None) if before.is_empty() => {}
        Ok(None) => {
            keep_here_only();
            toast::say("This browser no longer shares its reading with your other devices. It keeps what it had. See “Your reading”.".into());
        }
        Err(Failure::Refused(why)) => return remember("refusal", &why),
        Err(Failure::Unreachable) => return,
    }
    remember("refusal", "");
}

fn sync() {
    if keeping() != Keeping::HereOnly && !IS_BUSY.replace(true) {
        spawn_local(async {
            exchange().await;
            IS_BUSY.set(false);
        });
    }
}

/// Runs a request that changes the cookie with no sync under way, whose answer could bring back the old one.
pub async fn alone<T>(request: impl Future<Output = T>) -> T {
    while IS_BUSY.replace(true) {
        browser::next_frame().await;
    }
    let outcome = request.await;
    IS_BUSY.set(false);
    outcome
}

/// Syncs now, after each change, and whenever the page is looked at. The first request is made even
/// if nothing is stored, since the cookie may have outlived local storage.
pub fn start() {
    sync();
    let send_news = || {
        if browser::is_visible() && has_news(&held()) {
            sync();
        }
    };
    browser::on("storage", browser::throttled(GATHER, send_news));
    let look = || {
        if seen().is_some() || has_news(&held()) && refusal().is_empty() {
            sync();
        }
    };
    for event in ["visibilitychange", "focus", "online", "pageshow"] {
        browser::on(event, look);
    }
    set_interval(move || _ = browser::is_visible().then(look), ASK_EVERY);
}

/// Merges this browser's reading with the one that a link leads to.
pub async fn join(secret: &str) -> Result<(), Failure> {
    let offer = Offer { seen: None, reading: Some(held()) };
    call("join", secret, offer).await.map(|kept| take_in(kept, None))
}

/// Has the server keep this browser's reading, whether or not anything has been chosen.
pub async fn keep_on_the_server() -> Result<(), Failure> {
    let reading = held();
    let offer = Offer { seen: None, reading: Some(reading.clone()) };
    call("sync", "", offer).await.map(|kept| take_in(kept, Some(&reading)))
}

fn keep_here_only() {
    remember("seen-on-server", "");
    remember("here-only", "yes");
    remember("refusal", "");
}

/// Erases the server's copy, and with `here_too` this browser's.
pub async fn erase(here_too: bool) -> Result<(), Failure> {
    // The last changes of other devices are fetched first, since they would be lost.
    if !here_too {
        exchange().await;
    }
    call::<()>("erase", "", Offer::default()).await?;
    keep_here_only();
    if here_too {
        preferences::store(&Reading::default());
        [marks::KEY, marks::FORMER_KEY, "here", "here-only"]
            .into_iter()
            .for_each(|key| remember(key, ""));
    }
    Ok(())
}
