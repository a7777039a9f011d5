//! The block list, and the confirmation before sites are removed.

use leptos::prelude::*;

use crate::ui::base_path::at;
use crate::ui::widgets::{hidden_fields, post_button};

/// `blocks` are patterns, each with whether it comes from the settings file.
pub fn block_list(blocks: Vec<(String, bool)>) -> AnyView {
    let entry = |(pattern, from_settings): (String, bool)| {
        let undo = if from_settings {
            view! { <span class="aside">"in the settings file"</span> }.into_any()
        } else {
            post_button("/blocks/remove", "Unblock", vec![("pattern", pattern.clone())])
        };
        view! { <li><code>{pattern}</code> {undo}</li> }
    };
    let list = if blocks.is_empty() {
        view! { <p class="nothing">"Nothing is blocked."</p> }.into_any()
    } else {
        view! { <ul class="removable">{blocks.into_iter().map(entry).collect_view()}</ul> }
            .into_any()
    };
    view! {
        <div class="ops">
            <h1>"Block list"</h1>
            <p>
                "A blocked site is not crawled, cannot be added again, and leaves the river and the "
                "feeds. Its items return when it is unblocked."
            </p>
            <form class="fields" method="post" action=at("/blocks")>
                <label class="grows">
                    "A host, or *.domain for all under it"
                    <input name="pattern" required=true placeholder="*.example.org" />
                </label>
                <button type="submit">"Block"</button>
            </form>
            {list}
        </div>
    }
    .into_any()
}

/// Asks the operator to confirm a removal. `what` is a count such as "3 sites", `examples` names
/// some of them, and `fields` repeat the request as a confirmed one.
pub fn confirm_removal(
    what: String,
    examples: Vec<String>,
    fields: Vec<(&'static str, String)>,
    back: String,
) -> AnyView {
    let label = format!("Remove {what}");
    view! {
        <div class="ops">
            <h1>{format!("{label}?")}</h1>
            <ul>{examples.into_iter().map(|host| view! { <li>{host}</li> }).collect_view()}</ul>
            <p>
                "All pages, items and history are erased, and this cannot be undone. A removed site "
                "may be discovered again: to keep it out, block it instead."
            </p>
            <form class="controls" method="post" action=at("/sites/act")>
                {hidden_fields(fields)}
                <button type="submit" class="danger">{label}</button>
                <a href=at(back)>"Cancel"</a>
            </form>
        </div>
    }
    .into_any()
}
