//! Limits how many of something are open at once, for each client and for all clients together.

use std::{
    collections::{HashMap, hash_map::Entry},
    sync::Arc,
};

use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::{
    error::{Error, Result},
    viewer::Visitor,
};

type Taken = Arc<Mutex<HashMap<Visitor, usize>>>;

pub(crate) struct ConcurrencyLimit {
    /// A plural noun for what is limited, used in error messages.
    what: &'static str,
    each: usize,
    all: usize,
    free: Arc<Semaphore>,
    taken: Taken,
}

/// One client's share of a [`ConcurrencyLimit`], which is given back on drop.
pub(crate) struct ClientPermit {
    taken: Taken,
    visitor: Visitor,
    _permit: OwnedSemaphorePermit,
}

impl ConcurrencyLimit {
    pub fn new(what: &'static str, each: usize, all: usize) -> Self {
        Self { what, each, all, free: Semaphore::new(all).into(), taken: Taken::default() }
    }

    pub fn take(&self, visitor: Visitor) -> Result<ClientPermit> {
        let Self { what, each, all, .. } = self;
        let mut taken = self.taken.lock();
        if taken.get(&visitor).is_some_and(|count| count >= each) && !visitor.may_be_shared() {
            return Err(Error::too_many(format!(
                "too many {what}: the limit is {each} for one address"
            )));
        }
        let full = |_| Error::too_many(format!("too many {what}: this server takes {all} at once"));
        let permit = self.free.clone().try_acquire_owned().map_err(full)?;
        *taken.entry(visitor).or_default() += 1;
        Ok(ClientPermit { taken: self.taken.clone(), visitor, _permit: permit })
    }

    pub fn taken(&self) -> usize {
        self.all - self.free.available_permits()
    }
}

impl Drop for ClientPermit {
    fn drop(&mut self) {
        if let Entry::Occupied(mut count) = self.taken.lock().entry(self.visitor) {
            *count.get_mut() -= 1;
            if *count.get() == 0 {
                count.remove();
            }
        }
    }
}
