//! The reader's own wiki, which they name once.

use leptos::{html, prelude::*};

use model::KEPT_COPY;

use crate::ui::base_path::{at, base};
use crate::{
    data::preferences::{Preferences, origin},
    islands::{
        boxed::{changing, effect},
        browser,
        memory::{
            preferences,
            storage::{recall, remember},
        },
    },
};

const NOT_A_NAME: &str = "That is not a wiki’s name. Write it as wiki.example.org.";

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
            None => return outcome.set(NOT_A_NAME),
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

/// The form on `/my-wiki`, filled in with the wiki that is `shown`, if any. With none, it redirects
/// to the reader's stored wiki. A name that is sent from here is stored once the server has found
/// it, so neither a mistyped name nor somebody else's link changes the stored wiki.
#[island]
pub fn NameYourWiki(shown: Option<String>, is_found: bool) -> impl IntoView {
    let input = NodeRef::<html::Input>::new();
    let redirects = shown.is_none();
    effect(move || {
        let named = recall("named");
        remember("named", "");
        if is_found
            && browser::parameter("site").as_ref() == Some(&named)
            && let Some(origin) = origin(&named)
        {
            preferences::change(|mine| mine.own_wiki = origin);
        }
        if let Some(own) = preferences::load().own_host().filter(|_| redirects) {
            _ = location().replace(&address(own));
        }
    });
    let keep =
        move |_| remember("named", &input.get().map(|input| input.value()).unwrap_or_default());
    view! {
        <form class="ask" action=at("/my-wiki") on:submit=keep>
            <input node_ref=input name="site" value=shown required aria-label="Your wiki" placeholder="wiki.example.org" autocapitalize="none" />
            <button class="primary">"This is my wiki"</button>
        </form>
    }
}

/// Returns the address that opens a page in the reader's wiki. `kept_copy` is the number of one of
/// its items, if its own wiki is down and ours is to stand in.
pub fn opening(
    mine: &Preferences,
    site: &str,
    slug: &str,
    kept_copy: Option<i64>,
) -> Option<String> {
    mine.own_host().filter(|own| *own != site)?;
    match kept_copy {
        None => mine.open_in_own_wiki(site, slug),
        // A wiki's client cannot reach a site that lives under a path.
        Some(_) if !base().is_root() => None,
        Some(number) => {
            mine.open_in_own_wiki(&location().host().ok()?, &format!("{KEPT_COPY}{number}"))
        }
    }
}

/// A link that opens a page in the reader's wiki. If they have not named one, it asks and goes on.
#[island]
pub fn OpenInMyWiki(site: String, slug: String, kept_copy: Option<i64>) -> impl IntoView {
    let preferences = preferences::watch();
    let page = StoredValue::new((site, slug));
    let href = move |mine: &Preferences| {
        page.with_value(|(site, slug)| opening(mine, site, slug, kept_copy))
    };
    let input = NodeRef::<html::Input>::new();
    let is_asking = RwSignal::new(false);
    let problem = RwSignal::new("");
    let go = move |submit: web_sys::SubmitEvent| {
        submit.prevent_default();
        let Some(origin) = input.get().and_then(|input| origin(&input.value())) else {
            return problem.set(NOT_A_NAME);
        };
        preferences::change(|mine| mine.own_wiki = origin);
        href(&preferences::load()).inspect(|href| _ = location().assign(href));
    };
    effect(move || _ = input.get().map(|input| input.focus()));
    changing(move || {
        match &*preferences.read() {
        mine if !mine.own_wiki.is_empty() => {
            href(mine).map(|href| view! { <a class="button" href=href>"Open in my wiki"</a> }).into_any()
        }
        _ if is_asking.get() => view! {
            <form class="ask" on:submit=go>
                <input node_ref=input required aria-label="Your wiki" placeholder="your.wiki.example" autocapitalize="none" />
                <button class="primary">"Open it there"</button>
                <span role="alert">{move || problem.get()}</span>
            </form>
        }
        .into_any(),
        _ => view! { <button on:click=move |_| is_asking.set(true)>"Open in my wiki"</button> }.into_any(),
    }
    })
}
