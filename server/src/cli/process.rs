//! Putting one process together: its database, its crawler and the state of its routes.

use std::sync::Arc;

use app::pages::assets::Assets;
use crawler::Crawler;
use fetch::{Client, Network};
use model::BasePath;
use protocol::{Clock, Host};
use sandbox::Sandbox;
use service::{Base, Services};
use store::Store;
use tokio_util::sync::CancellationToken;

use crate::{
    http::{assets::Files, cache::Cache, connections::most_connections, context::WebContext},
    settings::{Role, Settings},
    state::{AppState, Components},
};

#[derive(Clone)]
pub struct Process {
    pub settings: Settings,
    pub store: Store,
    pub clock: Clock,
    /// The crawler, or `None` in a process that only serves the web.
    pub crawler: Option<Crawler>,
    pub services: Arc<Services>,
    /// The simulated federation, which only the demo has.
    pub sandbox: Option<Sandbox>,
    pub stop: CancellationToken,
}

impl Process {
    /// Opens the database. `settings.listen` must be the address that is really bound.
    pub async fn open(
        settings: Settings,
        clock: Clock,
        sandbox: Option<Sandbox>,
    ) -> anyhow::Result<Self> {
        let public_url = settings.public_address();
        let crawling = settings.crawling();
        let store = Store::open(&settings.database).await?;
        // A process without a settings file may run beside a server that has one, whose blocks must
        // stay.
        if settings.has_file || settings.role == Role::All {
            store.apply_block_settings(&settings.feeds.blocked, clock.now()).await?;
            let mut tx = store.write().await?;
            tx.keep_to(&settings.discovery.only, clock.now()).await?;
            tx.commit().await?;
        }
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
        let client = Client::new(&network, &crawling, store.clone(), clock.clone())
            .map_err(anyhow::Error::msg)?;
        let own_host = Host::parse(&public_url)
            .ok()
            .filter(|_| settings.public_url.as_ref().is_none_or(|url| url.path() == "/"));
        let crawler = (settings.role != Role::Web).then(|| {
            let crawler =
                Crawler::new(store.clone(), client.clone(), crawling.clone(), clock.clone());
            match &own_host {
                Some(host) => crawler.known_as(host.clone()),
                None => crawler,
            }
        });
        let for_service = service::Settings {
            base_path: BasePath::new(settings.public_url.as_ref().map_or("", |url| url.path())),
            public_url,
            own_host,
            token: settings.token.clone(),
            service: settings.service.clone(),
            feeds: settings.feeds.clone(),
            hub: settings.rsscloud_url.url(),
            notifies_the_hub: settings.notifies_the_hub(),
            // Streams may not take every connection, since a stream never gives its connection up.
            most_streams: most_connections() * 7 / 8,
        };
        let base = Base::new(store.clone(), client, clock.clone(), crawling, for_service);
        let stop = base.stop.clone();
        let services = Services::new(base).await?.into();
        Ok(Self { settings, store, clock, crawler, services, sandbox, stop })
    }

    pub fn state(&self, assets: &'static Assets) -> AppState {
        let services = self.services.clone();
        let service = &self.settings.service;
        let context = WebContext {
            services: services.clone(),
            title: service.title.clone(),
            assets,
            trusted_proxies: service.trusted_proxies.clone(),
            is_demo: self.sandbox.is_some(),
        };
        AppState(Arc::new(Components {
            cache: Cache::new(services.clone()).into(),
            files: Files::new(assets).into(),
            context: context.into(),
            settings: self.settings.clone().into(),
            sandbox: self.sandbox.clone(),
            services,
        }))
    }
}
