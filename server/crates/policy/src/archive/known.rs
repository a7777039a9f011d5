//! What is known of a page before it is fetched.

use protocol::{
    Completeness, Host, ItemKind, Timestamp, page::Page, source::Source, story::StoryItem,
};

#[derive(Clone, Debug, Default)]
pub struct Known {
    /// The stored page, or `None` until the page is first fetched.
    pub stored: Option<StoredPage>,
    /// The pages that this one replaced and that are still kept, the oldest first.
    pub earlier: Vec<EarlierPage>,
    pub items: Vec<KnownItem>,
    /// The id of the item that stands for the page.
    pub latest: Option<i64>,
    /// Whether its wiki has stopped serving it, or has been private, since it was stored.
    pub is_withheld: bool,
    /// The date that its sitemap gave when it was stored, or first listed.
    pub date: Option<Timestamp>,
}

#[derive(Clone, Debug)]
pub struct StoredPage {
    pub source: Source,
    pub page: Page,
    pub completeness: Completeness,
    /// The bytes that the page takes in the archive, apart from its pictures.
    pub size: u64,
    /// The story before the latest item, if the journal cannot reconstruct it.
    pub base: Option<Vec<StoryItem>>,
}

#[derive(Clone, Debug)]
pub struct EarlierPage {
    pub id: i64,
    /// The fingerprints of the page's actions, or that of its story if it has only undated
    /// creations or no journal.
    pub trace: Vec<i64>,
}

#[derive(Clone, Debug)]
pub struct KnownItem {
    pub id: i64,
    pub kind: ItemKind,
    pub forked_from: Option<Host>,
    pub at: Timestamp,
    pub found_at: Timestamp,
    /// The time that sets the item's position in the river.
    pub positioned_at: Timestamp,
    /// The index in the journal of the first action that the item reports.
    pub first_action: Option<usize>,
    /// The date of the last action that the item reports, as the wiki gave it.
    pub last_action_at: Option<Timestamp>,
    /// Whether the item is withheld because the page lost its actions.
    pub is_lost: bool,
    /// Whether the operator has hidden the item.
    pub is_hidden: bool,
    /// Whether the item was stored under an alias of the wiki, and so cannot stand for the page.
    pub is_of_an_alias: bool,
}

/// A page as its wiki lists it.
#[derive(Clone, Copy, Debug)]
pub struct Listed<'a> {
    pub site: &'a Host,
    pub date: Option<Timestamp>,
    /// The number of unsuccessful fetches since the page's sitemap entry changed.
    pub attempts: i32,
    /// When the stored sitemap was last confirmed to be current.
    pub checked_at: Timestamp,
}

impl Known {
    pub(super) fn latest(&self) -> Option<&KnownItem> {
        self.items.iter().find(|item| Some(item.id) == self.latest && !item.is_lost)
    }

    pub(super) fn completeness(&self) -> Option<Completeness> {
        self.stored.as_ref().map(|stored| stored.completeness)
    }

    /// The stored page, unless it is partial.
    pub(super) fn whole(&self) -> Option<&Page> {
        self.stored.as_ref().filter(|stored| stored.completeness.has_all_text()).map(|it| &it.page)
    }
}
