//! What people see of Tributary from a wiki: a river in a frame, and one of its wiki pages.

use leptos::prelude::*;

use super::document::{Frame, Head, Section, as_html, head_element};
use crate::ui::base_path::at;
use crate::{
    data::river::RiverSlice,
    islands::{clock::Clock, reader::own_wiki::OpenInMyWiki, river::embed::Embed},
};

pub struct Embedded {
    pub title: String,
    /// The path of the same river's full page.
    pub path: String,
    pub query: String,
    pub first: RiverSlice,
}

pub fn framed(frame: Frame, Embedded { title, path, query, first }: Embedded) -> String {
    let now = frame.now;
    let heading = title.clone();
    bare_document(frame, title, move || {
        view! {
            <h1 dir="auto"><a href=at(path) target="_blank">{heading}</a></h1>
            <Embed query first now />
            <Clock />
        }
        .into_any()
    })
}

pub fn framed_refusal(frame: Frame, why: String) -> String {
    let heading = "This river cannot be shown";
    bare_document(Frame { script: None, ..frame }, heading.into(), || {
        view! { <div class="empty"><h2>{heading}</h2><p>{why}</p></div> }.into_any()
    })
}

/// Renders a document with no masthead or rail. It always has the light scheme, as the wiki's page
/// around it does.
fn bare_document(frame: Frame, title: String, body: impl FnOnce() -> AnyView) -> String {
    let head = Head { is_kept_from_search_engines: true, ..Head::new(title, Section::None) };
    as_html(&frame.base, || {
        view! {
            <html lang="en" class="embed" data-base=frame.base.as_str().to_owned().clone()>
                {head_element(&frame, &head, "light")}
                <body><main>{body()}</main></body>
            </html>
        }
        .into_any()
    })
}

pub struct WikiPage {
    pub title: String,
    /// The page's story, as sanitized HTML.
    pub html: String,
    pub site: String,
    pub slug: String,
    pub address: String,
}

impl WikiPage {
    pub fn view(self) -> AnyView {
        let Self { title, html, site, slug, address } = self;
        let json = format!("/{slug}.json");
        view! {
            <article class="entry alone page">
                <h1 class="headline" dir="auto">{title.clone()}</h1>
                <p class="notice">
                    "This is a wiki page, and comes alive in a wiki. Drag "<a href=at(address)><bdi>{title}</bdi></a>
                    " onto yours to open it there, and fork it to keep a copy."
                </p>
                <p class="actions"><OpenInMyWiki site slug kept_copy=None /><a href=at(json)>"JSON"</a></p>
                <div class="text story" inner_html=html></div>
            </article>
        }
        .into_any()
    }
}
