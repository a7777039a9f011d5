//! Keeps results that take a pass over much of the archive.

use std::{hash::Hash, sync::Arc, time::Duration};

use moka::future::Cache;
use protocol::Timestamp;

use super::{Base, Error, Result};

/// A result that took more rows than this is kept for a while, even if the river has changed.
const FEW_ROWS: usize = 5_000;
const KEPT_FOR: Duration = Duration::from_mins(10);
const MOST_ROWS: u64 = 400_000;

struct Kept<V> {
    value: Arc<V>,
    rows: usize,
    river: i64,
    at: Timestamp,
}

pub(crate) struct Recent<K, V>(Cache<K, Arc<Kept<V>>>);

impl<K: Hash + Eq + Clone + Send + Sync + 'static, V: Send + Sync + 'static> Recent<K, V> {
    pub fn new() -> Self {
        let weigh = |_: &K, kept: &Arc<Kept<V>>| kept.rows.clamp(1_000, 50_000) as u32;
        Self(Cache::builder().weigher(weigh).max_capacity(MOST_ROWS).time_to_live(KEPT_FOR).build())
    }

    /// `work` returns the result, and how many rows it read.
    pub async fn get(
        &self,
        base: &Base,
        key: K,
        work: impl Future<Output = Result<(V, usize)>>,
    ) -> Result<Arc<V>> {
        let (river, at) = (base.store.versions().await?.river, base.now());
        let is_stale = |kept: &Arc<Kept<V>>| {
            at.since(kept.at) >= KEPT_FOR || kept.river < river && kept.rows <= FEW_ROWS
        };
        if self.0.get(&key).await.as_ref().is_some_and(is_stale) {
            self.0.invalidate(&key).await;
        }
        let work = async {
            work.await
                .map(|(value, rows)| Arc::new(Kept { value: Arc::new(value), rows, river, at }))
        };
        let kept = self
            .0
            .try_get_with(key, Box::pin(work))
            .await
            .map_err(Arc::<Error>::unwrap_or_clone)?;
        Ok(kept.value.clone())
    }
}
