//! A visitor's roster has two links: one for everybody, and one that opens its editor.

use leptos::prelude::*;

use crate::ui::base_path::at;
use crate::{
    islands::{reader::following::CopyButton, rosters::unlock::Unlock},
    ui::widgets::post_button,
};

/// A roster's links, which are shown only to those who may change it.
#[derive(Clone, Debug)]
pub struct Sharing {
    pub slug: String,
    pub public_address: String,
    /// The secret edit link. The operator does not have it until they replace it.
    pub edit_link: Option<String>,
    /// The token by which the server recognises a form that is sent twice.
    pub form: String,
    /// Whether the roster is listed. Only the operator gets this.
    pub listing: Option<bool>,
}

fn copyable(id: &'static str, label: &'static str, hint: &'static str, address: String) -> AnyView {
    view! {
        <div class="roster-link">
            <label for=id>{label}</label>
            <input id=id readonly value=address aria-describedby=format!("{id}-hint") />
            <CopyButton from=id.into() />
            <small id=format!("{id}-hint")>{hint}</small>
        </div>
    }
    .into_any()
}

impl Sharing {
    pub(super) fn view(self) -> AnyView {
        let path = format!("/rosters/{}", self.slug);
        let hint =
            "Keep it secret: whoever has it can change the roster. This browser remembers it.";
        let listing = self.listing.map(|is_listed| {
            let words = if is_listed { "Unlist it" } else { "List it at Rosters" };
            post_button(
                format!("{path}/listing"),
                words,
                vec![("listed", (!is_listed).to_string())],
            )
        });
        view! {
            <section class="roster-sharing" aria-label="Its links">
                {copyable("public-address", "Public address", "Share it: anybody can read the river there.", self.public_address)}
                {self.edit_link.map(|link| copyable("edit-link", "Edit link", hint, link))}
                <details>
                    <summary>"Has the edit link leaked, or been lost?"</summary>
                    <p>"A new one takes its place, and the old one stops working at once, in every other browser too."</p>
                    {post_button(format!("{path}/edit-link"), "Replace the edit link", vec![("form", self.form)])}
                </details>
                {listing}
            </section>
        }
        .into_any()
    }
}

/// Stands in for the editor until the browser has presented the edit link.
pub fn locked(slug: String, refusal: Option<String>) -> AnyView {
    view! {
        <h1>"This roster has an edit link"</h1>
        <p class="muted">"Whoever made it was given a secret link, which opens its editor. Ask them for it, or make a copy of your own."</p>
        {refusal.map(|why| view! { <p class="notice bad" role="alert">{why}</p> })}
        <form id="unlock" class="roster-paste" method="post" action=at(format!("/rosters/{slug}/unlock"))>
            <label for="link">"Its edit link"</label>
            <input id="link" name="link" required autocomplete="off" autocapitalize="none" spellcheck="false" />
            <button class="primary">"Open the editor"</button>
        </form>
        <p class="links">
            <a href=at(format!("/rosters/{slug}"))>"Read its river"</a>
            <a href=at(format!("/rosters/new?roster={slug}"))>"Make a copy"</a>
            <a href=at("/login")>"Sign in as the operator"</a>
        </p>
        <Unlock />
    }
    .into_any()
}
