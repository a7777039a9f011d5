//! Slows down anyone who tries to guess the password.

use std::{num::NonZero, time::Duration};

use governor::{
    Quota, RateLimiter, middleware::NoOpMiddleware, state::keyed::DefaultKeyedStateStore,
};
use parking_lot::Mutex;
use protocol::{Clock, Timestamp};

use super::password;
use crate::base::{Error, ErrorKind, Result, Visitor};

/// An address has five guesses, and then one a minute.
const QUOTA: Quota = Quota::per_minute(NonZero::<u32>::MIN).allow_burst(NonZero::new(5).unwrap());

/// The service's clock, as `governor` reads it.
#[derive(Clone)]
struct SinceEpoch(Clock);

impl governor::clock::Clock for SinceEpoch {
    type Instant = Duration;

    fn now(&self) -> Duration {
        self.0.now().since(Timestamp::UNDATED)
    }
}

type Limiter =
    RateLimiter<Visitor, DefaultKeyedStateStore<Visitor>, SinceEpoch, NoOpMiddleware<Duration>>;

pub(super) struct Guesses(Mutex<Limiter>);

fn limiter(clock: SinceEpoch) -> Limiter {
    RateLimiter::new(QUOTA, DefaultKeyedStateStore::default(), clock)
}

impl Guesses {
    pub fn new(clock: Clock) -> Self {
        Self(Mutex::new(limiter(SinceEpoch(clock))))
    }

    pub async fn check(&self, from: Visitor, any_of: Vec<String>, hash: String) -> Result<()> {
        // The guess is counted before it is checked, so that simultaneous guesses are limited too.
        if !self.charge(from) {
            let why = "too many wrong passwords: wait a minute";
            return Err(Error::new(ErrorKind::TooMany, why));
        }
        let is_right = tokio::task::spawn_blocking(move || {
            any_of.iter().any(|guess| password::matches(guess, &hash))
        });
        if !is_right.await.unwrap_or(false) {
            return Err(Error::new(ErrorKind::NeedsOperator, "that is not the password"));
        }
        // A right password starts the count again, so that signing in often locks nobody out.
        let mut guesses = self.0.lock();
        *guesses = limiter(guesses.clock().clone());
        Ok(())
    }

    fn charge(&self, from: Visitor) -> bool {
        let guesses = self.0.lock();
        guesses.retain_recent();
        guesses.check_key(&from).is_ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_subscriber_has_five_guesses_and_then_one_a_minute() {
        let clock = Clock::manual(Timestamp(1_000_000));
        let guesses = Guesses::new(clock.clone());
        let from = |last: u16| Visitor::at([0x2001, 0xdb8, 0, 0, 0, 0, 0, last].into());
        assert_eq!((0..20).filter(|n| guesses.charge(from(*n))).count(), 5);
        clock.advance(policy::settings::MINUTE);
        assert_eq!((0..20).filter(|n| guesses.charge(from(*n))).count(), 1);
        assert!(guesses.charge(Visitor::at([192, 0, 2, 1].into())));
    }
}
