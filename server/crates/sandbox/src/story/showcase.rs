//! The demo's extra content: months of edit history, and the scripted stories of `showcase.txt`.

use std::time::Duration;

use base64::{Engine, engine::general_purpose::STANDARD};
use protocol::{Host, Timestamp};
use rand::RngExt;
use serde_json::json;

use super::{author::Author, landscape::landscape, populate::DAY, subject::Subject};
use crate::{handle::Sandbox, world::wiki::slug_of};

const HISTORY_DAYS: f64 = 180.0;
const FARM: &str = "commons";
const DOOMED: &str = "ferry";

pub struct Showcase {
    pub wikis: Vec<Host>,
    /// The wiki whose last page says that it is closing.
    pub doomed: Host,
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
        wikis.sort();
        wikis.dedup();
        wikis.iter().for_each(|wiki| self.list_in_directory(wiki));
        Showcase { wikis, doomed: self.member(DOOMED) }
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
