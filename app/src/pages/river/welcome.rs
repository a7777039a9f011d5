//! What this site is, for somebody who has never seen a federated wiki.

use leptos::prelude::*;

use super::explore::{Pick, pick_list};
use crate::{islands::reader::site_tools::FollowButton, ui::base_path::at};

pub struct Welcome {
    pub title: String,
    /// The operator's own words, as HTML.
    pub about: String,
    /// How far a first crawl has come.
    pub progress: Option<String>,
    pub pages: Vec<Pick>,
    pub wikis: Vec<Pick>,
}

/// Draws the line that stands for the welcome where there is no room for a pane.
pub(super) fn greeting() -> AnyView {
    view! { <p class="hint greeting">"What is new on federated wikis. "<a href=at("/about")>"Start here"</a></p> }.into_any()
}

impl Welcome {
    fn body(self) -> AnyView {
        let wiki = |pick: Pick| {
            let site = pick.host.clone();
            pick.view(view! { <FollowButton site /> })
        };
        view! {
            <p>
                "A federated wiki is one person’s own site of short, linked pages. Anybody can "<em>"fork"</em>
                " a page, which copies it to their own wiki, where they change it. So ideas travel, and each writer keeps their own version."
            </p>
            <p>{self.title}" reads those wikis, and shows what is new on them as it happens. You can read, search and follow them here, with no account."</p>
            <div class="text" inner_html=self.about></div>
            {self.progress.map(|words| view! { <p class="notice">{words}</p> })}
            {(!self.pages.is_empty()).then(|| view! { <h2>"Pages to start with"</h2>{pick_list(self.pages)} })}
            {(!self.wikis.is_empty()).then(|| view! { <h2>"Wikis to follow"</h2><ul class="picks">{self.wikis.into_iter().map(wiki).collect_view()}</ul> })}
        }
        .into_any()
    }

    pub(super) fn pane(self) -> AnyView {
        view! {
            <section class="beside welcome" aria-labelledby="welcome">
                <h2 id="welcome">"Welcome"</h2>
                {self.body()}
                <p class="links"><a href=at("/explore")>"Explore more"</a><a href=at("/about")>"About this site"</a></p>
            </section>
        }
        .into_any()
    }

    pub fn about_page(self, contact: String) -> AnyView {
        let href = match contact.starts_with("http://") || contact.starts_with("https://") {
            true => Some(contact.clone()),
            false => (contact.contains('@') && !contact.contains(' '))
                .then(|| format!("mailto:{}", contact.trim_start_matches("mailto:"))),
        };
        view! {
            <div class="welcome">
                <h1>"About "{self.title.clone()}</h1>
                {self.body()}
                <p class="links"><a href=at("/explore")>"Explore more"</a><a href=at("/")>"Go to the river"</a></p>
                <h2>"If a wiki here is yours"</h2>
                <p>
                    "To leave, make a page called “Not in Tributary” on your wiki. Its pages are then no longer shown here. Delete that page to return. "
                    <a href=at("/is-my-wiki-here")>"Is my wiki here?"</a>
                </p>
                {(!contact.is_empty()).then(|| view! { <p>"To reach whoever runs this site: "<a href=href>{contact}</a></p> })}
            </div>
        }
        .into_any()
    }
}

/// Draws a page of the manual, which is given as HTML.
pub fn manual_page(html: String) -> AnyView {
    view! { <article class="manual" inner_html=html></article> }.into_any()
}
