//! What every request handler shares.

use std::{ops::Deref, sync::Arc};

use crawler::Crawler;
use fetch::{Client, Network};
use parking_lot::RwLock;
use policy::schedule::Schedule;
use protocol::{Clock, Host, Timestamp, VanityHost, roster::Include};
use sandbox::Sandbox;
use store::{Census, Store};
use tokio_util::sync::CancellationToken;

use crate::{
    cache::Cache,
    failure::Failure,
    limits::Limits,
    live::Live,
    pictures::Pictures,
    pinger::Watched,
    rosters::FirstReads,
    settings::{Role, Settings},
};

pub use crate::status::{CrawlerState, Status};

#[derive(Clone)]
pub struct Context(Arc<Shared>);

pub struct Shared {
    pub store: Store,
    pub clock: Clock,
    pub settings: Settings,
    /// Without a final slash.
    pub public_url: String,
    pub client: Client,
    pub cache: Cache,
    /// Only in the demo.
    pub sandbox: Option<Sandbox>,
    /// `None` in a process that only serves the web.
    pub crawler: Option<Crawler>,
    pub stop: CancellationToken,
    /// That of `public_url`.
    pub(crate) own_host: Option<Host>,
    pub(crate) live: Live,
    pub(crate) limits: Limits,
    pub(crate) first_reads: FirstReads,
    pub(crate) pictures: Pictures,
    pub(crate) watched: Watched,
    census: RwLock<Arc<Census>>,
}

impl Deref for Context {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

impl Context {
    /// Opens the database. `settings.listen` must be the address that is really bound.
    pub async fn open(
        settings: Settings,
        clock: Clock,
        sandbox: Option<Sandbox>,
    ) -> anyhow::Result<Self> {
        let public_url = settings.public_url.as_ref().map_or_else(
            || local_url(settings.listen),
            |url| url.as_str().trim_end_matches('/').to_owned(),
        );
        let store = Store::open(&settings.database).await?;
        store.apply_block_settings(&settings.feeds.blocked, clock.now()).await?;
        let network = Network {
            loopback_only: settings.loopback_only,
            allow: settings.allow_net.clone(),
            nameserver: settings.nameserver,
            contact: Some(&settings.service.contact)
                .filter(|contact| !contact.is_empty())
                .unwrap_or(&public_url)
                .clone(),
            extra_root: None,
        };
        let client = Client::new(&network, &settings.crawler(), store.clone(), clock.clone())
            .map_err(anyhow::Error::msg)?;
        let own_host = Host::parse(&public_url).ok();
        let crawler = (settings.role != Role::Web).then(|| {
            let crawler =
                Crawler::new(store.clone(), client.clone(), settings.crawler(), clock.clone());
            match &own_host {
                Some(host) => crawler.known_as(host.clone()),
                None => crawler,
            }
        });
        let context = Self(Arc::new(Shared {
            live: Live::new(&store, settings.feeds.vanity.clone()).await?,
            store,
            clock,
            settings,
            public_url,
            own_host,
            client,
            cache: Cache::default(),
            sandbox,
            crawler,
            stop: CancellationToken::new(),
            limits: Limits::default(),
            first_reads: FirstReads::default(),
            pictures: Pictures::default(),
            watched: Watched::default(),
            census: RwLock::default(),
        }));
        context.refresh_census().await;
        Ok(context)
    }

    pub fn now(&self) -> Timestamp {
        self.clock.now()
    }

    pub fn schedule(&self) -> Schedule {
        Schedule {
            wikis: self.settings.schedule.clone(),
            instances: self.settings.instances.clone(),
        }
    }

    /// A few seconds old at most, and free to ask for.
    pub fn census(&self) -> Arc<Census> {
        self.census.read().clone()
    }

    /// While the database is away, the last census stands.
    pub async fn refresh_census(&self) {
        if let Ok(census) = self.store.census(self.now() - self.settings.crawler().grace()).await {
            *self.census.write() = Arc::new(census);
        }
    }

    /// The wiki rosters that are never dropped, since a vanity host or a local roster needs them.
    pub async fn needed_rosters(&self) -> Result<Vec<Include>, Failure> {
        let pages: Vec<_> =
            self.live.vanity_hosts().iter().filter_map(VanityHost::roster).collect();
        Ok(self.store.needed_rosters(pages.into_iter()).await?)
    }
}

/// An address that a browser on this machine can open.
pub(crate) fn local_url(listen: std::net::SocketAddr) -> String {
    if listen.ip().is_unspecified() {
        format!("http://localhost:{}", listen.port())
    } else {
        format!("http://{listen}")
    }
}
