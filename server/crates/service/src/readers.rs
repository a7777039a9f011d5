//! Keeps each reader's marks and choices under a secret, so that their devices can share them.

use std::sync::Arc;

use policy::{
    rules::readers::{LARGEST, MOST_CHOICES, MOST_READERS, ROOM_FOR_LARGE, SMALL},
    settings::MINUTE,
};
use protocol::reading::{Kept, ListId, Offer, Reading};
use store::Reader;

use crate::{
    base::{Base, Error, ErrorKind, Result, Secret, Viewer},
    river::Rivers,
};

pub struct Readers {
    base: Arc<Base>,
    rivers: Arc<Rivers>,
}

pub fn unknown_link() -> Error {
    Error::not_found(
        "this link is wrong, or it was replaced or erased: get a new one on the other device",
    )
}

impl Readers {
    pub(crate) fn new(base: Arc<Base>, rivers: Arc<Rivers>) -> Self {
        Self { base, rivers }
    }

    /// Begins to keep a reading, and returns its secret.
    pub async fn begin(&self, viewer: Viewer, offered: Reading) -> Result<(Secret, Kept)> {
        let store = &self.base.store;
        self.base.limits.allow_new_reader(viewer)?;
        if store.count_readers().await? >= MOST_READERS {
            return Err(Error::too_many("this server keeps as many readers as it can"));
        }
        let reading = self.merged(Reading::default(), offered).await?;
        let json = self.within_limits(&reading, 0).await?;
        let (secret, used_at) = (Secret::random(), self.base.now());
        let id = Secret::random().reveal()[..ListId::LENGTH].to_owned();
        let (secret_hash, size) = (secret.hash(), json.len() as i64);
        store
            .add_reader(Reader {
                id: id.clone(),
                secret_hash,
                revision: 1,
                used_at,
                size,
                reading: json,
            })
            .await?;
        Ok((secret, Kept { id, revision: 1, used_at: used_at.0, reading: Some(reading) }))
    }

    /// Merges what a browser offers into the reading with this secret, if there is one.
    pub async fn exchange(&self, secret: &Secret, offer: &Offer) -> Result<Option<Kept>> {
        let (store, now) = (&self.base.store, self.base.now());
        let Some((id, revision, used_at)) = store.reader_with(&secret.hash()).await? else {
            return Ok(None);
        };
        if now > used_at + 5 * MINUTE {
            // A database that cannot be written can still give the reading.
            let _noted_next_time = store.note_reading_used(&id, now).await;
        }
        if offer.reading.is_none() && offer.seen == Some((id.clone(), revision)) {
            return Ok(Some(Kept { id, revision, used_at: used_at.0, reading: None }));
        }
        // Each further round follows another device's change, and those are limited.
        loop {
            let Some(stored) = store.reader(&id).await?.filter(|it| it.id == id) else {
                return Ok(None);
            };
            let held: Reading = serde_json::from_str(&stored.reading)?;
            let reading =
                self.merged(held.clone(), offer.reading.clone().unwrap_or_default()).await?;
            let revision = stored.revision + i64::from(reading != held);
            if revision > stored.revision {
                self.base.limits.allow_change_to_reading(&id)?;
                let json = self.within_limits(&reading, stored.size).await?;
                let next = Reader {
                    revision,
                    used_at: now,
                    size: json.len() as i64,
                    reading: json,
                    ..stored
                };
                if !store.revise_reading(next).await? {
                    continue;
                }
            }
            return Ok(Some(Kept { id, revision, used_at: used_at.0, reading: Some(reading) }));
        }
    }

    /// Merges a browser's offer and its `former` reading into the one with this secret. The former
    /// one ends, since the browser could no longer reach it, but its id goes on working in feeds.
    pub async fn join(
        &self,
        secret: &Secret,
        former: Option<&Secret>,
        offer: &Offer,
    ) -> Result<Kept> {
        let mut kept = self.exchange(secret, offer).await?.ok_or_else(unknown_link)?;
        if let Some(former) = former.filter(|former| former.hash() != secret.hash())
            && let Some(Kept { id, reading, .. }) = self.exchange(former, &Offer::default()).await?
        {
            kept = self
                .exchange(secret, &Offer { seen: None, reading })
                .await?
                .ok_or_else(unknown_link)?;
            self.base.store.succeed_reader(&id, &kept.id).await?;
        }
        Ok(kept)
    }

    async fn merged(&self, mut held: Reading, mut offered: Reading) -> Result<Reading> {
        // Damaged marks must not reach the reader's other devices.
        let highest = self.rivers.highest_valid_mark().await?;
        offered.marks.take_if(|marks| marks.highest() > highest);
        held.merge(offered);
        Ok(held)
    }

    /// Returns a reading's JSON, if it may replace one of `former_size` bytes.
    async fn within_limits(&self, reading: &Reading, former_size: i64) -> Result<String> {
        let json = serde_json::to_string(reading)?;
        let size = json.len() as i64;
        if size > LARGEST || reading.choices.len() > MOST_CHOICES {
            let why = format!("a reading holds up to {LARGEST} bytes and {MOST_CHOICES} choices");
            return Err(Error::new(ErrorKind::TooLarge, why));
        }
        if size > SMALL.max(former_size)
            && self.base.store.bytes_of_readings_above(SMALL).await? >= ROOM_FOR_LARGE
        {
            return Err(Error::too_many("this server has no more room for large readings"));
        }
        Ok(json)
    }

    /// Gives a reading a new secret, which ends every link and cookie that has the old one.
    pub async fn replace_secret(&self, old: &Secret) -> Result<Secret> {
        let new = Secret::random();
        let is_replaced = self.base.store.replace_reader_secret(&old.hash(), &new.hash()).await?;
        is_replaced.then_some(new).ok_or_else(unknown_link)
    }

    pub async fn erase(&self, secret: &Secret) -> Result<()> {
        Ok(self.base.store.erase_reader(&secret.hash()).await?)
    }
}
