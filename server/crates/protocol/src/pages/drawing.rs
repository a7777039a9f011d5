//! Draws a whole story, as nearly as its author saw it as can be done without running its plugins.

use html_escape::{encode_double_quoted_attribute as attribute, encode_text};

pub use super::html::PictureAddress;
use super::{
    html::{self, SafeHtml},
    markup::{as_written, plugin_text, render_known},
    maths,
    story::StoryItem,
};
use crate::{Host, PageName, text};

/// The tags that sanitizing removes although they show something, and what a reader would call each.
const REMOVED: [(&str, &str); 9] = [
    ("<iframe", "frame"),
    ("<video", "video"),
    ("<audio", "recording"),
    ("<svg", "drawing"),
    ("<canvas", "drawing"),
    ("<form", "form"),
    ("<object", "plugin"),
    ("<embed", "plugin"),
    ("<script", "script"),
];

/// The page that a story is drawn on.
pub struct Drawing {
    /// The page's URL on its own wiki.
    pub link: String,
    /// The page's name, unless it is one of Tributary's own.
    pub name: Option<PageName>,
    /// What Tributary's own addresses begin with.
    pub origin: String,
    pub picture: PictureAddress,
}

impl Drawing {
    pub fn story(&self, items: &[StoryItem]) -> SafeHtml {
        let items = items.iter().filter(|item| item.kind != "factory");
        let html = String::from_iter(items.map(|item| self.item(item)));
        SafeHtml::from_escaped(text::printable(&html).into_owned())
    }

    fn item(&self, item: &StoryItem) -> String {
        let source = item.text.trim();
        let block = |class: &str, html: &str| format!("<div{class} dir=\"auto\">{html}</div>");
        match item.kind.as_str() {
            "markdown" | "html" => block("", &self.written_html(item)),
            "image" => format!(
                "<figure>{}<figcaption dir=\"auto\">{}</figcaption></figure>",
                self.picture(item.address.as_deref().unwrap_or_default(), ""),
                self.written_html(item)
            ),
            "graphviz" if let Some(drawing) = &item.address => format!(
                "<figure class=\"diagram\">{}<details><summary>Source</summary><pre>{}</pre></details></figure>",
                self.picture(drawing, "A diagram"),
                plugin_text(source, &self.link)
            ),
            "math" | "mathjax" => {
                block(" class=\"maths\" tabindex=\"0\"", &maths::render(source, &self.link))
            }
            "pagefold" => block(" class=\"pagefold\"", &encode_text(source.trim_matches('.'))),
            "code" => {
                format!("<pre><code>{}</code></pre>", encode_text(item.text.trim_matches('\n')))
            }
            _ if item.is_reference() => {
                let flag = item.site.as_ref().map(|site| self.flag(site)).unwrap_or_default();
                let html = render_known(item, source, &self.link).unwrap_or_default();
                block(" class=\"reference\"", &(flag + &html))
            }
            "paragraph" => block("", &render_known(item, source, &self.link).unwrap_or_default()),
            _ => self.plugin(item),
        }
    }

    fn picture(&self, address: &str, alt: &str) -> String {
        format!(
            "<img src=\"{}\" alt=\"{alt}\" loading=\"lazy\">",
            attribute(&(self.picture)(address))
        )
    }

    /// Draws a wiki's flag, which leads to its river.
    pub(super) fn flag(&self, site: &Host) -> String {
        let origin = attribute(&self.origin);
        format!(
            "<a href=\"{origin}/?site={site}\" class=\"flagged\" title=\"{site}\"><img class=\"flag\" src=\"{origin}/flags/{site}\" alt=\"{site}\" loading=\"lazy\"></a>"
        )
    }

    /// Draws HTML or Markdown, with a note of whatever had to be removed.
    fn written_html(&self, item: &StoryItem) -> String {
        let written = as_written(item, &self.link);
        let html = html::with_pictures(&written, &self.link, self.picture.clone());
        let lower = written.to_ascii_lowercase();
        let Some((_, what)) = REMOVED.iter().find(|(tag, _)| lower.contains(tag)) else {
            return html;
        };
        let mut sources = html::sources(&written, &["iframe", "video", "audio", "source", "embed"]);
        sources.truncate(10);
        let links =
            sources.iter().filter_map(|source| self.outward(source, &format!("Open the {what}")));
        format!(
            "{html}<p class=\"left-out\">A {what} is left out here. {}<a href=\"{}\">See it on its wiki</a></p>",
            String::from_iter(links.map(|link| link + " ")),
            attribute(&self.link)
        )
    }
}
