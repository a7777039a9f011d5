//! How islands reach data: server functions call this trait, and the server implements it.

use std::sync::Arc;

use leptos::prelude::*;

/// An error is a sentence for the reader.
#[async_trait::async_trait]
pub trait Source: Send + Sync {}

/// The source that the server handed to this request.
pub fn source() -> Result<Arc<dyn Source>, ServerFnError> {
    use_context().ok_or_else(|| ServerFnError::new("the server handed over no source of data"))
}
