//! Farms: each domain's wikis taken together.

use std::time::Duration;

use policy::rules::{politeness::MOST_ROLL_CRASHES, visibility::Area};
use protocol::{Timestamp, text::shorten};
use store::{FarmFigures, FarmFilter, FarmSample};

use super::Dashboard;
use crate::base::{Error, Operator, Result, Viewer};

pub struct Farm {
    pub figures: FarmFigures,
    pub samples: Vec<FarmSample>,
    pub slowed: Option<Duration>,
    /// Whether we have stopped fetching the farm's roll, because that request brings its server
    /// down.
    pub skips_roll: bool,
}

impl Dashboard {
    pub async fn farms(
        &self,
        viewer: Viewer,
        area: Area,
        filter: &FarmFilter,
        skip: u64,
        limit: u64,
    ) -> Result<Vec<FarmFigures>> {
        viewer.enter(area)?;
        let late = self.base.now() - self.base.crawling.grace();
        Ok(self.base.store.farm_figures(filter, late, skip, limit).await?)
    }

    pub async fn farm(&self, viewer: Viewer, domain: &str, since: Timestamp) -> Result<Farm> {
        let store = &self.base.store;
        let filter = FarmFilter { domain: Some(domain.to_lowercase()), ..FarmFilter::default() };
        let figures = self.farms(viewer, Area::Dashboard, &filter, 0, 1).await?.pop();
        let figures = figures.ok_or_else(|| {
            Error::not_found(format!("no wiki is known at the domain {}", shorten(domain, 80)))
        })?;
        Ok(Farm {
            samples: store.farm_samples(&figures.domain, since).await?,
            slowed: store.slowed_farms().await?.remove(&figures.domain),
            skips_roll: store.roll_crashes(&figures.domain).await? >= MOST_ROLL_CRASHES,
            figures,
        })
    }

    pub async fn ask_for_its_roll_again(&self, _: Operator, domain: &str) -> Result<()> {
        Ok(self.base.store.forget_roll_crashes(domain).await?)
    }

    /// Sets the shortest interval between checks of each of a farm's wikis. `None` restores the
    /// normal schedule.
    pub async fn slow_farm(&self, _: Operator, domain: &str, to: Option<Duration>) -> Result<()> {
        Ok(self
            .base
            .store
            .slow_farm(domain, to, &self.base.crawling.schedule, self.base.now())
            .await?)
    }
}
