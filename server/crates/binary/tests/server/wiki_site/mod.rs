//! Tributary as a wiki's client and a wiki's server meet it.

mod framing;
mod matching;
mod pages;
mod pinging;
