//! `tributary compact` and `tributary rebuild`.

use anyhow::Result;

use super::{database::open_existing, report::say};
use crate::{settings::Settings, views::archive::size};

pub async fn compact(settings: &Settings) -> Result<()> {
    let store = open_existing(&settings.database).await?;
    let before = size(store.size_in_bytes().await?.unsigned_abs());
    store.compact().await?;
    let after = size(store.size_in_bytes().await?.unsigned_abs());
    store.close().await?;
    say(format!("Compacted {} from {before} to {after}", settings.database))
}

pub async fn rebuild(settings: &Settings) -> Result<()> {
    let store = open_existing(&settings.database).await?;
    store.rebuild(settings.river.merge_edits_within).await?;
    store.close().await?;
    say(format!("Rebuilt the indexes of the pages in {}", settings.database))
}
