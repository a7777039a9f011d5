//! The parts of a menu that take a river elsewhere: to a feed reader, or into a wiki.

use leptos::prelude::*;

use crate::ui::base_path::at;
use crate::{
    islands::{
        reader::{feeds::Feeds, following::CopyButton},
        river::embed::FRAME_HEIGHT,
    },
    ui::menu::submenu,
};

#[derive(Clone, Debug)]
pub struct ExportLinks {
    /// The label and address of each feed or export.
    pub feeds: Vec<(String, String)>,
    pub in_wiki: InWiki,
}

#[derive(Clone, Debug)]
pub struct InWiki {
    /// The address for a frame item.
    pub frame: String,
    /// Whether that address lacks a host name, which the frame plugin requires.
    pub is_nameless: bool,
    /// Whether Tributary serves as a wiki site, which it cannot do under a base path.
    pub is_a_site: bool,
    /// The line for a roster item.
    pub roster: Option<String>,
    /// The address of the river as a wiki page.
    pub page: Option<String>,
}

impl ExportLinks {
    pub(crate) fn view(self) -> AnyView {
        let feeds = self.feeds;
        let InWiki { frame, is_nameless, is_a_site, roster, page } = self.in_wiki;
        let in_wiki = view! {
            <div class="pastes">
                {paste("for-frame", "This river, live: paste into a Frame item", format!("{frame}\nHEIGHT {FRAME_HEIGHT}"))}
                {is_nameless.then(|| view! { <p class="hint">"A Frame needs a name in its address, not a number. The operator sets one with --public-url."</p> })}
                {roster.map(|line| paste("for-roster", "Its wikis, as flags: paste into a Roster item", line))}
                <p class="links" hidden=!is_a_site>
                    {page.map(|href| view! { <a href=at(href)>"As a wiki page"</a> })}
                    <a href=at("/view/federation-search")>"Search from your wiki"</a>
                </p>
            </div>
        };
        (
            submenu("Subscribe", view! { <Feeds feeds /> }.into_any()),
            submenu("Use in your wiki", in_wiki.into_any()),
        )
            .into_any()
    }
}

fn paste(id: &'static str, label: &'static str, text: String) -> AnyView {
    // Leptos leaves a textarea's children unescaped.
    let rows = text.lines().count() + 1;
    let escaped = html_escape::encode_text(&text).into_owned();
    view! {
        <label for=id>{label}</label>
        <textarea id=id readonly rows=rows dir="ltr" inner_html=escaped></textarea>
        <CopyButton from=id.into() />
    }
    .into_any()
}
