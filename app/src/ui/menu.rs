//! Controls that wait behind one word, and open without JavaScript.

use leptos::prelude::*;

/// Opening one closes the others.
pub(crate) fn menu(label: &'static str, content: AnyView) -> AnyView {
    view! { <details class="menu" name="menu"><summary>{label}</summary><div>{content}</div></details> }.into_any()
}

/// From the words and address of each feed or export.
pub(crate) fn subscribe(feeds: Vec<(String, String)>) -> Option<AnyView> {
    let link = |(words, href): (String, String)| view! { <li><a href=href>{words}</a></li> };
    (!feeds.is_empty()).then(|| {
        menu(
            "Subscribe",
            view! { <ul>{feeds.into_iter().map(link).collect_view()}</ul> }.into_any(),
        )
    })
}
