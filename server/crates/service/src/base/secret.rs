//! What proves who somebody is: a session, a sign-in link, a roster's edit link.

use std::fmt;

use sha2::{Digest, Sha256};

const BYTES: usize = 24;

/// It has no `Display`, and its `Debug` shows nothing, so that it reaches no log.
#[derive(Clone, PartialEq, Eq)]
pub struct Secret(String);

impl Secret {
    pub fn random() -> Self {
        Self(hex::encode(rand::random::<[u8; BYTES]>()))
    }

    pub fn parse(text: &str) -> Option<Self> {
        let bytes = hex::decode(text).ok().filter(|bytes| bytes.len() == BYTES)?;
        Some(Self(hex::encode(bytes)))
    }

    /// Another, which is the same whenever the purpose is.
    pub(crate) fn derive(&self, purpose: &str) -> Self {
        Self(hex::encode(&Sha256::digest(format!("{} {purpose}", self.0))[..BYTES]))
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }

    pub fn hash(&self) -> String {
        hash(&self.0)
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Secret")
    }
}

/// Only this is stored, so a copy of the database lets nobody in.
pub(crate) fn hash(secret: &str) -> String {
    hex::encode(Sha256::digest(secret))
}
