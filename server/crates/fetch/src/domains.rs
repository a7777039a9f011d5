//! Gives each registrable domain a fixed number of permits within this process.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
};

use parking_lot::Mutex;
use tokio::sync::Semaphore;

pub(crate) struct DomainPermits {
    pub each: usize,
    in_use: Mutex<HashMap<String, Weak<Semaphore>>>,
}

impl DomainPermits {
    pub fn new(each: usize) -> Self {
        Self { each: each.max(1), in_use: Mutex::default() }
    }

    pub fn of(&self, domain: &str) -> Arc<Semaphore> {
        let mut in_use = self.in_use.lock();
        in_use.get(domain).and_then(Weak::upgrade).unwrap_or_else(|| {
            in_use.retain(|_, permits| permits.strong_count() > 0);
            let permits = Arc::new(Semaphore::new(self.each));
            in_use.insert(domain.into(), Arc::downgrade(&permits));
            permits
        })
    }
}
