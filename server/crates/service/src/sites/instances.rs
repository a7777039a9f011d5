//! Counts of instances. They name no site.

use protocol::Timestamp;
use store::{Population, SoftwareCount};

use super::lookup::Sites;
use crate::base::{Result, Viewer};

impl Sites {
    /// Counts the instances that are up by their software, largest group first.
    pub async fn software_counts(&self, _: Viewer) -> Result<Vec<SoftwareCount>> {
        Ok(self.base.store.software_counts(None).await?)
    }

    pub async fn releases(&self, software: &str, limit: i64) -> Result<Vec<String>> {
        Ok(self.base.store.releases(software, limit).await?)
    }

    /// Returns the history of instance counts by software, or by version within one `software`.
    pub async fn populations(
        &self,

        software: Option<&str>,
        since: Timestamp,
    ) -> Result<Vec<Population>> {
        Ok(self.base.store.populations(software, since).await?)
    }
}
