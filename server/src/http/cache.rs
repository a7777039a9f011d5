//! Answers kept ready and compressed, and dropped exactly when what they show changes.

use std::{io, sync::Arc};

use axum::{http::HeaderMap, response::Response};
use moka::ops::compute::Op;
use policy::rules::cost;
use service::{
    Base, ErrorKind, Viewer,
    feeds::Address,
    live::{Depends, Live, Stamp},
    river::RiverQuery,
};

use super::{
    prepared::{Prepared, Tag},
    spooled::Spooled,
};

const CAPACITY: u64 = 32 << 20;
/// An answer of more bytes than this is kept on disk.
const LARGE: usize = 1 << 20;

/// What was asked for, as it was understood. Parameters that mean nothing are no part of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    Feed(Address),
    /// One that the clock changes, though the river stand still.
    Timed {
        address: Address,
        since: i64,
    },
    ApiRiver {
        query: Box<RiverQuery>,
        limit: u64,
    },
    /// The minute keeps relative times true, and the number of sites an empty river's reason.
    RiverPage {
        query: Box<RiverQuery>,
        minute: i64,
        sites: i64,
    },
}

impl Key {
    /// The front page and the whole river's feeds are few, so they wait in no line.
    fn is_free(&self) -> bool {
        match self {
            Self::Feed(address) => address.is_the_whole_river(),
            Self::RiverPage { query, .. } => **query == RiverQuery::default(),
            Self::Timed { .. } | Self::ApiRiver { .. } => false,
        }
    }

    fn depends(&self) -> Depends {
        match self {
            Self::Feed(address) | Self::Timed { address, .. } => address.depends(),
            Self::ApiRiver { .. } | Self::RiverPage { .. } => Depends::River,
        }
    }

    fn content_type(&self) -> &'static str {
        match self {
            Self::Feed(address) | Self::Timed { address, .. } => address.content_type(),
            Self::ApiRiver { .. } => "application/json",
            Self::RiverPage { .. } => "text/html; charset=utf-8",
        }
    }
}

#[derive(Clone)]
enum Answer {
    Small(Arc<Prepared>),
    Large(Arc<Spooled>),
}

impl Answer {
    /// One with the same bytes as `former` is that one, with its compressed forms.
    async fn new(bytes: Vec<u8>, former: Option<Self>, request: &HeaderMap) -> io::Result<Self> {
        let request = request.clone();
        let make = move || match former {
            Some(Self::Small(same)) if same.plain == bytes => Ok(Self::Small(same)),
            _ if bytes.len() <= LARGE => {
                let prepared = Prepared::new(bytes.into());
                prepared.encoded(&request);
                Ok(Self::Small(prepared.into()))
            }
            _ => match (Tag::of(&bytes), former) {
                (tag, Some(Self::Large(same))) if same.tag == tag => Ok(Self::Large(same)),
                (tag, _) => Spooled::new(&bytes, tag).map(|spooled| Self::Large(spooled.into())),
            },
        };
        tokio::task::spawn_blocking(make).await?
    }

    fn weight(&self) -> usize {
        match self {
            // The compressed copies add about half.
            Self::Small(prepared) => prepared.plain.len() * 3 / 2,
            // None weighs too much to be kept: the list of all wikis is the dearest to make again.
            Self::Large(spooled) => (spooled.size() / 4).min(CAPACITY / 4) as usize,
        }
    }
}

pub struct Cache {
    base: Arc<Base>,
    live: Arc<Live>,
    answers: moka::future::Cache<Key, (Stamp, Answer)>,
}

impl Cache {
    pub fn new(base: Arc<Base>, live: Arc<Live>) -> Self {
        let weigh = |key: &Key, (_, answer): &(Stamp, Answer)| {
            (format!("{key:?}").len() + answer.weight() + 300) as u32
        };
        Self {
            base,
            live,
            answers: moka::future::Cache::builder().weigher(weigh).max_capacity(CAPACITY).build(),
        }
    }

    /// For a stale answer, `prepare` may wait on the network. Then `build` works from what is stored,
    /// at the viewer's cost, and once for all who ask at the same time.
    pub async fn answer(
        &self,
        viewer: Viewer,
        key: Key,
        request: &HeaderMap,
        prepare: impl Future<Output = service::Result<()>>,
        build: impl Future<Output = service::Result<Vec<u8>>>,
    ) -> service::Result<Response> {
        self.live.catch_up_with_own_commits().await;
        let (wanted, content_type) = (self.live.stamp(&key.depends()), key.content_type());
        let answer = match self.answers.get(&key).await {
            Some((stamp, answer)) if is_current(stamp, wanted) => answer,
            stale => {
                let rebuilt = async {
                    prepare.await?;
                    // Boxed, since each layer of the cache would copy it onto the stack.
                    self.rebuild(viewer, key, request, Box::pin(build)).await
                };
                match (Box::pin(rebuilt).await, stale) {
                    // While the database is away, an old answer is better than none, unless the
                    // lists have changed since: a site in it may now be withheld.
                    (Err(error), Some((stamp, answer)))
                        if error.kind == ErrorKind::Unavailable && stamp.1 >= wanted.1 =>
                    {
                        answer
                    }
                    (rebuilt, _) => rebuilt?,
                }
            }
        };
        match answer {
            Answer::Small(prepared) => Ok(prepared.respond(content_type, request)),
            Answer::Large(spooled) => {
                let ticket = Box::pin(self.base.cost.ticket(viewer)).await?;
                let (response, bytes) = spooled.respond(content_type, request);
                ticket.spend(cost::sending(bytes));
                Ok(response)
            }
        }
    }

    async fn rebuild(
        &self,
        viewer: Viewer,
        key: Key,
        request: &HeaderMap,
        build: impl Future<Output = service::Result<Vec<u8>>>,
    ) -> service::Result<Answer> {
        // Preparing may have changed things.
        self.live.catch_up_with_own_commits().await;
        let (depends, wanted) = (key.depends(), self.live.stamp(&key.depends()));
        // Before the entry is locked, or one client's debt would hold up all who want it.
        let ticket = if key.is_free() { None } else { Some(self.base.cost.ticket(viewer).await?) };
        let rebuild = self.answers.entry(key).and_try_compute_with(async |kept| {
            let (stamp, former) = kept.map(moka::Entry::into_value).unzip();
            if stamp.is_some_and(|stamp| is_current(stamp, wanted)) {
                return Ok::<_, service::Error>(Op::Nop);
            }
            let work = async {
                // Taken first: a change during the build must make it stale.
                let stamp = self.live.stamp(&depends);
                Ok(Op::Put((stamp, Answer::new(build.await?, former, request).await?)))
            };
            match ticket {
                Some(ticket) => ticket.run(work).await?,
                None => work.await,
            }
        });
        let kept = rebuild
            .await?
            .into_entry()
            .ok_or_else(|| io::Error::other("the cache lost an answer"))?;
        Ok(kept.into_value().1)
    }
}

fn is_current(stamp: Stamp, wanted: Stamp) -> bool {
    stamp.0 >= wanted.0 && stamp.1 >= wanted.1
}
