//! The requests and messages that the sandbox has received, for tests to inspect.

use std::collections::HashMap;

use serde_json::Value;

use super::Sandbox;
use crate::world::record::Request;

impl Sandbox {
    /// The requests that came since the last call, oldest first.
    pub fn take_requests(&self) -> Vec<Request> {
        self.world.lock().record.requests.drain(..).collect()
    }

    /// How many requests are being kept waiting, by registrable domain.
    pub fn open_requests(&self) -> HashMap<String, usize> {
        self.world.lock().record.open_by_domain.clone()
    }

    /// The feed addresses of the hub notifications that the hub has accepted, oldest first.
    pub fn pings(&self) -> Vec<String> {
        self.world.lock().record.pings.iter().cloned().collect()
    }

    /// The feeds that the hub has fetched after being notified, oldest first.
    pub fn fetched_feeds(&self) -> Vec<String> {
        self.world.lock().record.fetched_feeds.iter().cloned().collect()
    }

    /// The documents that the webhook has accepted, oldest first.
    pub fn alerts(&self) -> Vec<Value> {
        self.world.lock().record.alerts.iter().cloned().collect()
    }
}
