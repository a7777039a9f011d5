//! The wikis that a name may have meant.

use leptos::prelude::*;

use crate::ui::base_path::at;
use crate::ui::flag::Flag;

/// Lists the choices, each given as a host and an address.
pub(super) fn choice_list(choices: Vec<(String, String)>) -> Option<AnyView> {
    let choice = |(host, href): (String, String)| view! { <li><a href=at(href)><Flag host=host.clone() /><span>{model::idn::readable(&host)}</span></a></li> };
    (!choices.is_empty()).then(|| view! { <ul class="index choices" aria-label="Wikis that you may mean">{choices.into_iter().map(choice).collect_view()}</ul> }.into_any())
}

/// Asks which wiki was meant. The form is submitted to `path`, with the other filters in `kept`.
#[component]
pub fn WhichWiki(
    why: String,
    typed: String,
    choices: Vec<(String, String)>,
    path: &'static str,
    kept: Vec<(String, String)>,
) -> impl IntoView {
    let kept = kept
        .into_iter()
        .map(|(name, value)| view! { <input type="hidden" name=name value=value /> });
    view! {
        <h1>"Which wiki?"</h1>
        <p>{why}{(!choices.is_empty()).then_some(" Do you mean one of these?")}</p>
        {choice_list(choices)}
        <form class="ask" action=at(path)>
            <input name="site" value=typed aria-label="Wiki" placeholder="Any wiki" autocapitalize="none" />
            {kept.collect_view()}
            <button>"Try again"</button>
        </form>
        <p class="steps"><a href=at("/wikis")>"Look through all the wikis"</a></p>
    }
}
