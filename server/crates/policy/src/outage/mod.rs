//! Decides whose fault a failure is: ours, a farm's or a software release's.

pub mod check;
pub mod farm;
pub mod guard;
pub mod incident;
pub mod undo;
