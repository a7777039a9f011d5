//! Chooses what a river item quotes from its page: the opening, or the paragraph that changed.

use super::{
    html::SafeHtml,
    markup::{LONGEST_QUOTE, plain_text, quote},
    page::Page,
    story::StoryItem,
};

/// An opening goes on until it has this many characters.
const OPENING_LENGTH: usize = 200;
const MOST_ITEMS: usize = 8;
/// The most characters quoted from an item that only adds context to another.
const LONGEST_CONTEXT: usize = 400;
/// A changed paragraph with fewer characters than this is quoted with a neighbour for context.
const STANDS_ALONE: usize = 100;

/// Some of a story's items, in order.
pub struct Quotation<'a> {
    pub html: SafeHtml,
    pub first: Option<&'a StoryItem>,
    pub picture: Option<&'a StoryItem>,
}

/// Returns how many characters of prose the item has, or `None` if it is code, plugin markup or
/// only punctuation.
fn prose_length(item: &StoryItem) -> Option<usize> {
    let is_prose = matches!(
        item.kind.as_str(),
        "paragraph" | "markdown" | "html" | "reference" | "image" | "video"
    );
    let words = is_prose.then(|| plain_text(item))?;
    // A stock caption is one that nobody wrote: the editor's default, or the file's name.
    let is_stock = || words == "Uploaded image" || !words.contains(' ') && words.contains('.');
    match item.is_picture() {
        true if is_stock() => Some(0),
        true => Some(words.chars().count()),
        false => words.contains(char::is_alphanumeric).then(|| words.chars().count()),
    }
}

fn as_block(item: &StoryItem, link: &str, most: usize) -> String {
    let html = quote(item, link, most).into_string();
    match item.kind.as_str() {
        "markdown" | "code" => html,
        "html" | "image" => format!("<div>{html}</div>"),
        _ if html.starts_with("<p>") => html,
        _ => format!("<p>{html}</p>"),
    }
}

impl Page {
    /// Quotes the first prose of the page at `link`. If the page has no prose, it quotes the first
    /// picture or other content.
    pub fn opening(&self, link: &str) -> Quotation<'_> {
        let mut items = Vec::new();
        let mut length = 0;
        for (item, more) in self.story.iter().filter_map(|item| Some((item, prose_length(item)?))) {
            items.push(item);
            length += more;
            if length >= OPENING_LENGTH || items.len() == MOST_ITEMS {
                break;
            }
        }
        let picture = items.iter().copied().find(|item| item.is_picture());
        if length > 0 {
            items.retain(|item| prose_length(item) > Some(0));
        } else {
            let plugin = || self.story.iter().find(|item| item.is_a_plugin());
            items = picture.or_else(|| self.first_content()).or_else(plugin).into_iter().collect();
        }
        let html = match items[..] {
            [only] => quote(only, link, LONGEST_QUOTE),
            _ => {
                let lengths = [LONGEST_QUOTE].into_iter().chain(std::iter::repeat(LONGEST_CONTEXT));
                SafeHtml::from_escaped(
                    items
                        .iter()
                        .zip(lengths)
                        .map(|(item, most)| as_block(item, link, most))
                        .collect(),
                )
            }
        };
        Quotation { html, first: items.first().copied(), picture }
    }

    /// Quotes one story item. A short item is quoted with the prose before it, or else with the
    /// prose after it.
    pub fn excerpt<'a>(&'a self, changed: &'a StoryItem, link: &str) -> Quotation<'a> {
        let at = self.story.iter().position(|item| std::ptr::eq(item, changed)).unwrap_or_default();
        let is_short = !changed.is_picture() && plain_text(changed).chars().count() < STANDS_ALONE;
        let explains = |item: &&StoryItem| !item.is_picture() && prose_length(item).is_some();
        let context = |item| {
            format!("<div class=\"context\">{}</div>", as_block(item, link, LONGEST_CONTEXT))
        };
        let own = || as_block(changed, link, LONGEST_QUOTE);
        let before = self.story[..at].iter().rev().take(MOST_ITEMS).find(explains);
        let after = || self.story.iter().skip(at + 1).take(MOST_ITEMS).find(explains);
        let in_context = is_short.then(|| match before {
            Some(before) => Some(context(before) + &own()),
            None => after().map(|after| own() + &context(after)),
        });
        Quotation {
            html: in_context
                .flatten()
                .map_or_else(|| quote(changed, link, LONGEST_QUOTE), SafeHtml::from_escaped),
            first: Some(changed),
            picture: changed.is_picture().then_some(changed),
        }
    }
}
