//! Signing in, and choosing a password.

use leptos::prelude::*;

use crate::ui::base_path::at;
use crate::ui::widgets::{Tone, Verdict};

fn refusal(why: Option<String>) -> Option<AnyView> {
    why.map(|why| Verdict::new(Tone::Bad, why, "").view())
}

fn password_field(label: &'static str, name: &'static str, purpose: &'static str) -> AnyView {
    view! {
        <label>{label} <input type="password" name=name required=true autocomplete=purpose /></label>
    }
    .into_any()
}

pub fn sign_in(has_password: bool, why_refused: Option<String>, back: String) -> AnyView {
    let form = if has_password {
        view! {
            <form class="stack" method="post" action=at("/login")>
                {password_field("Password", "password", "current-password")}
                <input type="hidden" name="back" value=back />
                <button type="submit">"Sign in"</button>
            </form>
            <p class="aside">
                "Forgotten it? Run " <code>"tributary password"</code> " on the server."
            </p>
        }
        .into_any()
    } else {
        view! {
            <p>
                "No password is set. Open the one-time link that Tributary prints each time it "
                "starts, or run " <code>"tributary password"</code> " on the server."
            </p>
        }
        .into_any()
    };
    view! {
        <div class="ops">
            <h1>"Sign in"</h1>
            <p>"Reading needs no account. The operator signs in to change things."</p>
            {refusal(why_refused)}
            {form}
        </div>
    }
    .into_any()
}

pub fn choose_password(has_one: bool, shortest: usize, why_refused: Option<String>) -> AnyView {
    let (title, note) = if has_one {
        ("Change the password", "Every other browser will be signed out.")
    } else {
        ("Set a password", "Without one, signing in again takes a restart and a new link.")
    };
    view! {
        <div class="ops">
            <h1>{title}</h1>
            <p>{format!("{note} Use at least {shortest} characters.")}</p>
            {refusal(why_refused)}
            <form class="stack" method="post" action=at("/password")>
                {has_one.then(|| password_field("Current password", "current", "current-password"))}
                {password_field("New password", "password", "new-password")}
                <div class="controls">
                    <button type="submit">"Save the password"</button>
                    <a href=at("/dashboard")>"Not now"</a>
                </div>
            </form>
        </div>
    }
    .into_any()
}
