//! Rosters: their markup, how a wiki files their sites, and merging two edits of one.

pub mod filing;
mod line;
mod members;
mod merge;
mod outline;

pub use line::{Include, Line, category_line, category_name, parse, unix_lines};
pub use members::{Member, Members};
pub use merge::{Merged, merge};
pub use outline::{Entry, Group, Outline};

/// The longest roster markup, in bytes.
pub const LONGEST_TEXT: usize = 200_000;
pub const MOST_MEMBERS: usize = 5_000;
/// How many `ROSTER` lines deep includes are followed.
pub const DEEPEST: usize = 8;
/// How many pages one roster may draw on.
pub const MOST_PAGES: usize = 200;
