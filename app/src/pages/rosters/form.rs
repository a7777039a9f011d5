//! The page on which a local roster is made or edited.

use leptos::prelude::*;
use model::text::grouped;

use super::members::problems;
use crate::ui::base_path::at;
use crate::{
    data::rosters::{Row, TableChoice},
    islands::rosters::{editor::Editor, unlock::Unlock},
    ui::widgets::hidden_fields,
};

#[derive(Clone, Debug, Default)]
pub struct Form {
    /// The roster's slug, or `None` for a new roster.
    pub slug: Option<String>,
    pub title: String,
    pub text: String,
    pub rows: Vec<Row>,
    pub table: Option<TableChoice>,
    /// What a copy lacks of its original.
    pub lacking: Vec<String>,
    pub hidden: Vec<(&'static str, String)>,
    /// The limit on the markup's length, in bytes.
    pub longest: usize,
    pub most_members: usize,
    /// Whether saving makes a visitor's roster.
    pub is_for_a_visitor: bool,
    /// A sentence that names the rosters which include this one.
    pub included_by: Option<String>,
    /// Why the form came back unsaved.
    pub refusal: Option<String>,
    pub needs_sign_in: bool,
}

impl Form {
    pub fn heading(&self) -> &'static str {
        if self.slug.is_some() { "Edit roster" } else { "New roster" }
    }

    pub fn view(self) -> AnyView {
        let heading = self.heading();
        let handed_back = self.refusal.is_some();
        let path = self.slug.as_ref().map(|slug| format!("/rosters/{slug}"));
        let action = path.as_ref().map_or("/rosters/new".into(), |path| format!("{path}/edit"));
        let links = path.as_ref().map(|path| {
            view! { <p class="links"><a href=at(format!("{path}/members"))>"Back to the roster"</a><a href=at(format!("{path}/versions"))>"Versions"</a></p> }
        });
        let introduction = (self.is_for_a_visitor && path.is_none()).then(|| {
            view! { <p class="muted">"No account is needed. Saving gives you an address to share, and a secret link for editing."</p> }
        });
        let deletion = path.map(|path| {
            view! {
                <form class="roster-deletion" method="post" action=at(format!("{path}/delete"))>
                    <button class="danger">"Delete this roster"</button>
                    <span>{self.included_by.map(|words| format!("{words} "))}"It can be restored for a while."</span>
                </form>
            }
        });
        let sign_in = self
            .needs_sign_in
            .then(|| view! { " "<a href=at("/login") target="_blank">"Sign in, in a new tab"</a> });
        let guide = guide(self.longest, self.most_members);
        view! {
            <header class="roster-bar"><h1>{heading}</h1>{links}</header>
            {introduction}
            {problems(self.lacking)}
            {self.refusal.map(|why| view! { <p class="notice bad" role="alert">{why}{sign_in}</p> })}
            <form class="roster-form" method="post" action=at(action) enctype="multipart/form-data" autocomplete="off">
                // Enter in a field presses a form's first button, and must not save half a roster.
                <button hidden disabled></button>
                {hidden_fields(self.hidden)}
                <div class="roster-title">
                    <label for="title">"Title"</label>
                    <input id="title" name="title" required maxlength="200" dir="auto" value=self.title />
                </div>
                <Editor name=self.slug.unwrap_or("new".into()) text=self.text rows=self.rows table=self.table handed_back />
                <div class="roster-upload">
                    <label for="file">"Add from an OPML or CSV file"</label>
                    <input id="file" type="file" name="file" />
                </div>
                {guide}
            </form>
            {deletion}
            <Unlock />
        }
        .into_any()
    }
}

fn guide(longest: usize, most_members: usize) -> AnyView {
    let lines = [
        ("ann.example.org", "A site. URLs and commas are fine."),
        ("Gardeners", "Other text names the category of what follows."),
        ("[Node.js]", "A category whose name looks like a site."),
        ("ROSTER bo.example/friends", "The roster on that wiki page, kept up to date."),
        ("REFERENCES bo.example/reading", "The sites that the page refers to."),
        ("ROSTER potters", "The local roster at /rosters/potters."),
    ];
    let line = |(example, meaning)| view! { <dt><code>{example}</code></dt><dd>{meaning}</dd> };
    view! {
        <section id="markup-guide" class="roster-guide">
            <h2>"One entry a line"</h2>
            <dl>{lines.map(line).collect_view()}</dl>
            <p>{format!("This roster holds up to {} KB of markup and {} sites.", longest / 1000, grouped(most_members as i64))}</p>
        </section>
    }
    .into_any()
}
