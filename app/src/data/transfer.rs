//! A reader's preferences and read marks, packed for moving to another browser. This is a storage
//! format.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use serde::{Deserialize, Serialize};

use super::preferences::Preferences;

pub const VERSION: u32 = 1;
/// The start of the fragment in the links that earlier releases made, which hold a whole transfer.
pub const FRAGMENT: &str = "#take=";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Transfer {
    pub tributary_reader: u32,
    #[serde(flatten)]
    pub preferences: Preferences,
    /// The reader's [`model::marks::Marks`], in their text form.
    pub marks: Option<String>,
    /// When the reader was last here, in milliseconds.
    pub last_here: Option<i64>,
}

/// A transfer link or file, as the server parsed and checked it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CheckedTransfer {
    pub transfer: Transfer,
    /// Sentences that say what was left out.
    pub notes: Vec<String>,
}

/// Decodes a link's JSON. Its checksum reveals a link that was cut short or altered.
pub fn unseal(sealed: &str) -> Result<Vec<u8>, &'static str> {
    let sealed = sealed.replace("%7E", "~").replace("%7e", "~");
    let (text, sum) = sealed
        .split_once('~')
        .and_then(|(text, sum)| Some((text, sum.get(..8)?)))
        .ok_or("the link is cut short: copy the whole of it")?;
    let json =
        URL_SAFE_NO_PAD.decode(text).ok().filter(|json| format!("{:08x}", checksum(json)) == sum);
    json.ok_or("the link was changed on its way: copy it again")
}

/// Computes the 32-bit FNV-1a hash.
fn checksum(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(*byte)).wrapping_mul(0x0100_0193))
}
