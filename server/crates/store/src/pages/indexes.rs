//! The indexes that are derived from the stored pages: search, families, links and edit sessions.

use std::time::Duration;

use protocol::{
    Host, PageName,
    derived::{Context, Derived},
    links::lookup_sites,
};

use super::{
    assets::WithAssets,
    links::{as_written, link_rows},
    versions::{ARCHIVE_BYTES, spaced, version},
};
use crate::{
    db::{
        Result, Tx,
        sql::{Sql, sql},
    },
    entities::{Page, edit_session},
};

/// A page that is to be indexed under the position of its latest item.
pub(super) struct Indexed<'a> {
    pub page: &'a mut Page,
    pub host: &'a Host,
    pub position: i64,
    pub derived: &'a Derived,
}

impl Tx {
    /// Adds the pages to every index. The caller must then store the pages' rows.
    pub(super) async fn index_pages(&mut self, pages: Vec<Indexed<'_>>) -> Result<()> {
        let known = pages.iter().filter(|it| it.page.search_position.is_some());
        let known = Vec::from_iter(known.map(|it| it.page.id));
        if !known.is_empty() {
            self.unindex_pages(sql!("id IN").then(Sql::list(known))).await?;
        }
        let fingerprints =
            pages.iter().map(|it| (it.page.id, it.derived.lineage.fingerprints.as_slice()));
        let families = self.join_families(fingerprints.collect()).await?;
        let (mut links, mut written) = (Vec::new(), Vec::new());
        let mut sessions = Vec::new();
        for (Indexed { page, host, position, derived }, family) in pages.into_iter().zip(families) {
            page.family = Some(family);
            page.forked_at =
                derived.lineage.forked_at.or(page.origin.as_ref().map(|_| page.updated_at));
            page.search_position = Some(position);
            self.add_to_search(position, page.site_id, &derived.entry);
            let lookup_sites = lookup_sites(host, &derived.lineage.sources);
            links.extend(link_rows(page.id, &derived.links, &lookup_sites));
            written.extend(as_written(page.id, &derived.links, &lookup_sites));
            sessions.extend(derived.sessions.iter().map(|(session, size)| edit_session::Model {
                site_id: page.site_id,
                at: session.at.0,
                page_id: page.id,
                first_action: session.actions.start as i32,
                began_at: session.began_at.0,
                kind: session.kind,
                forked_from: session.forked_from.clone(),
                words_added: size.added,
                words_removed: size.removed,
            }));
        }
        self.put(links).await?;
        self.put(written).await?;
        self.put(sessions).await
    }

    /// Takes the pages that meet the condition out of every index.
    pub(crate) async fn unindex_pages(&mut self, condition: Sql) -> Result<()> {
        let these = sql!("FROM pages WHERE").then(condition).then(sql!(")"));
        self.write_search().await?;
        let search = sql!("DELETE FROM search WHERE rowid IN (SELECT search_position");
        search.then(these.clone()).run(&self.db).await?;
        for table in ["family_fingerprints", "links", "page_links", "edit_sessions"] {
            let delete = sql!(format!("DELETE FROM {table} WHERE page_id IN (SELECT id"));
            delete.then(these.clone()).run(&self.db).await?;
        }
        Ok(())
    }

    /// Rebuilds the index entries of the pages that meet the condition, which should be few, and
    /// returns their ids. `gap` is the pause that ends an edit session.
    pub(crate) async fn rebuild_pages(
        &mut self,
        condition: Sql,
        gap: Duration,
    ) -> Result<Vec<i64>> {
        let query = sql!("SELECT * FROM pages WHERE version_id IS NOT NULL AND").then(condition);
        let stored: Vec<Page> = query.rows(&self.db).await?;
        let mut rebuilt = Vec::new();
        for page in &stored {
            let query = "SELECT host, position FROM sites, items WHERE sites.id = ? AND items.id = ? AND alias_of IS NULL";
            let found = sql!(query, page.site_id, page.item_id)
                .tuples::<(Host, i64)>(&self.db)
                .await?
                .pop();
            let (Some((host, position)), Some(version)) =
                (found, version(&self.db, page.version_id).await?)
            else {
                continue;
            };
            let name = PageName { host, slug: page.slug.clone() };
            let origin = page.origin.as_ref();
            let completeness = version.completeness;
            let context = Context { name: &name, title: &page.title, origin, completeness, gap };
            // A damaged page must not keep the database from opening. Its next fetch replaces it.
            let derived = Derived::of(&version.page().unwrap_or_default(), context);
            self.note_assets(WithAssets {
                version_id: version.id,
                former_ids: vec![version.id],
                site_id: page.site_id,
                host: &name.host,
                derived: &derived,
                is_withheld: page.gone,
            })
            .await?;
            let mut derived_version = version.clone();
            derived_version.edition = derived.lineage.edition;
            derived_version.sources = spaced(&derived.lineage.sources);
            derived_version.trail.clone_from(&derived.lineage.trail);
            if let Some(text) = &mut derived_version.text {
                let growth = derived.text.len() as i64 - text.len() as i64;
                derived_version.size += growth;
                self.add_to(ARCHIVE_BYTES, growth).await?;
                text.clone_from(&derived.text);
            }
            self.save_changes([(version, derived_version)]).await?;
            rebuilt.push((page, page.clone(), name.host, position, derived));
        }
        let indexed = rebuilt.iter_mut();
        let indexed = indexed.map(|(_, page, host, position, derived)| Indexed {
            page,
            host,
            position: *position,
            derived,
        });
        self.index_pages(indexed.collect()).await?;
        let pairs =
            Vec::from_iter(rebuilt.into_iter().map(|(before, page, ..)| (before.clone(), page)));
        self.save_changes(pairs).await?;
        Ok(stored.iter().map(|page| page.id).collect())
    }
}
