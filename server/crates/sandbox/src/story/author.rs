//! Writes and revises pages on a subject.

use std::time::Duration;

use protocol::{Host, Timestamp};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde_json::{Value, json};

use super::subject::Subject;
use crate::world::{
    page::{Page, paragraph},
    wiki::slug_of,
};

/// Templates for a title and an opening, used once a wiki has a page on every topic. `%` stands for
/// the topic.
const ANGLES: [(&str, &str); 6] = [
    ("% Revisited", "A second look at [[%]], a year on."),
    ("Notes on %", "Loose ends from [[%]]."),
    ("% in Practice", "What happened when we relied on [[%]]."),
    ("Teaching %", "What beginners ask about [[%]], and what we tell them."),
    ("Doubts About %", "Not everything fits what [[%]] says."),
    ("% Log", "A running record, kept beside [[%]]."),
];
const AFTERTHOUGHTS: [&str; 5] = [
    " This needs checking again next season.",
    " At least, that is how it has gone so far.",
    " Others report the same.",
    " I was slow to believe it.",
    " The exceptions deserve a page of their own.",
];
const LONGEST_STORY: usize = 7;

pub(super) struct Author {
    pub rng: StdRng,
}

impl Author {
    pub fn new(seed: u64) -> Self {
        Self { rng: StdRng::seed_from_u64(seed) }
    }

    pub fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.rng.random_range(0..choices.len())]
    }

    /// Writes a wiki's `number`th page on its subject, last edited at `at`. Titles never repeat.
    pub fn write(&mut self, subject: &Subject, number: usize, at: Timestamp) -> Page {
        let (title, opening) = self.opening(subject, number);
        let revisions = self.rng.random_range(1..=4);
        let pause = Duration::from_secs(self.rng.random_range(20..200));
        let mut page = Page::create(&title, at - pause * (revisions + 1));
        page.add(paragraph(&opening), at - pause * revisions);
        for left in (0..revisions).rev() {
            self.extend(&mut page, subject, at - pause * left);
        }
        page
    }

    fn opening(&mut self, subject: &Subject, number: usize) -> (String, String) {
        let (topic, opening) = subject.topics[number % subject.topics.len()];
        let Some(visit) = (number / subject.topics.len()).checked_sub(1) else {
            return (topic.to_owned(), opening.to_owned());
        };
        let (title, lead) = ANGLES[(visit + number % subject.topics.len()) % ANGLES.len()];
        let title = match visit / ANGLES.len() {
            0 => title.replace('%', topic),
            round => format!("{} {}", title.replace('%', topic), round + 1),
        };
        (title, format!("{} {}", lead.replace('%', topic), self.pick(&subject.remarks)))
    }

    /// Adds something that the page does not say yet.
    fn extend(&mut self, page: &mut Page, subject: &Subject, at: Timestamp) {
        let lacks = |kind: &str| page.story.iter().all(|item| item["type"] != kind);
        let item = match (self.rng.random_range(0..8), subject.code) {
            (0, Some(code)) if lacks("code") => {
                json!({"type": "code", "text": code.replace("\\n", "\n")})
            }
            (1, _) if lacks("markdown") => self.see_also(page, subject),
            _ => {
                let is_said = |remark: &str| {
                    (0..page.story.len()).any(|index| page.text(index).contains(remark))
                };
                let unsaid: Vec<_> = subject.remarks.iter().filter(|text| !is_said(text)).collect();
                if unsaid.is_empty() {
                    return page.remove(page.story.len() - 1, at);
                }
                paragraph(self.pick::<&&str>(&unsaid))
            }
        };
        page.add(item, at);
    }

    fn see_also(&mut self, page: &Page, subject: &Subject) -> Value {
        let others = subject.topics.iter().filter(|(title, _)| *title != page.title);
        let chosen = others.skip(self.rng.random_range(0..4)).take(3);
        let list: String = chosen.map(|(title, _)| format!("\n- [[{title}]]")).collect();
        json!({"type": "markdown", "text": format!("**Read next**\n{list}")})
    }

    /// Makes one edit: a paragraph is added, reworded, moved or removed. The opening stays first.
    pub fn revise(&mut self, page: &mut Page, subject: &Subject, at: Timestamp) {
        let length = page.story.len();
        let paragraphs = page.paragraphs();
        match self.rng.random_range(0..10) {
            0..4 if !paragraphs.is_empty() => {
                let index = *self.pick(&paragraphs);
                let text = page.text(index);
                let trimmed = AFTERTHOUGHTS.iter().find_map(|ending| text.strip_suffix(ending));
                let text = trimmed
                    .map_or_else(|| format!("{text}{}", self.pick(&AFTERTHOUGHTS)), str::to_owned);
                page.reword(index, &text, at);
            }
            4 if length > 2 => page.shift(length - 1, 1, at),
            choice if length >= LONGEST_STORY || (choice == 5 && length > 2) => {
                page.remove(self.rng.random_range(1..length), at);
            }
            _ => self.extend(page, subject, at),
        }
    }
}

pub(super) fn welcome(subject: &Subject, at: Timestamp) -> Page {
    let [(first, _), (second, _)] = [subject.topics[0], subject.topics[1]];
    let text = format!(
        "This wiki is about {}. Start with [[{first}]] or [[{second}]], and fork what you can use.",
        subject.about
    );
    let mut page = Page::create("Welcome Visitors", at);
    page.add(paragraph(&text), at);
    page
}

pub(super) fn reference(site: &Host, page: &Page) -> Value {
    let slug = slug_of(&page.title);
    let title = &page.title;
    let text = page.text(0);
    json!({"type": "reference", "site": site.as_str(), "slug": slug, "title": title, "text": text})
}
