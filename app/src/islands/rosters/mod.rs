//! The roster editor.

pub mod editor;
mod picker;
mod preview;
