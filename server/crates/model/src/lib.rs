//! The types that the server and the WASM share. Whatever this crate depends on goes into the WASM.

mod base_path;

pub use base_path::BasePath;
