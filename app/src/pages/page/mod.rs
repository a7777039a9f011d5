//! A wiki's pages as Tributary remembers them: one's home, its differences, a search, and the reader's own.

mod comparison;
mod history;
mod my_wiki;
mod page_view;
mod results;

pub use comparison::ComparisonPage;
pub use history::{History, Version};
pub use my_wiki::{Behind, MyWiki, MyWikiPage};
pub use page_view::{Heading, PageView, ShownPage};
pub use results::{Found, Results, ResultsPage};
