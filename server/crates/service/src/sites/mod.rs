//! Wikis and instances: looking them up, admitting them, and what the operator does to them.

mod admission;
mod blocks;
mod lookup;
mod moderation;

pub use admission::{Admission, Standing, Tried};
pub use blocks::{Blocks, Unblocked};
pub use lookup::{Listing, Profile, Selection, Sites};
pub use moderation::Moderation;
