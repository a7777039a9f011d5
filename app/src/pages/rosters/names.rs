//! Naming the people who keep a roster's members.

use leptos::prelude::*;

use crate::ui::{base_path::at, widgets::hidden_fields};

/// `members` has each member's host, and its keeper's name or an empty string.
pub fn page(
    slug: String,
    title: String,
    members: Vec<(String, String)>,
    are_public: bool,
) -> AnyView {
    // Each field carries what it held, so that saving undoes nobody else's change.
    let member = |(host, name): (String, String)| {
        let hidden = hidden_fields(vec![("site", host.clone()), ("was", name.clone())]);
        view! { {hidden}<label>{host}<input name="name" value=name maxlength="100" dir="auto" /></label> }
    };
    view! {
        <header class="roster-bar">
            <h1>"Names in "<bdi>{title}</bdi></h1>
            <p class="links"><a href=at(format!("/rosters/{slug}/members"))>"Back to the roster"</a></p>
        </header>
        <p class="muted">"Only those who can edit the roster see these names, unless you publish them. They are never in its markup, feeds or wiki pages."</p>
        <form class="roster-names" method="post" autocomplete="off">
            {members.into_iter().map(member).collect_view()}
            {hidden_fields(vec![("were_public", are_public.to_string())])}
            <p><label><input type="checkbox" name="public" value="true" checked=are_public />" Show the names to everybody who has the roster’s address"</label></p>
            <button class="primary">"Save"</button>
        </form>
    }
    .into_any()
}
