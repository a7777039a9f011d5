//! "Is my wiki here?", which anybody may ask.

use leptos::prelude::*;

use crate::ui::base_path::at;
use crate::ui::widgets::{Verdict, post_button};

#[derive(Clone, Debug)]
pub struct Answer {
    pub verdict: Verdict,
    /// The host, if trying it could change the answer.
    pub to_try: Option<String>,
    pub links: Vec<(&'static str, String)>,
}

pub fn question(asked: String, answer: Option<Answer>) -> AnyView {
    let answer = answer.map(|answer| {
        let link = |(label, href)| view! { <a href=at(href)>{label}</a> };
        let try_it = |host| post_button("/is-my-wiki-here", "Try it now", vec![("host", host)]);
        view! {
            {answer.verdict.view()}
            <div class="controls">
                {answer.to_try.map(try_it)}
                {answer.links.into_iter().map(link).collect_view()}
            </div>
        }
    });
    view! {
        <div class="ops">
            <h1>"Is my wiki here?"</h1>
            <p>"See whether your wiki’s edits reach the river and, if they do not, why."</p>
            <form class="fields" method="get" action=at("/is-my-wiki-here")>
                <label class="grows">
                    "Your wiki’s address"
                    <input
                        name="host"
                        value=asked
                        required=true
                        placeholder="wiki.example.org"
                        inputmode="url"
                        autocapitalize="none"
                    />
                </label>
                <button type="submit">"Look it up"</button>
            </form>
            {answer}
            <h2>"To leave, or to return"</h2>
            <p>
                "Make a page called "<strong>"Not in Tributary"</strong>
                " on your wiki, and its pages are taken out of here at the next check. Delete that page to return."
            </p>
        </div>
    }
    .into_any()
}
