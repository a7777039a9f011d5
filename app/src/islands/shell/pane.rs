//! The pane, in which a page or a diff is read without leaving the river. It shows the content of
//! the page that the link leads to, which `open=` in the address names.

use leptos::{ev, html, prelude::*, task::spawn_local};
use wasm_bindgen::JsCast;
use web_sys::{DomParser, Element, FormData, HtmlElement, SupportedType, Url, UrlSearchParams};

use crate::islands::{
    boxed::{changing, effect},
    browser, clock,
    memory::visit::{Visit, restore_by_hand},
};
use crate::{data::item::Item, ui::base_path::at};

/// The attribute that marks the item or row whose page is open.
pub const CURRENT: &str = "data-current";

const CHANGED: &str = "open-page-changed";

#[derive(Clone, Copy, PartialEq)]
enum State {
    Loading,
    Shown,
    /// The page has changed since it was loaded.
    Outdated,
    Failed,
}

/// Returns the path, query and fragment, if this is an address of ours that the pane can show.
fn pane_address(address: &str) -> Option<String> {
    let url = Url::new_with_base(address, &location().href().ok()?).ok()?;
    let path = url.pathname();
    let is_ours = url.origin() == location().origin().ok()?
        && (path.starts_with(&at("/pages/")) || path.starts_with(&at("/items/")));
    is_ours.then(|| path + &url.search() + &url.hash())
}

/// Returns this page's address with its `open=` parameter set, or removed.
fn here_with(open: Option<&str>) -> Option<String> {
    let url = Url::new(&location().href().ok()?).ok()?;
    match open {
        Some(address) => url.search_params().set("open", address),
        None => url.search_params().delete("open"),
    }
    Some(url.href().replace("%2F", "/"))
}

async fn content(address: &str) -> Option<String> {
    let (response, text) = browser::answer(window().fetch_with_str(address)).await?;
    // Only HTML is accepted, because a page's pictures lie under its path and a wiki chooses their
    // bytes.
    response.headers().get("content-type").ok()?.filter(|kind| kind.starts_with("text/html"))?;
    let page = DomParser::new().ok()?.parse_from_string(&text, SupportedType::TextHtml).ok()?;
    Some(page.get_element_by_id("content")?.inner_html())
}

fn scroll_to(fragment: &str) {
    if let Some(target) =
        browser::all("#pane [id]").into_iter().find(|element| element.id() == fragment)
    {
        target.scroll_into_view();
    }
}

/// Makes the page inert while the pane covers it, so that the keyboard reaches only the pane.
fn make_covered_inert(is_open: bool) {
    for covered in browser::all("main, .colophon") {
        _ = covered.toggle_attribute_with_force("inert", is_open && !browser::is_wide());
    }
}

fn point_at(row: Option<&Element>) {
    for former in browser::all("[data-current]") {
        _ = former.remove_attribute(CURRENT);
    }
    _ = row.map(|row| row.set_attribute(CURRENT, ""));
}

/// Tells the pane if a live item is a change to what it shows.
pub fn note_change(item: &Item) {
    let open = browser::parameter("open").unwrap_or_default();
    let path = open.split(['?', '#']).next().unwrap_or_default();
    let own = [format!("/items/{}", item.number), format!("/pages/{}/{}", item.site, item.slug)];
    if own.into_iter().any(|own| at(own) == path) {
        browser::announce(CHANGED);
    }
}

#[island]
pub fn Pane() -> impl IntoView {
    let open = RwSignal::new(None::<String>);
    let state = RwSignal::new(State::Loading);
    let pane = NodeRef::<html::Aside>::new();
    let body = NodeRef::<html::Div>::new();
    let load = move |address: String| {
        state.set(State::Loading);
        spawn_local(async move {
            let html = content(&address).await;
            let (Some(pane), Some(body)) = (pane.get_untracked(), body.get_untracked()) else {
                return;
            };
            if open.get_untracked().as_ref() == Some(&address) {
                state.set(if html.is_some() { State::Shown } else { State::Failed });
                body.set_inner_html(&html.unwrap_or_default());
                browser::announce("islands");
                clock::localise_times();
                let scrolled = Visit::load().pane_scrolled;
                pane.set_scroll_top(scrolled);
                if scrolled == 0 {
                    scroll_to(address.split_once('#').unwrap_or_default().1);
                }
                browser::focus_in_place(&pane);
            }
        });
    };
    let follow_address = move || {
        let wanted = browser::parameter("open").and_then(|address| pane_address(&address));
        if wanted == open.get_untracked() {
            return;
        }
        open.set(wanted.clone());
        make_covered_inert(wanted.is_some());
        match wanted {
            Some(address) => load(address),
            None => {
                body.get_untracked().inspect(|body| body.set_inner_html(""));
                browser::first("[data-current]").inspect(browser::focus_in_place);
                point_at(None);
                request_animation_frame(|| restore_by_hand(browser::first(".river").is_some()));
            }
        }
    };
    let note_scroll = move || {
        if let Some(pane) = open_pane().filter(|_| state.get_untracked() != State::Loading) {
            Visit { pane_scrolled: pane.scroll_top(), ..Visit::load() }.save(None);
        }
    };
    // One step back leaves the pane, however many items were opened from the river.
    let go = move |address: &str, is_from_pane: bool| {
        note_scroll();
        let (Some(here), visit) = (here_with(Some(address)), Visit::load()) else { return };
        let visit = Visit { scrolled: window().scroll_y().unwrap_or_default() as i32, ..visit };
        restore_by_hand(true);
        let next = Visit { pane_scrolled: 0, ..visit.clone() };
        match open.get_untracked() {
            Some(shown) if shown == address => {
                // The page may have changed since it was loaded.
                if state.get_untracked() != State::Loading {
                    load(shown);
                }
                return;
            }
            Some(_) if !is_from_pane => next.save(Some(&here)),
            // The pane was opened by its address, so no earlier history entry is ours.
            Some(_) if visit.pane_depth == 0 => next.push(&here),
            _ => {
                visit.save(None);
                Visit { pane_depth: visit.pane_depth + 1, ..next }.push(&here);
            }
        }
        follow_address();
    };
    let close = move |click: web_sys::MouseEvent| match Visit::load() {
        _ if click.detail() > 1 => {}
        visit @ Visit { pane_depth: 0, .. } => {
            visit.save(here_with(None).as_deref());
            follow_address();
        }
        Visit { pane_depth, .. } => {
            _ = window().history().and_then(|history| history.go_with_delta(-pane_depth))
        }
    };
    let on_click = move |click: web_sys::MouseEvent| {
        let link = browser::around(&click, ":is(main, .pane-body) a[href]")
            .filter(|_| !click.default_prevented() && !browser::is_modified(&click))?;
        let href = link.get_attribute("href")?;
        let is_from_pane = browser::around(&click, "#pane").is_some();
        match href.strip_prefix('#') {
            Some(fragment) if is_from_pane => scroll_to(fragment),
            _ => go(&pane_address(&href)?, is_from_pane),
        }
        if !is_from_pane {
            point_at(link.closest(".entry, [data-positions]").ok()?.as_ref());
        }
        click.prevent_default();
        Some(())
    };
    let on_submit = move |submit: web_sys::SubmitEvent| {
        let form: web_sys::HtmlFormElement = browser::around(&submit, "form")?.dyn_into().ok()?;
        let fields = UrlSearchParams::new_with_str_sequence_sequence(
            &FormData::new_with_form(&form).ok()?.into(),
        )
        .ok()?;
        go(
            &pane_address(&format!("{}?{}", form.action(), String::from(fields.to_string())))?,
            true,
        );
        submit.prevent_default();
        Some(())
    };
    effect(move || {
        window_event_listener(ev::click, move |click| _ = on_click(click));
        browser::on("popstate", follow_address);
        browser::on("beforeunload", note_scroll);
        browser::on(CHANGED, move || state.set(State::Outdated));
        browser::on("resize", move || make_covered_inert(open.get_untracked().is_some()));
        follow_address();
        if open.get_untracked().is_some() && browser::first(".river").is_none() {
            window().scroll_to_with_x_and_y(0.0, Visit::load().scrolled.into());
        }
    });
    let status = move || match state.get() {
        State::Loading => view! { <span>"Loading…"</span> }.into_any(),
        State::Shown => view! { <a href=move || open.get()>"Open by itself"</a> }.into_any(),
        State::Outdated => {
            let reload = move |_| {
                note_scroll();
                _ = open.get().map(load);
            };
            view! { <span role="status">"This page has changed. "<button class="quiet" on:click=reload>"Show it as it is now"</button></span> }.into_any()
        }
        State::Failed => ().into_any(),
    };
    let failure = move || {
        let retry = move |_| _ = open.get().map(load);
        (state.get() == State::Failed).then(|| view! { <p class="notice warn" role="alert">{browser::UNREACHABLE}" "<button class="quiet" on:click=retry>"Try again"</button></p> })
    };
    view! {
        <aside id="pane" tabindex="-1" aria-label="Reading pane" aria-busy=move || (state.get() == State::Loading).to_string() hidden=move || open.read().is_none() node_ref=pane>
            <div class="pane-bar"><button class="quiet closes-pane" on:click=close>"Close"</button>{changing(status)}</div>
            {changing(failure)}
            <div class="pane-body" node_ref=body on:submit=move |submit| _ = on_submit(submit)></div>
        </aside>
    }
}

pub fn open_pane() -> Option<HtmlElement> {
    browser::first("#pane:not([hidden])")
}
