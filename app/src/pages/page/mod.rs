//! Views of the wiki pages that Tributary stores: the page view, diffs, search results and "My
//! wiki".

mod comparison;
mod conversation;
mod history;
mod links;
mod my_wiki;
mod page_view;
mod results;

pub use comparison::ComparisonPage;
pub use conversation::{Conversation, Turn};
pub use history::{History, Version};
pub use links::{Broken, Links};
pub use my_wiki::{Behind, MyWiki, MyWikiPage};
pub use page_view::{Heading, PageView, ShownPage};
pub use results::{Found, Results, ResultsPage};
