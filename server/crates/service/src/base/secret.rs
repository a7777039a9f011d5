//! Secrets that prove who somebody is: sessions, sign-in links, rosters' edit links and readers' links.

use std::fmt;

use sha2::{Digest, Sha256};

const BYTES: usize = 24;

/// A random token. It has no `Display` and its `Debug` hides the value, so that it is never logged.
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

    /// Derives another secret from this one. The same purpose always gives the same result.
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

/// Hashes a secret. Only the hash is stored, so a copy of the database lets nobody sign in.
pub(crate) fn hash(secret: &str) -> String {
    hex::encode(Sha256::digest(secret))
}
