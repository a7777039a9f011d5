//! A page as an editor holds it: every change to the story goes into the journal too.

use protocol::{Host, Timestamp};
use serde_json::{Value, json};

#[derive(Clone)]
pub(crate) struct Page {
    pub title: String,
    pub story: Vec<Value>,
    pub journal: Vec<Value>,
}

pub(crate) fn paragraph(text: &str) -> Value {
    json!({"type": "paragraph", "text": text})
}

impl Page {
    pub fn create(title: &str, at: Timestamp) -> Self {
        let create = json!({"type": "create", "item": {"title": title, "story": []}, "date": at.0});
        Self { title: title.to_owned(), story: Vec::new(), journal: vec![create] }
    }

    pub fn parse(body: &[u8]) -> Option<Self> {
        let mut page: Value = serde_json::from_slice(body).ok()?;
        let title = page["title"].as_str()?.to_owned();
        let mut list = |key| match page[key].take() {
            Value::Array(list) => list,
            _ => Vec::new(),
        };
        Some(Self { title, story: list("story"), journal: list("journal") })
    }

    pub fn into_json(self) -> Value {
        let fields: [(_, Value); 3] = [
            ("title", self.title.into()),
            ("story", self.story.into()),
            ("journal", self.journal.into()),
        ];
        Value::from_iter(fields)
    }

    /// Appends `item`, an object, and gives it an id.
    pub fn add(&mut self, mut item: Value, at: Timestamp) {
        let salt = format!("{} {}", self.journal.len(), at.0);
        let id = format!("{:016x}", protocol::text::fingerprint([self.title.as_str(), &salt]));
        item["id"] = id.as_str().into();
        let mut action = json!({"type": "add", "id": id, "item": item, "date": at.0});
        if let Some(last) = self.story.last() {
            action["after"] = last["id"].clone();
        }
        self.journal.push(action);
        self.story.push(item);
    }

    pub fn text(&self, index: usize) -> &str {
        self.story[index]["text"].as_str().unwrap_or_default()
    }

    /// Returns the indexes of the story's paragraphs.
    pub fn paragraphs(&self) -> Vec<usize> {
        (0..self.story.len()).filter(|index| self.story[*index]["type"] == "paragraph").collect()
    }

    pub fn reword(&mut self, index: usize, text: &str, at: Timestamp) {
        let item = &mut self.story[index];
        item["text"] = text.into();
        self.journal.push(json!({"type": "edit", "id": item["id"], "item": item, "date": at.0}));
    }

    pub fn remove(&mut self, index: usize, at: Timestamp) {
        let item = self.story.remove(index);
        self.journal.push(json!({"type": "remove", "id": item["id"], "date": at.0}));
    }

    pub fn shift(&mut self, from: usize, to: usize, at: Timestamp) {
        let item = self.story.remove(from);
        let id = item["id"].clone();
        self.story.insert(to, item);
        let order: Vec<_> = self.story.iter().map(|item| &item["id"]).collect();
        self.journal.push(json!({"type": "move", "id": id, "order": order, "date": at.0}));
    }

    pub fn last_date(&self) -> Timestamp {
        Timestamp(self.journal.last().and_then(|action| action["date"].as_i64()).unwrap_or(0))
    }

    pub fn is_fork(&self) -> bool {
        self.journal.iter().any(|action| action["type"] == "fork")
    }

    pub fn forked(mut self, from: &Host, at: Timestamp) -> Self {
        self.journal.push(json!({"type": "fork", "site": from.as_str(), "date": at.0}));
        self
    }
}
