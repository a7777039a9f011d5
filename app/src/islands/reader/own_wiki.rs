//! The reader's own wiki, which they name once and the browser keeps.

use leptos::{html, prelude::*};

use crate::ui::base_path::at;
use crate::{
    data::preferences::origin,
    islands::{boxed::effect, memory::preferences},
};

fn address(host: &str) -> String {
    at(format!("/my-wiki?site={host}"))
}

#[island]
pub fn OwnWiki() -> impl IntoView {
    let preferences = preferences::watch();
    let input = NodeRef::<html::Input>::new();
    let outcome = RwSignal::new("");
    let own_wiki = Memo::new(move |_| preferences.read().own_wiki.clone());
    let save = move |submit: web_sys::SubmitEvent| {
        submit.prevent_default();
        let typed = input.get().map(|input| input.value()).unwrap_or_default();
        let (own_wiki, said) = match origin(&typed) {
            Some(origin) => (origin, "Saved. Items now offer “Open in my wiki”."),
            None if typed.trim().is_empty() => (String::new(), "Forgotten."),
            None => return outcome.set("That is not a wiki’s name. Write it as wiki.example.org."),
        };
        preferences::change(|mine| mine.own_wiki = own_wiki);
        outcome.set(said);
    };
    let concerns = move || {
        let host = own_wiki.read().split_once("://")?.1.to_owned();
        Some(view! { " "<a href=address(&host)>"What concerns your wiki"</a> })
    };
    view! {
        <form class="ask" on:submit=save>
            <input node_ref=input aria-label="Your wiki" placeholder="wiki.example.org" autocapitalize="none" prop:value=own_wiki />
            <button>"Save"</button>
        </form>
        <p class="hint"><span role="status">{move || outcome.get()}</span>{concerns}</p>
    }
}

/// The form on `/my-wiki`, filled in with the wiki that is `shown`, if any. If `redirects` is set,
/// it redirects to the reader's stored wiki. Opening somebody else's link does not change the
/// stored wiki.
#[island]
pub fn NameYourWiki(shown: Option<String>, redirects: bool) -> impl IntoView {
    let input = NodeRef::<html::Input>::new();
    effect(move || {
        if let Some(own) = preferences::load().own_host().filter(|_| redirects) {
            _ = location().replace(&address(own));
        }
    });
    // The form is sent as well, and the server says what is wrong with a name.
    let keep = move |_| {
        if let Some(origin) = input.get().and_then(|input| origin(&input.value())) {
            preferences::change(|mine| mine.own_wiki = origin);
        }
    };
    view! {
        <form class="ask" action=at("/my-wiki") on:submit=keep>
            <input node_ref=input name="site" value=shown required aria-label="Your wiki" placeholder="wiki.example.org" autocapitalize="none" />
            <button class="primary">"This is my wiki"</button>
        </form>
    }
}

/// A link that opens a page in the reader's wiki. Until they have named one, it leads to
/// `/my-wiki`, where they can.
#[island]
pub fn OpenInMyWiki(site: String, slug: String) -> impl IntoView {
    let preferences = preferences::watch();
    let href = move || match &*preferences.read() {
        mine if mine.own_wiki.is_empty() => Some(at("/my-wiki")),
        mine => mine.open_in_own_wiki(&site, &slug),
    };
    move || href().map(|href| view! { <a class="button" href=href>"Open in my wiki"</a> })
}
