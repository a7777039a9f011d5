//! The form that filters a river or a search. Its state is the address.

use leptos::prelude::*;

use crate::ui::base_path::at;
use crate::{
    islands::reader::choices::NoiseChoices,
    pages::export_links::ExportLinks,
    ui::menu::{more, submenu},
};

#[derive(Clone, Debug, Default)]
pub struct Search {
    /// The path to which the form is submitted.
    pub path: &'static str,
    /// Whether the form filters pages, which have no kind or time, rather than a river.
    pub is_ranked: bool,
    pub words: String,
    pub kind: String,
    pub site: String,
    pub roster: String,
    /// The first date to include, as the date field holds it. `until` is the other end of the span.
    pub since: String,
    pub until: String,
    /// The name and title of each roster to choose from.
    pub rosters: Vec<(String, String)>,
    /// Filters in force that the form has no field for.
    pub kept: Vec<(String, String)>,
    /// Each filter in force, in words, and the address of the river without it.
    pub in_force: Vec<(String, String)>,
}

/// Draws the filters in force, and a view's one row of controls: its `bar`, and a menu with its other
/// `actions`, the form and the `export_links`.
pub(crate) fn controls(
    bar: AnyView,
    actions: AnyView,
    search: Search,
    export_links: ExportLinks,
) -> AnyView {
    let kinds =
        [("", "Any kind"), ("created", "Created"), ("edited", "Edited"), ("forked", "Forked")];
    let kinds = options(kinds.map(|(value, words)| (value.into(), words.into())), &search.kind);
    let kinds = (!search.is_ranked).then(|| {
        view! {
            <label>"Kind"<select name="kind">{kinds}</select></label>
            <label>"Since"<input type="date" name="since" value=search.since /></label>
            <label>"Until"<input type="date" name="until" value=search.until /></label>
        }
    });
    let any_roster = [(String::new(), "Any roster".into())].into_iter();
    let rosters = options(any_roster.chain(search.rosters), &search.roster);
    let kept = search
        .kept
        .into_iter()
        .map(|(name, value)| view! { <input type="hidden" name=name value=value /> });
    let chips = (!search.in_force.is_empty()).then(|| {
        let chips = search.in_force.into_iter().map(|(words, without)| {
            let label = format!("Remove the filter {words}");
            view! { <li><bdi>{words}</bdi><a class="drop" href=at(without) aria-label=label>"×"</a></li> }
        });
        view! { <ul class="chips" aria-label="Filters in force">{chips.collect_view()}</ul> }
    });
    let form = view! {
        <form class="filters" action=at(search.path)>
            <input class="zone" type="hidden" name="tz" />
            // These come first, so that a visible field for the same filter overrules them.
            {kept.collect_view()}
            <label>"Words"<input name="q" value=search.words dir="auto" placeholder="Any words" /></label>
            <label>"Wiki"<input name="site" value=search.site placeholder="Any wiki" autocapitalize="none" /></label>
            <label>"Roster"<select name="roster">{rosters}</select></label>
            {kinds}
            <button>"Apply"</button>
        </form>
        {(!search.is_ranked).then(|| view! { <NoiseChoices /> })}
    };
    let menu = more((actions, submenu("Filters", form.into_any()), export_links.view()).into_any());
    view! { {chips}<div class="reading-bar">{bar}{menu}</div> }.into_any()
}

fn options(choices: impl IntoIterator<Item = (String, String)>, chosen: &str) -> AnyView {
    let option = |(value, words): (String, String)| {
        let selected = value == chosen;
        view! { <option value=value selected=selected>{words}</option> }
    };
    choices.into_iter().map(option).collect_view().into_any()
}

/// Draws the button that opens what a wide screen shows beside the view.
pub(crate) fn opens_beside(label: &'static str) -> AnyView {
    view! { <button class="quiet opens-beside" popovertarget="beside">{label}</button> }.into_any()
}
