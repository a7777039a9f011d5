//! Which items are noise.

use protocol::size::Size;

/// An edit that adds and removes fewer words than this, together, is small.
pub const SMALL_BELOW: i32 = 10;

/// Whether an edit is small. An edit of unknown size is not.
pub fn is_small(size: Option<Size>) -> bool {
    size.is_some_and(|size| size.added + size.removed < SMALL_BELOW)
}
