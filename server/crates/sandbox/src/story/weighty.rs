//! A federation whose pages weigh what real ones do. Half are under 9 KB and a few pass 4 MB, and
//! most of their bytes are inline pictures, which journals and forks repeat.

use std::time::Duration;

use base64::{Engine, engine::general_purpose::STANDARD};
use protocol::{Host, Timestamp};
use rand::RngExt;
use serde_json::json;

use super::{
    author::Author,
    populate::{DAY, YEAR, between},
};
use crate::{
    handle::Sandbox,
    world::{
        page::{Page, paragraph},
        wiki::{Wiki, slug_of},
    },
};

const VOCABULARY: f64 = 60_000.0;
const SYLLABLES: [&str; 24] = [
    "an", "bre", "cor", "de", "en", "fal", "gri", "ho", "in", "ka", "lu", "men", "no", "or", "pla",
    "re", "sti", "ta", "um", "ver", "wo", "es", "ing", "th",
];
/// The share of pages on the largest wiki. The real one has 19,000 of 60,000 pages.
const IN_THE_LARGEST_WIKI: f64 = 0.3;
const FORKED: f64 = 0.35;
const WITH_PICTURES: f64 = 0.085;

impl Sandbox {
    /// Makes `wikis` wikis with `pages` pages between them, and lists them in the directory.
    /// Returns the bytes of all the pages.
    pub fn populate_at_real_weight(
        &self,
        wikis: usize,
        pages: usize,
        seed: u64,
        now: Timestamp,
    ) -> usize {
        let mut author = Author::new(seed);
        let hosts = self.name_wikis(wikis, &mut author);
        let mut drafts: Vec<(Wiki, Vec<String>)> =
            hosts.iter().map(|_| Default::default()).collect();
        let mut written: Vec<(usize, String)> = Vec::new();
        let mut bytes = 0;
        while written.len() < pages {
            let share = if author.rng.random_bool(IN_THE_LARGEST_WIKI) {
                0.0
            } else {
                author.rng.random::<f64>()
            };
            let owner = (share.powi(2) * wikis as f64) as usize;
            let source = (!written.is_empty() && author.rng.random_bool(FORKED))
                .then(|| author.pick(&written));
            let page =
                match source.and_then(|(from, slug)| Some((from, drafts[*from].0.page(slug)?))) {
                    Some((from, page)) => author.fork(page, &hosts[*from], now),
                    None => author.write_at_length(&drafts[owner].1, now),
                };
            let (wiki, titles) = &mut drafts[owner];
            let slug = slug_of(&page.title);
            if wiki.body(&slug).is_none() {
                titles.push(page.title.clone());
                wiki.save(page);
                bytes += wiki.body(&slug).map_or(0, |body| body.len());
                written.push((owner, slug));
            }
        }
        hosts.iter().for_each(|host| self.list_in_directory(host));
        self.world
            .lock()
            .wikis
            .extend(hosts.into_iter().zip(drafts.into_iter().map(|(wiki, _)| wiki)));
        bytes
    }
}

impl Author {
    /// Makes up a word. As in real text, a few words are very common and most are rare.
    fn word(&mut self) -> String {
        let rank = between(self, 1.0, VOCABULARY) as usize;
        let digits = std::iter::successors(Some(rank), |rest| {
            Some(rest / SYLLABLES.len()).filter(|rest| *rest > 0)
        });
        digits.map(|rest| SYLLABLES[rest % SYLLABLES.len()]).collect()
    }

    fn words(&mut self, count: usize) -> String {
        Vec::from_iter((0..count).map(|_| self.word())).join(" ")
    }

    /// Returns a log-normal number around `median`. With a `spread` of 1, one in six is over 2.7
    /// times as large.
    fn skewed(&mut self, median: f64, spread: f64) -> usize {
        let normal: f64 = (0..12).map(|_| self.rng.random::<f64>()).sum::<f64>() - 6.0;
        (median * (normal * spread).exp()).ceil() as usize
    }

    /// Writes a page of realistic size. `titles` are those of the wiki's other pages, to which it
    /// links.
    fn write_at_length(&mut self, titles: &[String], now: Timestamp) -> Page {
        let mut at = now - Duration::from_secs_f64(between(self, YEAR, 12.0 * YEAR));
        let mut page = Page::create(&self.words(3), at);
        let subject = Vec::from_iter((0..40).map(|_| self.word()));
        for _ in 0..self.skewed(8.0, 0.9) {
            let pause =
                if self.rng.random_bool(0.15) { between(self, 0.1 * DAY, 3.0 * DAY) } else { 60.0 };
            at = now.min(at + Duration::from_secs_f64(pause));
            let length = self.skewed(26.0, 0.6);
            // A page keeps coming back to its subject.
            let word = |_| {
                if self.rng.random_bool(0.55) { self.pick(&subject).clone() } else { self.word() }
            };
            let mut text = Vec::from_iter((0..length).map(word)).join(" ");
            if !titles.is_empty() && self.rng.random_bool(0.4) {
                text += &format!(" [[{}]]", self.pick(titles));
            }
            page.add(
                match self.rng.random_range(0..20) {
                    0..3 => json!({"type": "markdown", "text": format!("**{}** {text}", self.word())}),
                    3 => json!({"type": "html", "text": format!("<h3>{}</h3><p>{text}</p>", self.word())}),
                    _ => paragraph(&text),
                },
                at,
            );
            while self.rng.random_bool(0.55) {
                text = format!("{text} {}", self.words(2));
                page.reword(page.story.len() - 1, &text, at);
            }
            if self.rng.random_bool(0.2) {
                page.shift(page.story.len() - 1, 0, at);
            }
        }
        let mut has_another = self.rng.random_bool(WITH_PICTURES);
        while has_another {
            self.add_picture(&mut page, at);
            has_another = self.rng.random_bool(0.45);
        }
        page
    }

    fn add_picture(&mut self, page: &mut Page, at: Timestamp) {
        // Random bytes compress no better than a photograph does.
        let mut picture = vec![0_u8; self.skewed(36_000.0, 1.25).min(1_500_000) + 3];
        self.rng.fill(picture.as_mut_slice());
        picture[..3].copy_from_slice(&[0xff, 0xd8, 0xff]);
        let url = format!("data:image/jpeg;base64,{}", STANDARD.encode(picture));
        page.add(json!({"type": "image", "url": url, "text": "Uploaded image"}), at);
        if self.rng.random_bool(0.1) {
            page.reword(page.story.len() - 1, &self.words(6), at);
        }
    }

    fn fork(&mut self, page: Page, from: &Host, now: Timestamp) -> Page {
        let at =
            now.min(page.last_date() + Duration::from_secs_f64(between(self, DAY, 100.0 * DAY)));
        let mut page = page.forked(from, at);
        if self.rng.random_bool(0.22) {
            page.add(paragraph(&self.words(20)), now.min(at + Duration::from_secs_f64(DAY)));
        }
        page
    }
}
