//! What every part of the service shares: the store, the HTTP client, settings, limits and errors.

mod concurrency;
mod error;
mod limits;
mod line;
mod recent;
mod secret;
mod settings;
mod viewer;

use std::sync::Arc;

use fetch::Client;
use policy::schedule::Crawling;
use protocol::{Clock, Timestamp};
use store::Store;
use tokio_util::sync::CancellationToken;

pub(crate) use concurrency::ClientPermit;
pub use error::{Error, ErrorKind, Result};
pub use limits::Limits;
pub(crate) use line::without_permit;
pub use line::{Line, Permit};
pub(crate) use recent::Recent;
pub use secret::Secret;
pub(crate) use secret::hash;
pub use settings::Settings;
pub use viewer::{Operator, Viewer, Visitor};

/// The shared resources. The store and the client are private to this crate, so that no route can
/// bypass its rules.
pub struct Base {
    pub(crate) store: Store,
    pub(crate) client: Client,
    pub(crate) clock: Clock,
    pub crawling: Crawling,
    pub settings: Settings,
    pub limits: Limits,
    pub line: Arc<Line>,
    pub stop: CancellationToken,
}

impl Base {
    pub fn new(
        store: Store,
        client: Client,
        clock: Clock,
        crawling: Crawling,
        settings: Settings,
    ) -> Self {
        let limits = Limits::new(settings.most_streams);
        Self {
            store,
            client,
            clock,
            crawling,
            settings,
            limits,
            line: Arc::default(),
            stop: CancellationToken::new(),
        }
    }

    pub fn now(&self) -> Timestamp {
        self.clock.now()
    }
}
