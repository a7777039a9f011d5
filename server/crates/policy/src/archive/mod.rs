//! The archive's rules: what a fetched page means, how much is kept, and when a loss is reported.

pub mod assets;
mod history;
mod known;
pub mod losses;
mod meaning;
pub mod room;
mod spec;
mod update;

pub use known::{EarlierPage, Known, KnownItem, Listed, StoredPage};
pub use meaning::{Decision, ItemPlan, Meaning, meaning};
pub use spec::{ItemSpec, Placement};
pub use update::{ItemText, NewVersion, Served, Update};
