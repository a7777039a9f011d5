//! Choosing the roster to which a site is added.

use leptos::prelude::*;

use crate::ui::base_path::at;
use crate::ui::{flag::Flag, widgets::hidden_fields};

#[derive(Clone, Debug)]
pub struct Choice {
    pub slug: String,
    pub title: String,
    pub categories: Vec<String>,
    pub has_site: bool,
}

pub fn page(host: String, choices: Vec<Choice>) -> AnyView {
    let choice = |Choice { slug, title, categories, has_site }| {
        let href = format!("/rosters/{slug}/members");
        let label = format!("Add to {title}");
        let category = (!categories.is_empty()).then(|| {
            let options = categories.into_iter().map(|name| view! { <option value=name.clone()>{name.clone()}</option> });
            view! { <select name="category" aria-label=format!("Category in {title}")><option value="">"No category"</option>{options.collect_view()}</select> }
        });
        let action = if has_site {
            view! { <span class="muted">"Already a member"</span> }.into_any()
        } else {
            let fields = hidden_fields(vec![("site", host.clone()), ("roster", slug)]);
            view! { <form class="actions" method="post" action=at("/rosters/add")>{fields}{category}<button aria-label=label>"Add"</button></form> }.into_any()
        };
        view! { <li><a href=at(href)>{title}</a>{action}</li> }
    };
    view! {
        <h1>"Add to a roster"</h1>
        <p><Flag host=host.clone() />" "{host.clone()}</p>
        {choices.is_empty().then(|| view! { <p class="muted">"You keep no roster yet."</p> })}
        <ul class="roster-choices">{choices.into_iter().map(choice).collect_view()}</ul>
        <p><a class="button" href=at(format!("/rosters/new?site={host}"))>"Start a new roster with it"</a></p>
    }
    .into_any()
}
