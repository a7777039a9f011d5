//! The interactive parts. Only these reach the WASM.

mod boxed;
pub mod browser;
pub mod clock;
pub mod memory;
pub mod reader;
pub mod refresher;
pub mod river;
pub mod rosters;
pub mod shell;
