//! The assets that `build.rs` has packed. Only the binary depends on this crate, so a change of
//! style recompiles nothing else.

use app::pages::assets::{Asset, Assets};

include!(concat!(env!("OUT_DIR"), "/assets.rs"));
