//! Refuses values that can be read but make no sense, alone or together.

use anyhow::{Result, anyhow, ensure};
use policy::settings::kinds::duration;

use super::Settings;

impl Settings {
    pub(super) fn check(&self) -> Result<()> {
        for (key, entry) in self.keys() {
            entry.check.map_err(|why| anyhow!("{key} {why}"))?;
        }
        let Self { schedule, instances, .. } = self;
        for ((shorter_key, shorter), (longer_key, longer)) in [
            (("schedule.fastest", schedule.fastest), ("schedule.active", schedule.active)),
            (("schedule.active", schedule.active), ("schedule.slowest", schedule.slowest)),
            (("instances.fastest", instances.fastest), ("instances.slowest", instances.slowest)),
        ] {
            ensure!(
                shorter <= longer,
                "{shorter_key} ({}) must not be longer than {longer_key} ({})",
                duration(shorter),
                duration(longer)
            );
        }
        Ok(())
    }
}
