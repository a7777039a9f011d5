//! What the browser keeps of a reader, and how every island in every tab stays abreast of it.

pub mod carried_over;
pub mod counts;
pub mod marks;
pub mod preferences;
pub mod storage;
pub mod toast;
pub mod visit;
