//! The pictures that pages show from their wikis' `/assets/`: which to fetch, and what came of it.

use std::{collections::HashMap, time::Duration};

use policy::archive::assets::{ASK_EVERY, MOST_REPLACED, PAUSE_AFTER_TIMEOUT};
use protocol::{Host, Timestamp, derived::Derived};

use super::versions::{hosts, spaced};
use crate::{
    db::{
        Result, Store, Tx,
        sql::{BATCH, Sql, sql},
        typed::*,
    },
    entities::{Asset, asset, picture_use},
};

#[derive(sea_orm::FromQueryResult)]
pub struct ServedPicture {
    pub hash: String,
    pub bytes: Vec<u8>,
    pub url: String,
    pub etag: Option<String>,
    pub last_modified: Option<String>,
}

/// How the fetch of an asset ended.
pub enum AssetOutcome {
    Served(ServedPicture),
    Unchanged,
    /// The wiki that served it is alive, and answers that it has no such picture.
    Gone,
    /// The archive has no room for it.
    LeftOut,
    /// Its wiki may not be asked before this wait is over.
    Deferred(Duration),
    TimedOut,
    /// Nothing was learned.
    Failed,
}

/// A version whose assets are to be noted.
pub(super) struct WithAssets<'a> {
    pub version_id: i64,
    /// The versions that it replaces, whose pictures it takes over.
    pub former_ids: Vec<i64>,
    pub site_id: i64,
    pub host: &'a Host,
    pub derived: &'a Derived,
    pub is_withheld: bool,
}

impl Asset {
    pub fn other_holders(&self) -> Vec<Host> {
        hosts(&self.other_holders)
    }

    fn replaced(&self) -> impl Iterator<Item = (Timestamp, &str)> {
        let entries = self.replaced.split(' ').filter_map(|entry| entry.split_once(':'));
        entries.filter_map(|(seen_at, hash)| Some((Timestamp(seen_at.parse().ok()?), hash)))
    }

    /// Returns every picture that this address has had.
    pub fn hashes(&self) -> impl Iterator<Item = &str> {
        self.replaced().map(|(_, hash)| hash).chain(self.hash.as_deref())
    }

    /// Returns the picture of the page's version with this date, which is the first that was seen
    /// since then.
    pub fn hash_at(&self, date: Timestamp) -> Option<&str> {
        let earlier = self.replaced().find(|(seen_at, _)| date <= *seen_at);
        earlier.map(|(_, hash)| hash).or(self.hash.as_deref())
    }
}

impl Store {
    pub async fn assets(&self, version_ids: &[i64]) -> Result<Vec<Asset>> {
        let these = asset::Column::VersionId.is_in(version_ids.iter().copied());
        Ok(asset::Entity::find().filter(these).all(&self.reader).await?)
    }

    /// Returns the picture that another page keeps from this URL, unless it is withheld.
    pub async fn kept_picture(&self, url: &str) -> Result<Option<ServedPicture>> {
        let query = "SELECT assets.hash, bytes, url, etag, last_modified FROM assets JOIN pictures ON pictures.hash = assets.hash
                     WHERE url = ? AND NOT is_withheld ORDER BY seen_at DESC LIMIT 1";
        sql!(query, url).row(&self.reader).await
    }

    /// Claims some due assets, at most `per_domain` of each domain that takes background work. They
    /// fall due again after `again_in`, in case this process dies. `pause` is the time that each
    /// takes out of its domain's background work.
    pub async fn claim_assets(
        &self,
        per_domain: usize,
        pause: Option<Duration>,
        again_in: Duration,
        now: Timestamp,
    ) -> Result<Vec<Asset>> {
        const MOST: usize = 16;
        let due = "SELECT * FROM assets WHERE due_at <= ?
                   AND domain NOT IN (SELECT domain FROM holds WHERE expires_at > ?) ORDER BY due_at LIMIT ?";
        let due = sql!(due, now, now, 4 * MOST as i64);
        if due.clone().rows::<Asset>(&self.reader).await?.is_empty() {
            return Ok(Vec::new());
        }
        let tx = self.write().await?;
        let mut claimed: Vec<Asset> = due.rows(&tx.db).await?;
        let mut counts = HashMap::<String, usize>::new();
        claimed.retain(|asset| {
            let count = counts.entry(asset.domain.clone()).or_default();
            *count += 1;
            *count <= per_domain
        });
        claimed.truncate(MOST);
        for asset in &mut claimed {
            asset.due_at = Some(now + again_in);
            if let Some(pause) = pause {
                tx.hold(&asset.domain, true, now + pause).await?;
            }
        }
        tx.put(claimed.clone()).await?;
        tx.commit().await.map(|()| claimed)
    }

    /// Stores how the fetch of a claimed asset ended. If it found nothing, it is tried again after
    /// `retry_in`.
    pub async fn save_asset(
        &self,
        claimed: &Asset,
        outcome: AssetOutcome,
        retry_in: Duration,
        now: Timestamp,
    ) -> Result<()> {
        let mut tx = self.write().await?;
        let key = (claimed.version_id, claimed.address.clone());
        // The page may have been edited, withheld or erased meanwhile.
        let stored = asset::Entity::find_by_id(key).one(&tx.db).await?;
        let Some(mut asset) = stored.filter(|stored| stored.due_at.is_some()) else {
            return Ok(());
        };
        let (attempts, wait) = match outcome {
            AssetOutcome::Gone | AssetOutcome::TimedOut | AssetOutcome::Failed => {
                (asset.attempts.saturating_add(1), retry_in)
            }
            AssetOutcome::Deferred(wait) => (asset.attempts, wait),
            _ => (0, ASK_EVERY),
        };
        match outcome {
            AssetOutcome::Served(ServedPicture { hash, bytes, url, etag, last_modified }) => {
                let (version_id, site_id, size) =
                    (asset.version_id, asset.site_id, bytes.len() as i64);
                tx.add_picture(&hash, bytes).await?;
                tx.put([picture_use::Model { version_id, hash: hash.clone(), site_id, size }])
                    .await?;
                note_replaced(&mut asset, &hash);
                (asset.hash, asset.url) = (Some(hash), Some(url));
                (asset.etag, asset.last_modified) = (etag, last_modified);
                (asset.seen_at, asset.is_withheld) = (Some(now), false);
            }
            AssetOutcome::Unchanged => asset.seen_at = Some(now),
            AssetOutcome::Gone => {
                asset.is_withheld = true;
                let everywhere = "UPDATE assets SET is_withheld = TRUE WHERE url = ?";
                sql!(everywhere, asset.url.clone()).run(&tx.db).await?;
                // Cached answers may hold the picture.
                tx.lists_changed().await?;
            }
            AssetOutcome::TimedOut => {
                let (postpone, until) = (
                    "UPDATE assets SET due_at = ? WHERE due_at <= ? AND site_id = ?",
                    now + PAUSE_AFTER_TIMEOUT,
                );
                sql!(postpone, until, now, asset.site_id).run(&tx.db).await?;
            }
            AssetOutcome::LeftOut | AssetOutcome::Deferred(_) | AssetOutcome::Failed => {}
        }
        tx.put([Asset { attempts, due_at: Some(now + wait), ..asset }]).await?;
        tx.commit().await
    }
}

/// Moves the kept picture among the replaced ones, if `hash` is another. A withheld picture is
/// dropped instead, with those before it, so that it does not return with its successor.
fn note_replaced(asset: &mut Asset, hash: &str) {
    let Some(kept) = asset.hash.as_ref().filter(|kept| *kept != hash) else { return };
    let entry = format!("{}:{kept}", asset.seen_at.unwrap_or_default().0);
    let entries = Vec::from_iter(asset.replaced.split_whitespace().chain([entry.as_str()]));
    let kept = if asset.is_withheld { 0 } else { MOST_REPLACED };
    asset.replaced = entries[entries.len().saturating_sub(kept)..].join(" ");
}

impl Tx {
    /// Queues a new version's assets. Those that the former versions kept are kept for this one too.
    pub(super) async fn note_assets(&self, version: WithAssets<'_>) -> Result<()> {
        let WithAssets { version_id, former_ids, site_id, host, derived, is_withheld } = version;
        if derived.assets.is_empty() {
            return Ok(());
        }
        let former = asset::Entity::find().filter(asset::Column::VersionId.is_in(former_ids));
        let mut former = former.all(&self.db).await?;
        // Of several rows for one address, the one whose picture was seen last is taken.
        former.sort_by_key(|asset| asset.seen_at);
        let former = former.into_iter().map(|it| (it.address.clone(), it));
        let mut former: HashMap<String, Asset> = former.collect();
        let due_at = (!is_withheld).then_some(Timestamp::UNDATED);
        let row = |address: &String| match former.remove(address) {
            // A rebuild leaves the assets that it knew as they are.
            Some(kept) if kept.version_id == version_id => kept,
            Some(kept) => Asset {
                version_id,
                other_holders: spaced(&derived.other_holders),
                attempts: 0,
                due_at,
                ..kept
            },
            None => Asset {
                version_id,
                address: address.clone(),
                site_id,
                domain: host.domain().into(),
                other_holders: spaced(&derived.other_holders),
                hash: None,
                url: None,
                etag: None,
                last_modified: None,
                seen_at: None,
                replaced: String::new(),
                is_withheld,
                attempts: 0,
                due_at,
            },
        };
        let rows = Vec::from_iter(derived.assets.iter().map(row));
        for hashes in Vec::from_iter(rows.iter().flat_map(Asset::hashes)).chunks(BATCH) {
            let uses =
                "INSERT INTO picture_uses SELECT ?, hash, ?, size FROM pictures WHERE hash IN";
            let uses = sql!(uses, version_id, site_id).then(Sql::list(hashes.iter().copied()));
            uses.then(sql!("ON CONFLICT DO NOTHING")).run(&self.db).await?;
        }
        self.put(rows).await
    }

    /// Withholds the assets of these versions, which is a list or a subquery in brackets.
    pub(crate) async fn withhold_assets(&self, versions: Sql) -> Result<()> {
        let update =
            sql!("UPDATE assets SET is_withheld = TRUE, due_at = NULL WHERE version_id IN");
        update.then(versions).run(&self.db).await.map(drop)
    }

    /// Makes each asset that the archive lacks due now.
    pub(crate) async fn fetch_lacking_assets(&self, now: Timestamp) -> Result<()> {
        let update = "UPDATE assets SET due_at = ?, attempts = 0 WHERE due_at IS NOT NULL AND (hash IS NULL OR is_withheld)";
        sql!(update, now).run(&self.db).await.map(drop)
    }
}
