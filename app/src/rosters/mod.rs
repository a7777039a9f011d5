//! The curator's pages. Only the [`Editor`] reaches the WASM.

#[cfg(feature = "ssr")]
pub mod adding;
mod editor;
#[cfg(feature = "ssr")]
pub mod form;
#[cfg(feature = "ssr")]
pub mod heading;
#[cfg(feature = "ssr")]
pub mod index;
#[cfg(feature = "ssr")]
pub mod members;
mod picker;
mod preview;

pub use editor::Editor;
pub use picker::Suggestion;
pub use preview::{MOST_ROWS, Preview, Row, RowKind};
