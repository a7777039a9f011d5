//! Search. The index, the query, live matching and snippets all fold text here, so they agree with
//! each other and across databases.

mod entry;
mod keys;
mod matching;
mod query;
mod snippet;
mod spelling;
mod words;

pub use entry::{Entry, site_term};
pub use matching::alternatives;
pub use query::{Clause, Fit, Query};
pub use spelling::Typed;
