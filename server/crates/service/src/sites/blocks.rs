//! The block list.

use std::{collections::BTreeSet, sync::Arc};

use protocol::{Host, HostPattern};
use store::Tx;

use crate::{
    base::{Base, Error, Operator, Result},
    status::Status,
};

/// The most blocks in one request. Each is matched against every site, while the crawler waits to
/// write.
const MOST_AT_ONCE: usize = 500;

pub struct Unblocked {
    pub lifted: usize,
    /// The blocks that still cover some of the hosts.
    pub staying: Vec<String>,
}

pub struct Blocks {
    base: Arc<Base>,
    status: Arc<Status>,
}

impl Blocks {
    pub(crate) fn new(base: Arc<Base>, status: Arc<Status>) -> Self {
        Self { base, status }
    }

    /// Lists the blocked patterns, each with whether it comes from the settings.
    pub async fn list(&self, _: Operator) -> Result<Vec<(String, bool)>> {
        let entry = |pattern: &HostPattern| (pattern.to_string(), self.is_from_settings(pattern));
        Ok(self.base.store.blocks().await?.blocked.iter().map(entry).collect())
    }

    pub async fn block(&self, _: Operator, patterns: BTreeSet<String>) -> Result<Vec<HostPattern>> {
        if patterns.len() > MOST_AT_ONCE {
            let why =
                format!("at most {MOST_AT_ONCE} sites are blocked at once: block their domain");
            return Err(Error::invalid(why));
        }
        let parse = |pattern: &String| pattern.parse().map_err(Error::invalid);
        let patterns: Vec<HostPattern> = patterns.iter().map(parse).collect::<Result<_>>()?;
        let mut tx = self.base.store.write().await?;
        for pattern in &patterns {
            tx.block(pattern, false, self.base.now()).await?;
        }
        self.commit(tx).await.map(|()| patterns)
    }

    pub async fn unblock(&self, _: Operator, pattern: &HostPattern) -> Result<()> {
        let mut tx = self.base.store.write().await?;
        tx.unblock(pattern, self.base.now()).await?;
        self.commit(tx).await
    }

    /// Lifts the blocks of exactly these hosts. A wider block stays.
    pub async fn unblock_hosts(&self, _: Operator, hosts: &[Host]) -> Result<Unblocked> {
        self.lift(hosts, |pattern| {
            pattern.to_string() == pattern.host().as_str() && hosts.contains(pattern.host())
        })
        .await
    }

    /// Lifts the block of a whole domain, and leaves those of single hosts, which had reasons of
    /// their own. If the domain has no such block, it was blocked host by host, and those are lifted.
    pub async fn unblock_domain(
        &self,
        _: Operator,
        domain: &str,
        hosts: &[Host],
    ) -> Result<Unblocked> {
        let is_whole = |pattern: &HostPattern| pattern.to_string() == format!("*.{domain}");
        match self.base.store.blocks().await?.blocked.iter().any(is_whole) {
            true => self.lift(hosts, is_whole).await,
            false => self.lift(hosts, |pattern| pattern.host().domain() == domain).await,
        }
    }

    async fn lift(
        &self,
        hosts: &[Host],
        is_meant: impl Fn(&HostPattern) -> bool,
    ) -> Result<Unblocked> {
        let mut tx = self.base.store.write().await?;
        let covers = |patterns: &[HostPattern], host| patterns.iter().any(|it| it.matches(host));
        let list = tx.blocks().await?;
        let (outside, hosts): (Vec<_>, Vec<_>) =
            hosts.iter().partition(|host| list.leaves_out(host));
        let (gone, mut staying): (Vec<_>, Vec<_>) = list
            .blocked
            .into_iter()
            .partition(|pattern| is_meant(pattern) && !self.is_from_settings(pattern));
        for pattern in &gone {
            tx.unblock(pattern, self.base.now()).await?;
        }
        staying.retain(|pattern| hosts.iter().any(|host| pattern.matches(host)));
        let lifted =
            hosts.iter().filter(|host| covers(&gone, host) && !covers(&staying, host)).count();
        let named = |pattern: &HostPattern| match self.is_from_settings(pattern) {
            true => format!("{pattern} (in the settings, as feeds.blocked)"),
            false => pattern.to_string(),
        };
        let outside = outside.first().map(|_| "every host outside discovery.only".into());
        let staying = staying.iter().map(named).chain(outside).collect();
        self.commit(tx).await.map(|()| Unblocked { lifted, staying })
    }

    async fn commit(&self, tx: Tx) -> Result<()> {
        tx.commit().await?;
        self.status.refresh_census().await;
        Ok(())
    }

    fn is_from_settings(&self, pattern: &HostPattern) -> bool {
        self.base.settings.feeds.blocked.contains(pattern)
    }
}
