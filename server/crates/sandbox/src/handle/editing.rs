//! What a site's owner does: start it, and edit, fork and delete a wiki's pages.

use bytes::Bytes;
use protocol::{Host, Timestamp};
use serde_json::Value;

use super::Sandbox;
use crate::world::{
    instance::Instance,
    page::{Page, paragraph},
    wiki::slug_of,
};

impl Sandbox {
    /// Adds an instance, named as by [`Self::host`], or replaces the one of that name.
    pub fn add_instance(&self, name: &str, instance: Instance) -> Host {
        let host = self.host(name);
        self.world.lock().instances.insert(host.clone(), instance);
        host
    }

    /// Adds an empty wiki, named as by [`Self::host`]. The directory does not list it.
    pub fn add_wiki(&self, name: &str) -> Host {
        let host = self.host(name);
        self.world.lock().wiki(&host);
        host
    }

    /// Makes `text` the page's first paragraph, creating the page if need be.
    pub fn edit(&self, host: &Host, title: &str, text: &str, at: Timestamp) {
        self.change(host, title, at, |page| match page.paragraphs().first() {
            Some(first) => page.reword(*first, text, at),
            None => page.add(paragraph(text), at),
        });
    }

    /// Appends a story item such as `{"type": "roster", "text": …}`, creating the page if need be.
    pub fn add_item(&self, host: &Host, title: &str, item: Value, at: Timestamp) {
        self.change(host, title, at, |page| page.add(item, at));
    }

    /// Starts a page with nothing in it, as the editor does before the first paragraph is typed.
    pub fn create(&self, host: &Host, title: &str, at: Timestamp) {
        self.world.lock().wiki(host).save(Page::create(title, at));
    }

    fn change(&self, host: &Host, title: &str, at: Timestamp, change: impl FnOnce(&mut Page)) {
        let mut world = self.world.lock();
        let wiki = world.wiki(host);
        let mut page = wiki.page(&slug_of(title)).unwrap_or_else(|| Page::create(title, at));
        change(&mut page);
        wiki.save(page);
    }

    /// Copies a page to another wiki. Nothing happens if `from` has no such page.
    pub fn fork(&self, from: &Host, to: &Host, title: &str, at: Timestamp) {
        let mut world = self.world.lock();
        if let Some(page) = world.wikis.get(from).and_then(|wiki| wiki.page(&slug_of(title))) {
            world.wiki(to).save(page.forked(from, at));
        }
    }

    /// Stores a page byte for byte, however odd it is.
    pub fn put_page(&self, host: &Host, slug: &str, body: impl Into<Bytes>) {
        self.world.lock().wiki(host).put(slug, body.into());
    }

    /// Returns the page as it would be served now.
    pub fn page(&self, host: &Host, slug: &str) -> Option<Bytes> {
        self.world.lock().wiki(host).body(slug)
    }

    pub fn delete_page(&self, host: &Host, title: &str) {
        self.world.lock().wiki(host).delete(&slug_of(title));
    }

    /// Changes the sitemap's ETag but not its content, as restarting the real server does.
    pub fn touch_sitemap(&self, host: &Host) {
        self.world.lock().wiki(host).touch();
    }

    /// Returns the sitemap as it would be served now.
    pub fn sitemap(&self, host: &Host) -> Bytes {
        self.world.lock().wiki(host).sitemap().body
    }
}
