//! The suggestions of the masthead's search box.

use serde::{Deserialize, Serialize};

/// A suggested page, or a suggested wiki if there is no title.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SearchSuggestion {
    pub title: Option<String>,
    pub site: String,
    pub link: String,
}
