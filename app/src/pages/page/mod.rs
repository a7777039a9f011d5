//! A wiki's pages as Tributary remembers them: one's home, its differences, a search, and the reader's own.

mod comparison;
mod history;
mod home;
mod my_wiki;
mod results;

pub use comparison::ComparisonPage;
pub use history::{History, Version};
pub use home::{Heading, Home, HomePage};
pub use my_wiki::{Behind, MyWiki, MyWikiPage};
pub use results::{Found, Results, ResultsPage};
