//! Fetches the pictures that pages show from their wikis' `/assets/`, at the pace of old pages.

use std::{sync::atomic::Ordering, time::Duration};

use fetch::{FetchError, LARGEST_SITEMAP, SITEMAP, Validators};
use futures::future::join_all;
use policy::{
    archive::assets::retry_after,
    health::{Fault, Outcome},
    site::Site,
};
use protocol::{
    Host,
    picture::{self, Holders},
};
use store::{Asset, AssetOutcome, Extent, ServedPicture};
use url::Url;

use crate::parts::Crawler;

impl Crawler {
    pub(crate) async fn fetch_pictures(&self) -> store::Result<()> {
        let crawl = &self.settings.crawl;
        let pause = Duration::try_from_secs_f64(1.0 / crawl.background_rate).ok();
        let per_domain = if pause.is_some() { 1 } else { crawl.per_domain };
        while !self.is_paused.load(Ordering::Relaxed) {
            let claim =
                self.store.claim_assets(per_domain, pause, 20 * crawl.timeout, self.clock.now());
            let assets = claim.await?;
            if assets.is_empty() {
                break;
            }
            let outcomes =
                join_all(assets.iter().map(|asset| Box::pin(self.fetch_asset(asset)))).await;
            // They are stored one by one, so that each finds the room that the last has left.
            for (asset, outcome) in assets.iter().zip(outcomes) {
                let outcome = match outcome? {
                    AssetOutcome::Served(picture) if !self.has_room(asset, &picture).await? => {
                        AssetOutcome::LeftOut
                    }
                    outcome => outcome,
                };
                let retry_in = retry_after(asset.attempts + 1, &self.settings.schedule.wikis);
                self.store.save_asset(asset, outcome, retry_in, self.clock.now()).await?;
            }
        }
        Ok(())
    }

    async fn has_room(&self, asset: &Asset, picture: &ServedPicture) -> store::Result<bool> {
        let mut room = self.store.room(asset.site_id, self.settings.archive).await?;
        room.held_pictures
            .extend(self.store.held_pictures(asset.site_id, vec![&picture.hash]).await?);
        Ok(room.take_for_picture(&picture.hash, picture.bytes.len() as u64))
    }

    /// Asks each wiki that may have the asset, as the wiki's client does.
    async fn fetch_asset(&self, asset: &Asset) -> store::Result<AssetOutcome> {
        let site = self.store.sites_numbered(&[asset.site_id], Extent::Whole).await?.pop();
        let Some(site) = site.filter(|site| !site.health.state.is_withheld()) else {
            return Ok(AssetOutcome::Failed);
        };
        let holders =
            Holders { own: site.host.clone(), scheme: site.scheme, others: asset.other_holders() };
        let host_of = |url: &str| Host::parse(url).ok();
        let mut outcome = AssetOutcome::Failed;
        let mut silent = Vec::new();
        for url in holders.urls(&asset.address) {
            let Some(host) = host_of(url.as_str()) else { continue };
            let state = self.store.site(&host).await?.map(|holder: Site| holder.health.state);
            let served_it = asset.url.as_deref().and_then(host_of).as_ref() == Some(&host);
            if state.is_some_and(|state| state.is_unreachable() && !state.is_withheld()) {
                silent.push(url);
            } else if !state.is_some_and(|state| state.is_withheld()) {
                match self.ask_for(asset, &url, served_it).await {
                    Ok(Some(answered)) => return Ok(answered),
                    Ok(None) => {}
                    Err(FetchError {
                        outcome: Outcome::Deferred, retry_after: Some(wait), ..
                    }) => {
                        return Ok(AssetOutcome::Deferred(wait));
                    }
                    Err(error) => {
                        if error.fault() == Some(Fault::Timeout) {
                            outcome = AssetOutcome::TimedOut;
                        }
                        silent.push(url);
                    }
                }
            }
            // Another wiki's file of the same name must not take the place of the one that we keep.
            if served_it {
                break;
            }
        }
        // A page may be forked after the wiki that had its pictures has died.
        for url in silent.iter().filter(|_| asset.hash.is_none()) {
            if let Some(kept) = self.store.kept_picture(url.as_str()).await? {
                return Ok(AssetOutcome::Served(kept));
            }
        }
        Ok(outcome)
    }

    /// Asks one wiki for the asset. It returns `None` if that wiki does not have it.
    async fn ask_for(
        &self,
        asset: &Asset,
        url: &Url,
        served_it: bool,
    ) -> Result<Option<AssetOutcome>, FetchError> {
        // A withheld picture returns only when it is served again, and not for a 304.
        let is_shown = served_it && !asset.is_withheld;
        let known =
            Validators { etag: asset.etag.clone(), last_modified: asset.last_modified.clone() };
        let known = if is_shown { known } else { Validators::default() };
        let answer = match self.client.picture(url.as_str(), &known).await {
            Err(error) if error.is_missing() => {
                let is_gone = is_shown && self.is_a_living_wiki(url).await;
                return Ok(is_gone.then_some(AssetOutcome::Gone));
            }
            answer => answer?,
        };
        let Some(bytes) = answer.body else {
            return Ok(is_shown.then_some(AssetOutcome::Unchanged));
        };
        let Validators { etag, last_modified } = answer.validators;
        let (hash, bytes, url) = (picture::hash(&bytes), bytes.into(), url.to_string());
        Ok(Some(AssetOutcome::Served(ServedPicture { hash, bytes, url, etag, last_modified })))
    }

    /// Whether a wiki still answers at this origin. Whatever takes a dead wiki's place answers 404
    /// too, and that must not withhold its pictures.
    async fn is_a_living_wiki(&self, url: &Url) -> bool {
        let sitemap = format!("{}{SITEMAP}", url.origin().ascii_serialization());
        let answer = self.client.get(&sitemap, LARGEST_SITEMAP).await;
        answer.is_ok_and(|answer| answer.bytes().trim_ascii_start().starts_with(b"["))
    }
}
