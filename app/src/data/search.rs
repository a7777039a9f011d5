//! What the masthead's box suggests.

use serde::{Deserialize, Serialize};

/// A page, or without a title a wiki.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SearchSuggestion {
    pub title: Option<String>,
    pub site: String,
    pub link: String,
}
