//! What `build.rs` has packed. Only the binary depends on it, so a change of style compiles nothing else.

use app::pages::assets::{Asset, Assets};

include!(concat!(env!("OUT_DIR"), "/assets.rs"));
