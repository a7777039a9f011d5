//! The roster editor. The markup in its text area is the one truth: the picker and the
//! preview's buttons only rewrite it, so the form works the same without them.

use std::time::Duration;

use leptos::{html::Textarea, prelude::*, task::spawn_local};
use wasm_bindgen::JsCast;

use super::{picker::picker, preview::preview_roster};
use crate::{
    data::rosters::{MOST_ROWS, Preview, Row, RowKind},
    ui::flag::Flag,
};

const TYPING_PAUSE: Duration = Duration::from_millis(200);

#[derive(Clone, Copy)]
struct Draft {
    field: NodeRef<Textarea>,
    preview: RwSignal<Preview>,
    /// The text that `preview` describes.
    previewed: StoredValue<String>,
    trouble: RwSignal<Option<String>>,
    /// In bytes.
    longest: usize,
}

impl Draft {
    fn text(self) -> String {
        self.field.get_untracked().map(|field| field.value()).unwrap_or_default()
    }

    fn set_text(self, text: &str) {
        if let Some(field) = self.field.get_untracked() {
            field.set_value(text);
        }
        self.refresh();
    }

    fn refresh(self) {
        let text = self.text();
        let refusal = too_long(text.len(), self.longest);
        if let Some(field) = self.field.get_untracked() {
            field.set_custom_validity(refusal.as_deref().unwrap_or_default());
        }
        if refusal.is_some() {
            return self.trouble.set(refusal);
        }
        let ask = async move {
            if self.text() != text {
                return;
            }
            match preview_roster(text.clone()).await {
                _ if self.text() != text => {}
                Ok(preview) => {
                    self.previewed.set_value(text);
                    self.preview.set(preview);
                    self.trouble.set(None);
                }
                Err(_) => self.trouble.set(Some(
                    "The preview is out of date, as the server did not answer. Your text is safe."
                        .into(),
                )),
            }
        };
        set_timeout(move || spawn_local(ask), TYPING_PAUSE);
    }

    fn add(self, line: &str) -> String {
        let text = self.text();
        if text.lines().any(|present| present.trim().eq_ignore_ascii_case(line)) {
            return format!("{line} is already in this roster.");
        }
        let gap = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
        self.set_text(&format!("{text}{gap}{line}\n"));
        format!("Added {line}.")
    }

    /// Does nothing while the preview lags behind the text, when a row might mean another line.
    fn rewrite(
        self,
        then_focus: String,
        change: impl FnOnce(&mut Preview, &str) -> Option<String>,
    ) {
        let text = self.text();
        if self.previewed.get_value() != text {
            return;
        }
        if let Some(text) = self.preview.try_update(|preview| change(preview, &text)).flatten() {
            self.set_text(&text);
            self.previewed.set_value(text);
            let button = document().get_element_by_id(&then_focus);
            if let Some(button) = button.and_then(|it| it.dyn_into::<web_sys::HtmlElement>().ok()) {
                button.focus().ok();
            }
        }
    }
}

fn too_long(size: usize, longest: usize) -> Option<String> {
    (size > longest).then(|| {
        format!(
            "This roster is {} KB, and the limit is {} KB. Split it, and join the parts with ROSTER lines.",
            size.div_ceil(1000),
            longest / 1000
        )
    })
}

#[island]
pub fn Editor(text: String, preview: Preview, longest: usize) -> impl IntoView {
    // Leptos does not escape a text area's children, and a browser drops its first line break.
    let markup = format!("\n{}", text.replace('&', "&amp;").replace('<', "&lt;"));
    let draft = Draft {
        field: NodeRef::new(),
        preview: RwSignal::new(preview),
        previewed: StoredValue::new(text),
        trouble: RwSignal::new(None),
        longest,
    };
    // The text may have been typed into, or restored by the browser, before the WASM arrived.
    Effect::new(move || {
        if draft.field.get().is_some_and(|field| field.value() != draft.previewed.get_value()) {
            draft.refresh();
        }
    });
    let rows = move || {
        let rows = draft.preview.get().rows;
        let movable = rows.len().min(MOST_ROWS);
        rows.into_iter()
            .enumerate()
            .map(|(index, it)| row(draft, it, index, movable))
            .collect_view()
    };
    view! {
        <div class="roster-editor">
            <div>
                {picker(move |line| draft.add(line))}
                <label for="markup">"Markup"</label>
                <textarea
                    id="markup"
                    name="text"
                    rows="14"
                    spellcheck="false"
                    autocapitalize="none"
                    aria-describedby="markup-guide"
                    node_ref=draft.field
                    on:input=move |_| draft.refresh()
                    inner_html=markup
                ></textarea>
            </div>
            <section class="roster-preview" aria-labelledby="preview-title">
                <header>
                    <h2 id="preview-title">"Preview"</h2>
                    <p role="status">{move || draft.preview.with(|preview| preview.summary.clone())}</p>
                </header>
                {move || draft.trouble.get().map(|why| view! { <p class="notice bad" role="alert">{why}</p> })}
                <ol tabindex="0" aria-label="Lines">{rows}</ol>
            </section>
        </div>
    }
}

fn row(draft: Draft, row: Row, index: usize, movable: usize) -> impl IntoView + use<> {
    let class = match row.kind {
        _ if row.problem.is_some() => "faulty",
        RowKind::Category => "category",
        RowKind::Include => "include",
        RowKind::Sites | RowKind::Unusable => "sites",
    };
    let mover = |way: &'static str, sign: &'static str, to: Option<usize>| {
        let to = to.filter(|to| index.max(*to) < movable);
        // Not `disabled`, which would throw the focus away when a line reaches the end.
        view! {
            <button
                type="button"
                id=format!("{way}-{index}")
                aria-label=format!("Move {} {way}", row.label)
                aria-disabled=to.is_none().then_some("true")
                on:click=move |_| {
                    if let Some(to) = to {
                        draft.rewrite(format!("{way}-{to}"), |preview, text| preview.swap(text, index, to));
                    }
                }
            >
                {sign}
            </button>
        }
    };
    let (up, down) = (mover("up", "↑", index.checked_sub(1)), mover("down", "↓", Some(index + 1)));
    let remove = move |_| {
        let next = format!("remove-{}", index.min(movable.saturating_sub(2)));
        draft.rewrite(next, |preview, text| preview.remove(text, index));
    };
    let removal = format!("Remove {}", row.label);
    view! {
        <li class=class>
            <span class="number">{(row.line + 1).to_string()}</span>
            <div>
                {row.host.map(|host| view! { <Flag host /> })}
                <span class="label">{row.label}</span>
                <small>{row.note}</small>
                {row.problem.map(|why| view! { <p>{why}</p> })}
            </div>
            <span class="moves scripted">
                {up}
                {down}
                <button type="button" id=format!("remove-{index}") aria-label=removal on:click=remove>"×"</button>
            </span>
        </li>
    }
}
