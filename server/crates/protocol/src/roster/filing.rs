//! Files a roster's sites under category names as a wiki does, and writes markup that a wiki will
//! file as intended.

use super::{
    line::{Include, category_line},
    outline::{Entry, Outline},
};
use crate::Host;

/// The part of a line that matters for filing. `T` is whatever is being filed.
pub enum Piece<T> {
    Filed(T),
    Name(String),
    /// A blank line, which ends a block.
    Break,
    /// The start of another roster on the page, which has no category yet.
    Restart,
}

/// Pairs each filed value with its category. A name labels its whole block, and a block with no
/// name goes under the previous name.
pub fn file<T>(pieces: impl IntoIterator<Item = Piece<T>>) -> Vec<(Option<String>, T)> {
    let mut filed = Vec::new();
    let mut block = Vec::new();
    let mut category = None;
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

/// Files one block. If it has several names, each labels the sites below it. But if the block opens
/// with a site and closes with a name, each name labels the sites above it.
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

/// Writes markup for a wiki's roster plugin. It leaves out the lines that the plugin would mistake
/// for a category name, and so file other sites under.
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

/// Whether a wiki's roster plugin reads this entry's line correctly.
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
