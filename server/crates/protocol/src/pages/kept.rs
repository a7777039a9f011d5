//! A page as it is stored: its story and its journal without pictures, bounded and compressed.
//! This is a storage format.

use std::io::{self, Write};

use flate2::{Compression, read::DeflateDecoder, write::DeflateEncoder};
use serde::{Deserialize, Serialize};

use super::{
    journal::{Action, Edit},
    page::Page,
    story::StoryItem,
};

/// In bytes, as is the next.
const LARGEST_STORY: usize = 400_000;
const LARGEST_JOURNAL: usize = 600_000;
/// What an item or an action counts as besides its text.
const OVERHEAD: usize = 100;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Kept {
    pub page: Page,
    /// Whether the end of the story was left out.
    pub is_cut_short: bool,
    /// Whether the journal's first action stands for many that were left out.
    pub is_abridged: bool,
    /// The story before the page's latest item, if that item's changes were worked out against it.
    pub base: Option<Vec<StoryItem>>,
}

fn size(item: &StoryItem) -> usize {
    OVERHEAD + item.shown().iter().map(|text| text.len()).sum::<usize>()
}

fn bounded<'a>(story: impl IntoIterator<Item = &'a StoryItem>) -> Vec<StoryItem> {
    let mut total = 0;
    let fits = |item: &&StoryItem| {
        total += size(item);
        total <= LARGEST_STORY
    };
    story.into_iter().take_while(fits).cloned().collect()
}

impl Kept {
    pub fn new(page: &Page, base: Option<Vec<StoryItem>>) -> Self {
        let mut total = 0;
        let overflows = |action: &Action| {
            total += action.edit.items().iter().map(size).sum::<usize>().max(OVERHEAD);
            total > LARGEST_JOURNAL
        };
        let start =
            page.journal.iter().rposition(overflows).map_or(0, |last_left_out| last_left_out + 1);
        let earlier = start.checked_sub(1).map(|last| Action {
            date: page.journal[last].date,
            forked_from: None,
            edit: Edit::Create { story: bounded(page.story_after(start)) },
        });
        let (story, journal) = (
            bounded(&page.story),
            earlier.into_iter().chain(page.journal[start..].iter().cloned()),
        );
        Self {
            is_cut_short: story.len() < page.story.len(),
            is_abridged: start > 0,
            page: Page { title: None, story, journal: journal.collect() },
            base,
        }
    }

    pub fn pack(&self) -> io::Result<Vec<u8>> {
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::default());
        encoder.write_all(&serde_json::to_vec(self)?)?;
        encoder.finish()
    }

    pub fn unpack(packed: &[u8]) -> io::Result<Self> {
        Ok(serde_json::from_str(&io::read_to_string(DeflateDecoder::new(packed))?)?)
    }
}
