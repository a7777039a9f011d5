//! The roster editor, and opening it by an edit link.

mod arranging;
mod bar;
mod dragging;
pub mod editor;
mod exchange;
mod list;
mod picker;
mod state;
mod table;
pub mod unlock;
