//! The reader's state in the browser, and how every island in every tab learns of changes to it.

pub mod carried_over;
pub mod counts;
pub mod marks;
pub mod preferences;
pub mod storage;
pub mod sync;
pub mod toast;
pub mod visit;
