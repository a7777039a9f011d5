//! A clock that gives either the real time or a time set by a test.

use std::{
    sync::{
        Arc,
        atomic::{AtomicI64, Ordering},
    },
    time::Duration,
};

use crate::Timestamp;

#[derive(Clone, Debug)]
pub struct Clock(Option<Arc<AtomicI64>>);

impl Clock {
    pub fn system() -> Self {
        Self(None)
    }

    /// Returns a clock that stands still until it is moved.
    pub fn manual(start: Timestamp) -> Self {
        Self(Some(Arc::new(start.0.into())))
    }

    pub fn now(&self) -> Timestamp {
        self.0.as_ref().map_or_else(Timestamp::now, |time| Timestamp(time.load(Ordering::SeqCst)))
    }

    /// Moves a manual clock forward. This has no effect on the system clock.
    pub fn advance(&self, span: Duration) {
        self.set(self.now() + span);
    }

    /// Sets a manual clock to any time, earlier or later. This has no effect on the system clock.
    pub fn set(&self, to: Timestamp) {
        if let Some(time) = &self.0 {
            time.store(to.0, Ordering::SeqCst);
        }
    }
}
