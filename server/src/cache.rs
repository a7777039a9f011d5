//! Answers kept ready and compressed, and dropped exactly when what they show changes.

use std::sync::Arc;

use axum::{
    http::{HeaderMap, StatusCode},
    response::Response,
};
use moka::ops::compute::Op;
use protocol::Host;

use crate::{context::Context, failure::Failure, prepared::Prepared};

const CAPACITY: u64 = 32 << 20;

/// What an answer shows. Each also depends on the lists of sites and rosters.
#[derive(Clone, Debug)]
pub enum Depends {
    River,
    Site(Host),
    Lists,
}

pub(crate) type Stamp = (i64, i64);

pub struct Cache(moka::future::Cache<String, (Stamp, Arc<Prepared>)>);

impl Default for Cache {
    fn default() -> Self {
        // The compressed copies come later, and add about half. No answer weighs too much to be kept:
        // the list of all wikis would be the first, and is the dearest to make again.
        let weigh = |key: &String, (_, answer): &(Stamp, Arc<Prepared>)| {
            (key.len() + answer.plain.len() * 3 / 2 + 300).min(CAPACITY as usize / 2) as u32
        };
        Self(moka::future::Cache::builder().weigher(weigh).max_capacity(CAPACITY).build())
    }
}

impl Context {
    /// Of simultaneous requests for a stale answer, only one runs `build`.
    pub async fn cached(
        &self,
        key: String,
        depends: Depends,
        content_type: &'static str,
        request: &HeaderMap,
        build: impl Future<Output = Result<Vec<u8>, Failure>>,
    ) -> Result<Response, Failure> {
        self.live.catch_up_with_own_commits(&self.store).await;
        let wanted = self.live.stamp(&depends);
        let is_current = |stamp: &Stamp| stamp.0 >= wanted.0 && stamp.1 >= wanted.1;
        if let Some((_, answer)) =
            self.cache.0.get(&key).await.filter(|(stamp, _)| is_current(stamp))
        {
            return answer.respond_off_thread(content_type, request).await;
        }
        let rebuild = self.cache.0.entry(key).and_try_compute_with(async |kept| {
            let kept = kept.map(moka::Entry::into_value);
            if kept.as_ref().is_some_and(|(stamp, _)| is_current(stamp)) {
                return Ok(Op::Nop);
            }
            // Taken first: a change during the build must make it stale.
            let stamp = self.live.stamp(&depends);
            match (build.await, kept) {
                (Ok(bytes), Some((_, same))) if same.plain == bytes => Ok(Op::Put((stamp, same))),
                (Ok(bytes), _) => Ok(Op::Put((stamp, Arc::new(Prepared::new(bytes.into()))))),
                // While the database is away, an old answer is better than none.
                (Err(failure), Some(_)) if failure.status == StatusCode::SERVICE_UNAVAILABLE => {
                    Ok(Op::Nop)
                }
                (Err(failure), _) => Err(failure),
            }
        });
        let kept = Box::pin(rebuild)
            .await?
            .into_entry()
            .ok_or_else(|| std::io::Error::other("the cache lost an answer"))?;
        kept.into_value().1.respond_off_thread(content_type, request).await
    }
}
