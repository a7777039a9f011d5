//! The time, real or set by a test.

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

    /// Stands still until it is advanced.
    pub fn manual(start: Timestamp) -> Self {
        Self(Some(Arc::new(start.0.into())))
    }

    pub fn now(&self) -> Timestamp {
        self.0.as_ref().map_or_else(Timestamp::now, |time| Timestamp(time.load(Ordering::SeqCst)))
    }

    /// Moves a manual clock. The system's takes no notice.
    pub fn advance(&self, span: Duration) {
        self.set(self.now() + span);
    }

    /// As [`Clock::advance`], in either direction.
    pub fn set(&self, to: Timestamp) {
        if let Some(time) = &self.0 {
            time.store(to.0, Ordering::SeqCst);
        }
    }
}
