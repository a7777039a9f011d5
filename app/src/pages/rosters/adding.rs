//! Choosing the roster to which a site is added.

use leptos::prelude::*;

use crate::ui::flag::Flag;

#[derive(Clone, Debug)]
pub struct Choice {
    pub slug: String,
    pub title: String,
    pub has_site: bool,
}

pub fn page(host: String, choices: Vec<Choice>) -> AnyView {
    let choice = |Choice { slug, title, has_site }| {
        let (href, label) = (format!("/rosters/{slug}/members"), format!("Add to {title}"));
        let action = if has_site {
            view! { <span class="muted">"Already a member"</span> }.into_any()
        } else {
            view! { <button name="roster" value=slug aria-label=label>"Add"</button> }.into_any()
        };
        view! { <li><a href=href>{title}</a>{action}</li> }
    };
    let new = format!("/rosters/new?site={host}");
    view! {
        <h1>"Add to a roster"</h1>
        <p><Flag host=host.clone() />" "{host.clone()}</p>
        {choices.is_empty().then(|| view! { <p class="muted">"There is no local roster yet."</p> })}
        <form method="post" action="/rosters/add">
            <input type="hidden" name="site" value=host />
            <ul class="roster-choices">{choices.into_iter().map(choice).collect_view()}</ul>
        </form>
        <p><a class="button" href=new>"Start a new roster with it"</a></p>
    }
    .into_any()
}
