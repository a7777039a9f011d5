//! The demo's extra content: months of edit history, and the scripted stories of `showcase.txt`.

use std::time::Duration;

use base64::{Engine, engine::general_purpose::STANDARD};
use protocol::{Host, Timestamp};
use rand::RngExt;
use serde_json::json;

use super::{author::Author, landscape::landscape, populate::DAY, subject::Subject};
use crate::{
    handle::Sandbox,
    world::{behaviour::Answer, wiki::slug_of},
};

const HISTORY_DAYS: f64 = 180.0;
const FARM: &str = "commons";
const DOOMED: &str = "ferry";
const FORGETFUL: &str = "mill";
/// The pages of that wiki, which are enough for their loss to be reported.
const MILL_PARTS: [&str; 12] = [
    "Leat",
    "Sluice",
    "Wheel",
    "Pit Wheel",
    "Wallower",
    "Spindle",
    "Runner Stone",
    "Bed Stone",
    "Hopper",
    "Damsel",
    "Sack Hoist",
    "Meal Ark",
];

pub struct Showcase {
    pub wikis: Vec<Host>,
    /// The wiki whose last page says that it is closing.
    pub doomed: Host,
    /// The wiki that is to lose its disk.
    pub forgetful: Host,
}

fn days_before(now: Timestamp, days: f64) -> Timestamp {
    now - Duration::from_secs_f64(days * DAY)
}

impl Sandbox {
    /// Adds the showcase to a sandbox that has already been populated.
    pub fn stage_showcase(&self, seed: u64, now: Timestamp) -> Showcase {
        self.revisit_old_pages(&mut Author::new(seed), now);
        let mut wikis: Vec<Host> = include_str!("showcase.txt")
            .split("\n\n")
            .filter_map(|session| self.act_out(session, now))
            .collect();
        wikis.push(self.describe_the_mill(now));
        wikis.sort();
        wikis.dedup();
        wikis.iter().for_each(|wiki| self.list_in_directory(wiki));
        Showcase { wikis, doomed: self.member(DOOMED), forgetful: self.member(FORGETFUL) }
    }

    fn describe_the_mill(&self, now: Timestamp) -> Host {
        let mill = self.member(FORGETFUL);
        for (part, number) in MILL_PARTS.into_iter().zip(1..) {
            let text = format!(
                "The {} is number {number} on the way from the river to the flour.",
                part.to_lowercase()
            );
            self.edit(&mill, part, &text, days_before(now, 40.0 - f64::from(number)));
        }
        self.set_path(
            &mill,
            "/assets/leat.png",
            Answer::ok("image/png", landscape("frost", "leat")),
        );
        let picture =
            json!({"type": "image", "url": "/assets/leat.png", "text": "The leat in January."});
        self.add_item(&mill, "Leat", picture, days_before(now, 20.0));
        mill
    }

    /// Empties that wiki as a lost disk does. Its owner then says what happened.
    pub fn lose_the_mills_disk(&self, now: Timestamp) {
        let wiki = &self.member(FORGETFUL);
        MILL_PARTS.into_iter().for_each(|title| self.delete_page(wiki, title));
        self.reset_path(wiki, "/assets/leat.png");
        self.edit(
            wiki,
            "Our Disk Failed",
            "Every page is gone, and we had no backup. Does anybody have a copy?",
            now,
        );
    }

    fn member(&self, name: &str) -> Host {
        self.host(&format!("{name}.{FARM}"))
    }

    /// Gives some old pages of recently edited wikis a history of several revisions.
    fn revisit_old_pages(&self, author: &mut Author, now: Timestamp) {
        let mut world = self.world.lock();
        for (host, wiki) in
            world.wikis.iter_mut().filter(|(_, wiki)| wiki.edited_at > days_before(now, 30.0))
        {
            let Some(subject) = Subject::of(host) else { continue };
            let pages = Vec::from_iter(wiki.slugs().filter_map(|slug| wiki.page(slug)));
            for mut page in
                pages.into_iter().filter(|page| page.last_date() < days_before(now, HISTORY_DAYS))
            {
                if page.story.iter().any(|item| item["type"] == "roster")
                    || author.rng.random_bool(0.4)
                {
                    continue;
                }
                let mut days = HISTORY_DAYS;
                for _ in 0..author.rng.random_range(1..5) {
                    days *= author.rng.random_range(0.1..0.95);
                    author.revise(&mut page, subject, days_before(now, days));
                }
                wiki.save(page);
            }
        }
    }

    /// Plays one edit session. Its first line is `wiki | Title | days ago`, and each further line
    /// is an action: `< wiki` forks, `+ text` adds a paragraph, `# text` markdown, `! mood caption`
    /// a picture, `= wiki…` a roster, and `~ old => new` rewords.
    fn act_out(&self, session: &str, now: Timestamp) -> Option<Host> {
        let mut lines = session.lines();
        let [wiki, title, days] = Vec::from_iter(lines.next()?.split(" | "))[..] else {
            return None;
        };
        let host = self.member(wiki);
        let began = days_before(now, days.parse().ok()?);
        for (line, minutes) in lines.zip(0..) {
            let at = began + Duration::from_mins(minutes);
            let (sign, text) = line.split_once(' ')?;
            let add = |item| self.add_item(&host, title, item, at);
            match sign {
                "<" => self.fork(&self.member(text), &host, title, at),
                "#" => add(json!({"type": "markdown", "text": text.replace("\\n", "\n")})),
                "=" => add(
                    json!({"type": "roster", "text": Vec::from_iter(text.split(' ').map(|name| self.member(name).to_string())).join("\n")}),
                ),
                "!" => {
                    let (mood, caption) = text.split_once(' ')?;
                    let url = format!(
                        "data:image/png;base64,{}",
                        STANDARD.encode(landscape(mood, caption))
                    );
                    add(json!({"type": "image", "url": url, "text": caption}));
                }
                "~" => self.reword(&host, title, text.split_once(" => ")?, at)?,
                _ => add(json!({"type": "paragraph", "text": text})),
            }
        }
        Some(host)
    }

    fn reword(
        &self,
        host: &Host,
        title: &str,
        (old, new): (&str, &str),
        at: Timestamp,
    ) -> Option<()> {
        let mut world = self.world.lock();
        let wiki = world.wiki(host);
        let mut page = wiki.page(&slug_of(title))?;
        let index = (0..page.story.len()).find(|index| page.text(*index).contains(old))?;
        page.reword(index, &page.text(index).replacen(old, new, 1), at);
        wiki.save(page);
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn every_sitting_can_be_acted_out() {
        let sandbox = Sandbox::start().await.expect("a port");
        for session in include_str!("showcase.txt").split("\n\n") {
            assert!(sandbox.act_out(session, Timestamp::now()).is_some(), "{session}");
        }
    }
}
