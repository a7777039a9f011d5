//! Answers kept ready and compressed, and dropped exactly when what they show changes.

use std::sync::Arc;

use axum::{
    http::{HeaderMap, StatusCode},
    response::Response,
};
use moka::ops::compute::Op;
use service::{
    feeds::Address,
    live::{Depends, Live, Stamp},
    river::RiverQuery,
};

use super::{failure::Failure, prepared::Prepared};

const CAPACITY: u64 = 32 << 20;

/// What was asked for, as it was understood. Parameters that mean nothing are no part of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    Feed(Address),
    /// The minute keeps relative times true, and the number of sites an empty river's reason.
    RiverPage {
        query: Box<RiverQuery>,
        minute: i64,
        sites: i64,
    },
}

impl Key {
    fn depends(&self) -> Depends {
        match self {
            Self::Feed(address) => address.depends(),
            Self::RiverPage { .. } => Depends::River,
        }
    }

    fn content_type(&self) -> &'static str {
        match self {
            Self::Feed(address) => address.content_type(),
            Self::RiverPage { .. } => "text/html; charset=utf-8",
        }
    }
}

pub struct Cache {
    live: Arc<Live>,
    answers: moka::future::Cache<Key, (Stamp, Arc<Prepared>)>,
}

impl Cache {
    pub fn new(live: Arc<Live>) -> Self {
        // The compressed copies come later, and add about half. No answer weighs too much to be kept:
        // the list of all wikis would be the first, and is the dearest to make again.
        let weigh = |key: &Key, (_, answer): &(Stamp, Arc<Prepared>)| {
            (format!("{key:?}").len() + answer.plain.len() * 3 / 2 + 300).min(CAPACITY as usize / 2)
                as u32
        };
        Self {
            live,
            answers: moka::future::Cache::builder().weigher(weigh).max_capacity(CAPACITY).build(),
        }
    }

    /// Of simultaneous requests for a stale answer, only one runs `build`.
    pub async fn answer(
        &self,
        key: Key,
        request: &HeaderMap,
        build: impl Future<Output = Result<Vec<u8>, Failure>>,
    ) -> Result<Response, Failure> {
        let (depends, content_type) = (key.depends(), key.content_type());
        self.live.catch_up_with_own_commits().await;
        let wanted = self.live.stamp(&depends);
        let is_current = |stamp: &Stamp| stamp.0 >= wanted.0 && stamp.1 >= wanted.1;
        if let Some((_, answer)) =
            self.answers.get(&key).await.filter(|(stamp, _)| is_current(stamp))
        {
            return answer.respond_off_thread(content_type, request).await;
        }
        let rebuild = self.answers.entry(key).and_try_compute_with(async |kept| {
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
