//! The services that are neither wiki nor instance: the directory, a canary, an rssCloud hub and a
//! webhook.

use super::{asked::Asked, hub};
use crate::world::{World, behaviour::Answer, record::keep, wiki::Wiki};

pub(crate) const DIRECTORY: &str = "/logs/online";
pub(crate) const CANARY: &str = "/canary";
pub(crate) const HUB: &str = "/ping";
pub(crate) const WEBHOOK: &str = "/alerts";

pub(super) fn answer(world: &mut World, asked: &Asked) -> Answer {
    match asked.uri.path() {
        DIRECTORY => directory(world),
        CANARY => Answer::text("The network works.\n"),
        HUB => hub::answer(world, &asked.body),
        WEBHOOK => match serde_json::from_slice(&asked.body) {
            Ok(alert) => {
                keep(&mut world.record.alerts, alert);
                Answer::status(204)
            }
            Err(error) => Answer::text(error.to_string()).with_status(400),
        },
        // A closed farm gives this answer for an unknown wiki.
        _ => Answer::text("Requested Wiki Does Not Exist").with_status(400),
    }
}

fn directory(world: &World) -> Answer {
    let mut lines = format!("# {} sites online\n", world.directory.len());
    for host in &world.directory {
        lines += &format!("{}\t{host}\n", world.wikis.get(host).map_or(0, Wiki::page_count));
    }
    Answer::text(lines)
}
