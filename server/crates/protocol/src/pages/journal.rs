//! The actions of a page's journal.

use serde::Deserialize;

use super::story::{MOST_STORY_ITEMS, RawPage, StoryItem};
use crate::{Host, Timestamp, json::Field, text::fingerprint};

#[derive(Clone, Debug)]
pub struct Action {
    pub date: Option<Timestamp>,
    /// The site that the page was copied from. It is named by a `fork` action, or by the `fork`
    /// field of another action.
    pub forked_from: Option<Host>,
    /// The site that an added item was dragged from.
    pub dragged_from: Option<Host>,
    pub edit: Edit,
}

#[derive(Clone, Debug)]
pub enum Edit {
    Create {
        story: Vec<StoryItem>,
    },
    /// An `add` or an `edit`.
    Write {
        item: Box<StoryItem>,
        /// For an `add`, the id of the preceding item, or an empty string at the top of the page.
        /// For an `edit`, it is `None`.
        after: Option<String>,
    },
    Remove {
        id: String,
    },
    Move {
        id: String,
        after: String,
    },
    Fork,
    /// An action that we do not know, or that lacks a part.
    Nothing,
}

impl Edit {
    /// Returns the story items that this edit writes.
    pub(super) fn items(&self) -> &[StoryItem] {
        match self {
            Self::Create { story } => story,
            Self::Write { item, .. } => std::slice::from_ref(item),
            _ => &[],
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct RawAction<'a> {
    r#type: Field<'a>,
    date: Field<'a>,
    id: Field<'a>,
    item: Field<'a>,
    site: Field<'a>,
    fork: Field<'a>,
    after: Field<'a>,
    order: Field<'a>,
    attribution: Field<'a>,
}

impl Action {
    pub fn creates(&self) -> bool {
        matches!(self.edit, Edit::Create { .. })
    }

    /// Whether this action brings in a story from another wiki or from the browser's storage.
    pub fn replaces_the_story(&self) -> bool {
        matches!(self.edit, Edit::Fork) || self.forked_from.is_some()
    }

    /// Returns a hash that tells this action from the journal's others. It leaves out the text,
    /// because a find-and-replace on the server changes the journal too. The hash is stored, so it
    /// must not change.
    pub fn fingerprint(&self) -> i64 {
        let [verb, id] = match &self.edit {
            Edit::Create { .. } => ["create", ""],
            Edit::Write { item, .. } => ["write", &item.id],
            Edit::Remove { id } => ["remove", id],
            Edit::Move { id, .. } => ["move", id],
            Edit::Fork => ["fork", ""],
            Edit::Nothing => ["", ""],
        };
        fingerprint([verb, id]) ^ self.date.unwrap_or_default().0
    }

    pub(crate) fn read(element: Field<'_>) -> Option<Self> {
        let raw: RawAction = element.object()?;
        let kind = raw.r#type.text()?;
        let id = raw.id.line(64);
        let item = || {
            let item = StoryItem::read(raw.item)?;
            Some(Box::new(StoryItem { id: id.clone().unwrap_or(item.id), ..item }))
        };
        let edit = match kind.as_str() {
            "create" => {
                let page = raw.item.object::<RawPage>().unwrap_or_default();
                Some(Edit::Create { story: StoryItem::read_all(page.story) })
            }
            "add" => item().map(|item| Edit::Write {
                item,
                after: Some(raw.after.line(64).unwrap_or_default()),
            }),
            "edit" => item().map(|item| Edit::Write { item, after: None }),
            "remove" => id.map(|id| Edit::Remove { id }),
            "move" => id.map(|id| {
                let order = raw.order.elements(MOST_STORY_ITEMS, |id| id.line(64));
                let after = order.windows(2).find(|pair| pair[1] == id).map(|pair| pair[0].clone());
                Edit::Move { id, after: after.unwrap_or_default() }
            }),
            "fork" => Some(Edit::Fork),
            _ => None,
        };
        let source = if kind == "fork" { raw.site } else { raw.fork };
        Some(Self {
            date: raw.date.date(),
            forked_from: source.text().and_then(|site| site.parse().ok()),
            dragged_from: (raw.attribution.object::<RawAction>())
                .and_then(|attribution| attribution.site.text()?.parse().ok()),
            edit: edit.unwrap_or(Edit::Nothing),
        })
    }
}
