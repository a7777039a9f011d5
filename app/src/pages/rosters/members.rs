//! A roster's members, with their health and the roster through which each came.

use leptos::prelude::*;

use super::{
    heading::{Heading, Tab},
    sharing::Sharing,
};
use crate::ui::base_path::at;
use crate::ui::{
    flag::{add_to_roster, flagged, site_river},
    time::When,
};

#[derive(Clone, Debug)]
pub struct Members {
    pub heading: Heading,
    pub members: Vec<Member>,
    /// For an editor, the address at which members are named, and whether the names are public.
    pub names: Option<(String, bool)>,
    pub problems: Vec<String>,
    pub sharing: Option<Sharing>,
    /// Why its OPML has fewer outlines than it has members.
    pub shortfall: Option<String>,
    /// The line with which a wiki, or another roster, includes this one.
    pub include_line: Option<String>,
    pub markup: String,
    pub now: i64,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub host: String,
    /// Who keeps it, if the viewer may know.
    pub name: Option<String>,
    pub also_in: Vec<String>,
    /// The name of the member's category, and the address of that category's river.
    pub category: Option<(String, String)>,
    pub health: Health,
    /// Whether the viewer may open the site's health page.
    pub has_details: bool,
    pub changed_at: Option<i64>,
    pub can_be_added: bool,
    /// The name and address of the included roster through which this member came.
    pub via: Option<(String, Option<String>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Health {
    Up,
    Failing(&'static str),
    /// A state that is neither up nor failing: unchecked, private or blocked.
    Other(&'static str),
}

pub(super) fn problems(problems: Vec<String>) -> impl IntoView {
    (!problems.is_empty()).then(|| {
        let items = problems.into_iter().map(|why| view! { <li>{why}</li> });
        view! { <div class="notice warn roster-problems"><strong>"Not everything could be used"</strong><ul>{items.collect_view()}</ul></div> }
    })
}

impl Members {
    pub fn view(self) -> AnyView {
        let now = self.now;
        let groups =
            self.members.chunk_by(|one, next| one.category == next.category).map(|group| {
                let category = match group[0].category.clone() {
                    Some((name, href)) => Some(view! { <a href=at(href)>{name}</a> }.into_any()),
                    // Members with no category need a heading, or they would seem to belong to the
                    // category above.
                    None => {
                        (group[0].host != self.members[0].host).then(|| "In no category".into_any())
                    }
                };
                let category = category
                    .map(|name| view! { <tr><th scope="rowgroup" colspan="4">{name}</th></tr> });
                let rows = group.iter().cloned().map(|member| member.view(now));
                view! { <tbody>{category}{rows.collect_view()}</tbody> }
            });
        let table = if self.members.is_empty() {
            view! { <p class="empty">"This roster names no site yet."</p> }.into_any()
        } else {
            view! {
                <table class="roster-members">
                    <thead>
                        <tr>
                            <th scope="col">"Site"</th>
                            <th scope="col">"Health"</th>
                            <th scope="col">"Last change"</th>
                            <td></td>
                        </tr>
                    </thead>
                    {groups.collect_view()}
                </table>
            }
            .into_any()
        };
        view! {
            {self.heading.view(Tab::Members)}
            {self.sharing.map(Sharing::view)}
            {problems(self.problems)}
            {table}
            {self.names.map(|(href, are_public)| view! {
                <p class="hint"><a href=at(href)>"Members’ names"</a>{if are_public { " are shown to everybody." } else { " are shown only to those who can edit this roster." }}</p>
            })}
            {self.shortfall.map(|words| view! { <p class="hint">{words}</p> })}
            {self.include_line.map(|line| view! {
                <h2>"Use it in your wiki"</h2>
                <p class="muted">"Put this line in a roster item, and it keeps up with this list."</p>
                <pre class="roster-line">{line}</pre>
            })}
            <details><summary>"Its markup"</summary><pre>{self.markup}</pre></details>
        }
        .into_any()
    }
}

impl Member {
    fn view(self, now: i64) -> AnyView {
        let (class, words) = match self.health {
            Health::Up => ("health up", "up"),
            Health::Failing(words) => ("health failing", words),
            Health::Other(words) => ("health", words),
        };
        let health = if self.has_details {
            view! { <a class=class href=at(format!("/sites/{}", self.host))>{words}</a> }.into_any()
        } else {
            view! { <span class=class>{words}</span> }.into_any()
        };
        let via = self
            .via
            .map(|(name, href)| view! { <small>"through "<a href=href.map(at)>{name}</a></small> });
        view! {
            <tr>
                <th scope="row">
                    <a class="member" href=at(site_river(&self.host))>{flagged(&self.host)}</a>
                    {self.name.map(|name| view! { <small><bdi>{name}</bdi></small> })}
                    {(!self.also_in.is_empty()).then(|| view! { <small>{format!("also in {}", self.also_in.join(", "))}</small> })}
                    {via}
                </th>
                <td>{health}</td>
                <td>{self.changed_at.map(|ms| view! { <When ms now /> })}</td>
                <td>{self.can_be_added.then(|| add_to_roster(&self.host))}</td>
            </tr>
        }
        .into_any()
    }
}
