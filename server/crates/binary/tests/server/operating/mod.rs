//! What the operator sees and does.

mod alerts;
mod changes;
mod community;
mod farms;
mod instances;
mod password;
mod settings;
mod sites;
mod small_things;
mod under_a_path;

use protocol::{FoundBy, Host, SiteKind};
use sandbox::Instance;
use store::NewSite;

use crate::service::{Service, words};

impl Service {
    async fn instance(&self, name: &str, instance: Instance) -> Host {
        let host = self.sandbox.add_instance(name, instance);
        let site = NewSite::new(host.clone(), SiteKind::Instance, FoundBy::Operator);
        self.process.store.add_sites(vec![site], self.now()).await.unwrap();
        host
    }

    async fn says(&self, path: &str) -> String {
        self.process.services.status.refresh_census().await;
        words(&self.text(path).await)
    }

    async fn site(&self, host: &Host) -> serde_json::Value {
        self.json(&format!("/api/v1/sites/{host}")).await
    }

    /// Follows the site from check to check until it is in this state.
    async fn until_it_is(&self, host: &Host, state: &str) {
        for _ in 0..12 {
            let site = self.process.store.site(host).await.unwrap().unwrap();
            if site.health.state.as_str() == state {
                return;
            }
            self.after(site.schedule.next_check_at.since(self.now())).await;
        }
        panic!("{host} did not become {state}: {}", self.site(host).await);
    }

    /// The first column of a list's CSV.
    async fn hosts_in(&self, path: &str) -> Vec<String> {
        let text = self.text(path).await;
        text.lines().skip(1).map(|line| line.split(['.', ',']).next().unwrap().into()).collect()
    }
}
