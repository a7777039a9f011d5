//! How a wiki files a roster's sites under its names, and writing markup that it files as meant.

use super::{
    line::{Include, category_line},
    outline::{Entry, Outline},
};
use crate::Host;

/// What counts of a line. `T` is whatever is being filed.
pub enum Piece<T> {
    Filed(T),
    Name(String),
    /// A blank line, which ends a block.
    Break,
    /// The start of another roster on the page, which has no category yet.
    Restart,
}

/// A name labels its whole block, and a block with none goes under the name before.
pub fn file<T>(pieces: impl IntoIterator<Item = Piece<T>>) -> Vec<(Option<String>, T)> {
    let (mut filed, mut block, mut category) = (Vec::new(), Vec::new(), None);
    for piece in pieces.into_iter().chain([Piece::Break]) {
        match piece {
            Piece::Filed(_) | Piece::Name(_) => block.push(piece),
            Piece::Break | Piece::Restart => {
                file_block(std::mem::take(&mut block), &mut category, &mut filed);
                category.take_if(|_| matches!(piece, Piece::Restart));
            }
        }
    }
    filed
}

/// Of several names each labels the sites below it, unless the block shows that they stand beneath
/// their sites, by opening with a site and closing with a name.
fn file_block<T>(
    block: Vec<Piece<T>>,
    category: &mut Option<String>,
    filed: &mut Vec<(Option<String>, T)>,
) {
    let names = block.iter().filter(|piece| matches!(piece, Piece::Name(_))).count();
    let labels_upwards = names == 1 || matches!(block[..], [Piece::Filed(_), .., Piece::Name(_)]);
    let mut unnamed_from = filed.len();
    for piece in block {
        match piece {
            Piece::Filed(it) => filed.push((category.clone(), it)),
            Piece::Name(name) => {
                *category = Some(name);
                if labels_upwards {
                    filed[unnamed_from..].iter_mut().for_each(|(own, _)| own.clone_from(category));
                    unnamed_from = filed.len();
                }
            }
            Piece::Break | Piece::Restart => {}
        }
    }
}

/// Without what a wiki's roster plugin would take for a name, and so file the other sites under.
pub fn for_a_wiki(outline: &Outline) -> String {
    let mut blocks = Vec::new();
    for group in outline.groups() {
        // The plugin puts a name into its page as HTML.
        let name = group.category.as_deref().map(|name| category_line(name).replace('<', "&lt;"));
        let entries = group.entries.iter().filter(|entry| is_understood(entry));
        let lines = Vec::from_iter(name.into_iter().chain(entries.map(Entry::to_string)));
        blocks.extend((!lines.is_empty()).then(|| lines.join("\n")));
    }
    blocks.join("\n\n")
}

/// Whether a wiki's roster plugin knows its line for what it is.
pub fn is_understood(entry: &Entry) -> bool {
    let is_plain = |host: &Host| {
        !host.as_str().contains(['_', '['])
            && (host.name().contains('.') || host.name() == "localhost")
    };
    match entry {
        Entry::Site(host) => is_plain(host),
        Entry::Include(Include::Roster(page) | Include::References(page)) => {
            is_plain(&page.host) && !page.slug.as_str().contains('_')
        }
        Entry::Local(_) | Entry::Unusable(_) => false,
    }
}
