//! Fetches each of the federation's directories and reports on it separately. Adds the starter
//! wikis if none answers. A directory that answers with HTML or with nothing counts as failed.

use futures::future::join_all;
use policy::{rules::admission::Source, settings::directory_name};
use protocol::{
    FoundBy, Host,
    listings::{self, Directory},
    text::counted,
};
use store::{JobName, NewSite};
use url::Url;

use super::discovery::LARGEST_LIST;
use crate::parts::Crawler;

impl Crawler {
    pub(crate) async fn merge_directories(&self) -> store::Result<()> {
        let merges = self.settings.directories.iter().map(|url| self.merge_directory(url));
        let tried: Vec<bool> = join_all(merges).await.into_iter().collect::<Result<_, _>>()?;
        if tried.contains(&true) && !self.settings.starters.is_empty() {
            self.add_starters().await?;
        }
        Ok(())
    }

    /// Fetches and merges one directory if it is due, and returns whether it was.
    async fn merge_directory(&self, url: &Url) -> store::Result<bool> {
        let store = &self.store;
        let job_name = JobName::directory(url.as_str());
        let now = self.clock.now();
        let every = self.settings.discovery.directory_every;
        let wikis = &self.settings.schedule.wikis;
        let before = store.job(job_name).await?;
        // The job is claimed only briefly, so that it is retried soon after a failure or a kill.
        if !store.claim_job(job_name, now, every.min(wikis.active)).await? {
            return Ok(false);
        }
        let usual = before.as_ref().map_or(0, |job| job.tally);
        let outcome = match self.fetch_directory(url).await {
            Ok(directory) => self.add_listed(job_name, directory, usual).await?,
            Err(why) => Err(why),
        };
        let due_at = match &outcome {
            Ok(_) => Some(now + every),
            // A quick retry is needed only if no directory has ever given a list.
            Err(_) if self.some_directory_serves().await? => Some(now + every.min(wikis.slowest)),
            Err(_) => None,
        };
        if let Err(why) = &outcome
            && before.is_none_or(|job| !job.failed)
        {
            let name = directory_name(url, true);
            tracing::warn!("the directory at {name}: {why}. It is tried again by itself");
        }
        store.report_job(job_name, outcome, due_at).await.map(|()| true)
    }

    async fn fetch_directory(&self, url: &Url) -> Result<Directory, String> {
        let answer = self.client.get_for_operator(url.as_str(), LARGEST_LIST).await;
        listings::directory(answer.map_err(|error| error.message)?.bytes())
            .map_err(|error| error.to_string())
    }

    /// Adds a directory's wikis, even if its list has shrunk or is cut short. `usual` is the list's
    /// expected length.
    async fn add_listed(
        &self,
        job_name: JobName,
        Directory { hosts, ends_in_mid_line }: Directory,
        usual: i64,
    ) -> store::Result<Result<String, String>> {
        let length = hosts.len() as i64;
        let mut sites: Vec<NewSite> =
            hosts.into_iter().map(|host| NewSite::wiki(host, FoundBy::Directory)).collect();
        if let Some(last) = sites.last_mut().filter(|_| ends_in_mid_line) {
            last.source = Source::CutOffLine;
        }
        let added = self.store.add_sites(sites, self.clock.now()).await?.added.len();
        *self.counted_at.lock() = None;
        let has_shrunk = length * 3 < usual * 2;
        // The expected length decays, so a list that stays short is accepted after a few fetches.
        self.store.set_tally(job_name, if has_shrunk { usual * 19 / 20 } else { length }).await?;
        let note = format!("{} listed, {added} new", counted(length as usize, "wiki"));
        Ok(match (ends_in_mid_line, has_shrunk) {
            (true, _) => Err(format!("its list is cut short in mid-line: {note}")),
            (_, true) => Err(format!("its list is much shorter than before: {note}")),
            _ => Ok(note),
        })
    }

    async fn some_directory_serves(&self) -> store::Result<bool> {
        for url in &self.settings.directories {
            let job = self.store.job(JobName::directory(url.as_str())).await?;
            if job.is_some_and(|job| job.tally > 0) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    async fn add_starters(&self) -> store::Result<()> {
        let now = self.clock.now();
        if self.store.census(now).await?.total() > 0 || self.some_directory_serves().await? {
            return Ok(());
        }
        let starter = |host: &Host| NewSite::wiki(host.clone(), FoundBy::Starter);
        let starters = self.settings.starters.iter().map(starter).collect();
        let added = self.store.add_sites(starters, now).await?.added;
        if !added.is_empty() {
            let names: Vec<&str> = added.iter().map(Host::as_str).collect();
            tracing::warn!("no directory answers, so the crawl starts from {}", names.join(", "));
        }
        Ok(())
    }
}
