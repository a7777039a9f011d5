//! A day or a week of a river, summed up as one entry of a feed. This is a storage format.

use html_escape::{encode_double_quoted_attribute as attribute, encode_text};
use serde::{Deserialize, Serialize};

use crate::{SafeHtml, text::counted};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Digest {
    pub title: String,
    /// The path of the catch-up page for the same days.
    pub path: String,
    /// One line for each page. The lines of one wiki are consecutive.
    pub lines: Vec<Line>,
    /// How many more pages changed.
    pub left_out: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// The id of the page's last item in the period. If that item is withheld, so is this line.
    pub item: i64,
    pub wiki: String,
    pub title: String,
    pub path: String,
    /// A summary such as "edited 3 times, +84 −3 words".
    pub note: String,
}

impl Digest {
    /// Keeps only the lines that pass `is_kept`. If any is dropped, the title loses its counts,
    /// which included that line.
    pub fn retain(&mut self, is_kept: impl FnMut(&Line) -> bool) {
        let count = self.lines.len();
        self.lines.retain(is_kept);
        if let Some(end) = self.title.find(':').filter(|_| self.lines.len() < count) {
            self.title.truncate(end);
        }
    }

    pub fn html(&self, public_url: &str) -> SafeHtml {
        let link = |path: &str, words: &str| {
            format!(
                "<a href=\"{}\">{}</a>",
                attribute(&format!("{public_url}{path}")),
                encode_text(words)
            )
        };
        let mut html = String::new();
        for lines in self.lines.chunk_by(|one, other| one.wiki == other.wiki) {
            html += &format!("<h3>{}</h3><ul>", encode_text(&lines[0].wiki));
            for Line { title, path, note, .. } in lines {
                html += &format!("<li>{}: {}</li>", link(path, title), encode_text(note));
            }
            html += "</ul>";
        }
        if self.left_out > 0 {
            html +=
                &format!("<p>And {}.</p>", link(&self.path, &counted(self.left_out, "more page")));
        }
        SafeHtml::from_escaped(html)
    }
}
