//! Making sites misbehave, one at a time or in a drill.

use std::{ops::Range, time::Duration};

use protocol::Host;

use super::Sandbox;
use crate::world::{behaviour::Behaviour, drill::Drill};

impl Sandbox {
    /// Sets how a site behaves, until it is set back to [`Behaviour::Normal`].
    pub fn set_site(&self, host: &Host, behaviour: impl Into<Behaviour>) {
        self.world.lock().site_behaviours.insert(host.clone(), behaviour.into());
    }

    /// Overrules [`Self::set_site`] for one path, given without its query.
    pub fn set_path(&self, host: &Host, path: &str, behaviour: impl Into<Behaviour>) {
        self.world.lock().path_behaviours.insert((host.clone(), path.to_owned()), behaviour.into());
    }

    /// From now on every answer takes a time in this range, besides what its behaviour adds.
    pub fn set_latency(&self, latency: Range<Duration>) {
        self.world.lock().latency = Some(latency);
    }

    pub fn reset_path(&self, host: &Host, path: &str) {
        self.world.lock().path_behaviours.remove(&(host.clone(), path.to_owned()));
    }

    pub fn drill(&self, drill: Drill, on: bool) {
        let world = &mut *self.world.lock();
        world.drills.set(drill, on, world.wikis.keys());
    }

    pub fn drill_is_on(&self, drill: Drill) -> bool {
        self.world.lock().drills.is_on(drill)
    }
}
