//! Slows down anyone who tries to guess the password.

use std::collections::HashMap;

use parking_lot::Mutex;
use policy::settings::MINUTE;
use protocol::Timestamp;

use super::password;
use crate::base::{Error, ErrorKind, Result, Visitor};

/// After this many wrong guesses, an address gets one guess a minute.
const FREE_GUESSES: u32 = 5;

#[derive(Default)]
pub(super) struct Guesses {
    /// When each address's wrong guesses will all be forgiven.
    debts: Mutex<HashMap<Visitor, Timestamp>>,
}

impl Guesses {
    pub async fn check(
        &self,
        from: Visitor,
        any_of: Vec<String>,
        hash: String,
        now: Timestamp,
    ) -> Result<()> {
        // The guess is counted before it is checked, so that simultaneous guesses are limited too.
        if !self.charge(from, now) {
            let why = "too many wrong passwords: wait a minute";
            return Err(Error::new(ErrorKind::TooMany, why));
        }
        let is_right = tokio::task::spawn_blocking(move || {
            any_of.iter().any(|guess| password::matches(guess, &hash))
        });
        if !is_right.await.unwrap_or(false) {
            return Err(Error::new(ErrorKind::NeedsOperator, "that is not the password"));
        }
        self.debts.lock().remove(&from);
        Ok(())
    }

    fn charge(&self, from: Visitor, now: Timestamp) -> bool {
        let mut debts = self.debts.lock();
        debts.retain(|_, forgiven_at| *forgiven_at > now);
        let forgiven_at = debts.entry(from).or_insert(now);
        let may_guess = *forgiven_at + MINUTE <= now + FREE_GUESSES * MINUTE;
        if may_guess {
            *forgiven_at = *forgiven_at + MINUTE;
        }
        may_guess
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_subscriber_has_five_guesses_and_then_one_a_minute() {
        let (guesses, now) = (Guesses::default(), Timestamp(1_000_000));
        let from = |last: u16| Visitor::at([0x2001, 0xdb8, 0, 0, 0, 0, 0, last].into());
        assert_eq!((0..20).filter(|n| guesses.charge(from(*n), now)).count(), 5);
        assert_eq!((0..20).filter(|n| guesses.charge(from(*n), now + MINUTE)).count(), 1);
        assert!(guesses.charge(Visitor::at([192, 0, 2, 1].into()), now + MINUTE));
    }
}
