//! Turning what earlier releases kept of a page into the JSON of a wiki page.

use std::io;

use flate2::read::DeflateDecoder;
use protocol::{
    Host, Timestamp,
    source::{Source, pack_story},
    story::StoryItem,
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    db::{Result, Tx, sql::sql},
    entities::Version,
    pages::versions::ARCHIVE_BYTES,
};

/// A page as the migrations up to m0010 left it, compressed with Deflate.
#[derive(Deserialize)]
struct Summary {
    page: SummedPage,
    is_abridged: bool,
    base: Option<Vec<StoryItem>>,
}

#[derive(Deserialize)]
struct SummedPage {
    story: Vec<StoryItem>,
    journal: Vec<Action>,
}

#[derive(Deserialize)]
struct Action {
    date: Option<Timestamp>,
    forked_from: Option<Host>,
    edit: Edit,
}

#[derive(Deserialize)]
enum Edit {
    Create { story: Vec<StoryItem> },
    Write { item: Box<StoryItem>, after: Option<String> },
    Remove { id: String },
    Move { id: String, after: String },
    Fork,
    Nothing,
}

impl Tx {
    /// Converts the next few versions after this id, and returns the last of them.
    pub(super) async fn convert_versions_after(&self, id: i64) -> Result<Option<i64>> {
        let next = sql!("SELECT * FROM versions WHERE id > ? ORDER BY id LIMIT 200", id);
        let mut last = None;
        let mut size = 0;
        for old in next.rows::<Version>(&self.db).await? {
            let title = sql!("SELECT title FROM pages WHERE id = ?", old.page_id);
            let title = title.column::<String>(&self.db).await?.concat();
            let new = converted(&old, &title)?;
            last = Some(new.id);
            size += new.size;
            self.save_changes([(old, new)]).await?;
        }
        self.add_to(ARCHIVE_BYTES, size).await.map(|_| last)
    }
}

fn converted(old: &Version, title: &str) -> io::Result<Version> {
    let json = io::read_to_string(DeflateDecoder::new(old.packed.as_slice())).unwrap_or_default();
    let (source, base) = match serde_json::from_str::<Summary>(&json) {
        Ok(summary) => (Source::of_json(&page(&summary, title, old.sources())), summary.base),
        // The first release kept a page's text alone.
        Err(_) => {
            (Source::of_paragraphs(title, old.text.iter().flat_map(|text| text.lines())), None)
        }
    };
    let packed = source.pack()?;
    let base = base.as_deref().map(pack_story).transpose()?;
    let text = old.text.clone().filter(|_| source.is_long());
    let size =
        packed.len() + text.as_ref().map_or(0, String::len) + base.as_ref().map_or(0, Vec::len);
    Ok(Version {
        size: size as i64,
        length: source.as_str().len() as i64,
        text,
        packed,
        base,
        ..old.clone()
    })
}

fn page(Summary { page, is_abridged, .. }: &Summary, title: &str, mut sources: Vec<Host>) -> Value {
    // The start of a long journal was left out, and only `sources` records the forks in it.
    let mut kept_forks =
        Vec::from_iter(page.journal.iter().filter_map(|it| it.forked_from.as_ref()));
    kept_forks.dedup();
    sources.truncate(if *is_abridged { sources.len().saturating_sub(kept_forks.len()) } else { 0 });
    let mut journal =
        Vec::from_iter(sources.iter().map(|site| json!({"type": "fork", "site": site})));
    let mut order = Vec::new();
    journal.extend(page.journal.iter().map(|it| action(it, title, &mut order)));
    json!({"title": title, "story": story(&page.story), "journal": journal})
}

/// Converts one action. `order` has the ids of the story so far, because a `move` lists them all.
fn action<'a>(action: &'a Action, title: &str, order: &mut Vec<&'a str>) -> Value {
    let mut insert = |id: &'a str, after: &'a str| {
        order.retain(|other| *other != id);
        // An item that no action wrote was there before the journal began.
        order.extend((!after.is_empty() && !order.contains(&after)).then_some(after));
        order.insert(order.iter().position(|other| *other == after).map_or(0, |at| at + 1), id);
    };
    let mut json = match &action.edit {
        Edit::Create { story: items } => {
            *order = items.iter().map(|item| item.id.as_str()).collect();
            json!({"type": "create", "item": {"title": title, "story": story(items)}})
        }
        Edit::Write { item: written, after: Some(after) } => {
            insert(&written.id, after);
            let after = Some(after).filter(|after| !after.is_empty());
            json!({"type": "add", "id": written.id, "item": item(written), "after": after})
        }
        Edit::Write { item: written, after: None } => {
            order.extend((!order.contains(&written.id.as_str())).then_some(written.id.as_str()));
            json!({"type": "edit", "id": written.id, "item": item(written)})
        }
        Edit::Remove { id } => {
            order.retain(|other| other != id);
            json!({"type": "remove", "id": id})
        }
        Edit::Move { id, after } => {
            insert(id, after);
            json!({"type": "move", "id": id, "order": order})
        }
        Edit::Fork => json!({"type": "fork"}),
        Edit::Nothing => json!({"type": "unknown"}),
    };
    json["date"] = json!(action.date);
    json[if matches!(action.edit, Edit::Fork) { "site" } else { "fork" }] =
        json!(action.forked_from);
    without_nulls(json)
}

fn story(items: &[StoryItem]) -> Value {
    items.iter().map(item).collect()
}

fn item(StoryItem { id, alias, kind, text, site, slug, title, .. }: &StoryItem) -> Value {
    without_nulls(
        json!({"type": kind, "id": id, "text": text, "alias": alias, "site": site, "slug": slug, "title": title}),
    )
}

fn without_nulls(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    object
}
