//! Describes how much of the archive's space is used.

use bytesize::ByteSize;
use protocol::text::counted;
use store::Space;

pub fn size(bytes: u64) -> String {
    ByteSize(bytes).display().si().to_string()
}

/// Returns text such as "12.0 MB of 1.0 GB".
pub fn used(space: Space, limit: ByteSize) -> String {
    format!("{} of {}", size(space.bytes), size(limit.as_u64()))
}

/// Returns text such as "3 pages, and pictures of 20 pages", or `None` if there was room for
/// everything.
pub fn left_out(space: Space) -> Option<String> {
    let pages = |count: usize| (count > 0).then(|| counted(count, "page"));
    let pictures = pages(space.pages_lacking_pictures).map(|pages| format!("pictures of {pages}"));
    let parts = Vec::from_iter(pages(space.pages_left_out).into_iter().chain(pictures));
    (!parts.is_empty()).then(|| parts.join(", and "))
}
