//! Wikis and instances: looking them up, admitting them, and what the operator does to them.

mod admission;
mod blocks;
mod export;
mod hints;
mod instances;
mod lookup;
mod member_statuses;
mod moderation;
mod verdict;

pub use admission::Admission;
pub use blocks::{Blocks, Unblocked};
pub use hints::{Standing, Tried};
pub use lookup::{Listing, Profile, Selection, Sites};
pub use member_statuses::MemberStatus;
pub use moderation::Moderation;
pub(crate) use verdict::known_wiki;
