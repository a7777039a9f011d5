//! The page on which a local roster is made or edited.

use leptos::prelude::*;

use crate::{data::rosters::Preview, islands::rosters::editor::Editor};

#[derive(Clone, Debug, Default)]
pub struct Form {
    /// The slug and revision of the roster being edited. A new one has neither.
    pub editing: Option<(String, i64)>,
    pub title: String,
    pub text: String,
    pub preview: Preview,
    /// In bytes.
    pub longest: usize,
    pub most_members: usize,
    /// Why the form came back unsaved.
    pub refusal: Option<String>,
    /// The title and markup of the edit that overtook this one.
    pub overtaken_by: Option<(String, String)>,
}

impl Form {
    pub fn heading(&self) -> &'static str {
        if self.editing.is_some() { "Edit roster" } else { "New roster" }
    }

    pub fn view(self) -> AnyView {
        let heading = self.heading();
        let path = self.editing.as_ref().map(|(slug, _)| format!("/rosters/{slug}"));
        let action = path.as_ref().map_or("/rosters/new".into(), |path| format!("{path}/edit"));
        let deletion = path.as_ref().map(|path| {
            view! { <form id="deletion" method="post" action=format!("{path}/delete")></form> }
        });
        let saved = self.overtaken_by.map(|(title, text)| {
            view! { <details class="roster-saved" open><summary>"Saved meanwhile: "{title}</summary><pre>{text}</pre></details> }
        });
        view! {
            <h1>{heading}</h1>
            {self.refusal.map(|why| view! { <p class="notice bad" role="alert">{why}</p> })}
            {saved}
            <form class="roster-form" method="post" action=action enctype="multipart/form-data">
                {self.editing.map(|(_, revision)| view! { <input type="hidden" name="revision" value=revision.to_string() /> })}
                <div class="roster-title">
                    <label for="title">"Title"</label>
                    <input id="title" name="title" required autocomplete="off" value=self.title />
                </div>
                <Editor text=self.text preview=self.preview longest=self.longest />
                <div class="roster-upload">
                    <label for="file">"Add the sites of an OPML or CSV file"</label>
                    <input id="file" type="file" name="file" />
                </div>
                <p class="actions">
                    <button class="primary">"Save"</button>
                    <a class="button" href=path.clone().unwrap_or("/rosters".into())>"Cancel"</a>
                    {path.is_some().then(|| view! { <button class="danger" form="deletion">"Delete"</button> })}
                </p>
            </form>
            {deletion}
            {guide(self.longest, self.most_members)}
        }
        .into_any()
    }
}

fn guide(longest: usize, most_members: usize) -> AnyView {
    let lines = [
        ("ann.example.org", "A site. URLs and commas are fine."),
        ("Gardeners", "Other text names the category of what follows."),
        ("ROSTER bo.example/friends", "The roster on that wiki page, kept up to date."),
        ("REFERENCES bo.example/reading", "The sites that the page refers to."),
        ("ROSTER potters", "The local roster at /rosters/potters."),
    ];
    let line = |(example, meaning)| view! { <dt><code>{example}</code></dt><dd>{meaning}</dd> };
    view! {
        <section id="markup-guide" class="roster-guide">
            <h2>"One entry a line"</h2>
            <dl>{lines.map(line).collect_view()}</dl>
            <p>{format!("A roster holds up to {} KB of markup and {most_members} sites.", longest / 1000)}</p>
        </section>
    }
    .into_any()
}
