//! Pages as their wikis served them, with their inline pictures.

use policy::archive::NewVersion;
use protocol::{
    Host, Slug, Timestamp,
    source::{Pictures, Source},
};
use sea_orm::{ConnectionTrait, EntityTrait, FromQueryResult};

use crate::{
    db::{
        Result, Store, Tx,
        sql::{BATCH, Sql, sql},
        words::PAGE_IS_SHOWN,
    },
    entities::{Page, Version, picture_use, version},
};

/// The counter of the bytes that all versions and pictures take.
pub(crate) const ARCHIVE_BYTES: &str = "archive_bytes";

pub(crate) fn spaced<'a>(hosts: impl IntoIterator<Item = &'a Host>) -> String {
    hosts.into_iter().map(Host::as_str).collect::<Vec<_>>().join(" ")
}

pub(crate) fn hosts(spaced: &str) -> Vec<Host> {
    spaced.split(' ').filter_map(|host| host.parse().ok()).collect()
}

/// What a query selects as a page's [`PageText`], from `versions`.
pub(crate) const TEXT_COLUMNS: &str = "text, CASE WHEN text IS NULL THEN packed END AS packed";
pub(crate) const NO_TEXT: &str = "CAST(NULL AS TEXT) AS text, CAST(NULL AS BYTEA) AS packed";

/// A page's story without markup, which is worked out only when it is wanted.
#[derive(Clone, Debug, Default, FromQueryResult)]
pub struct PageText {
    text: Option<String>,
    packed: Option<Vec<u8>>,
}

impl PageText {
    pub fn plain(&self) -> String {
        let derived = || Some(Source::unpack(self.packed.as_ref()?).ok()?.plain_text());
        self.text.clone().or_else(derived).unwrap_or_default()
    }

    /// Estimates how many bytes must be processed to get the plain text.
    pub fn weight(&self) -> usize {
        self.text.as_ref().map_or(0, String::len) + 5 * self.packed.as_ref().map_or(0, Vec::len)
    }
}

impl Version {
    pub fn source(&self) -> Result<Source> {
        Ok(Source::unpack(&self.packed)?)
    }

    pub fn page(&self) -> Result<protocol::page::Page> {
        Ok(self.source()?.page().map_err(std::io::Error::other)?)
    }

    /// Returns the wikis that the page was forked through.
    pub fn sources(&self) -> Vec<Host> {
        hosts(&self.sources)
    }
}

pub(crate) async fn version(db: &impl ConnectionTrait, id: Option<i64>) -> Result<Option<Version>> {
    let Some(id) = id else { return Ok(None) };
    Ok(version::Entity::find_by_id(id).one(db).await?)
}

impl Store {
    /// Returns the page, or `None` if it is unknown or withheld.
    pub async fn shown_page(&self, site_id: i64, slug: &Slug) -> Result<Option<Page>> {
        let query =
            format!("SELECT * FROM pages WHERE site_id = ? AND slug = ? AND {PAGE_IS_SHOWN}");
        sql!(query, site_id, slug.clone()).row(&self.reader).await
    }

    pub async fn version(&self, id: Option<i64>) -> Result<Option<Version>> {
        version(&self.reader, id).await
    }

    /// Returns the size in bytes of a version's JSON without pictures, or 0 if there is no version.
    pub async fn version_length(&self, id: Option<i64>) -> Result<usize> {
        let Some(id) = id else { return Ok(0) };
        Ok(sql!("SELECT length FROM versions WHERE id = ?", id).number(&self.reader).await?
            as usize)
    }

    /// Returns the id of each earlier version of a page and when it was replaced, the latest first.
    pub async fn earlier_versions(&self, page_id: i64) -> Result<Vec<(i64, Timestamp)>> {
        let query = "SELECT id, replaced_at FROM versions WHERE page_id = ? AND replaced_at IS NOT NULL ORDER BY id DESC";
        sql!(query, page_id).tuples(&self.reader).await
    }

    /// Returns those of the pictures with these hashes that a version has.
    pub async fn pictures(&self, version_id: i64, hashes: &[String]) -> Result<Pictures> {
        let mut pictures = Pictures::new();
        for batch in hashes.chunks(BATCH) {
            let query = "SELECT pictures.hash, bytes FROM picture_uses JOIN pictures ON pictures.hash = picture_uses.hash
                         WHERE version_id = ? AND picture_uses.hash IN";
            pictures.extend(
                sql!(query, version_id)
                    .then(Sql::list(batch))
                    .tuples::<(String, Vec<u8>)>(&self.reader)
                    .await?,
            );
        }
        Ok(pictures)
    }
}

impl Tx {
    /// Stores each version as the current one of its page. The caller must store the pages' rows.
    pub(super) async fn add_versions(&self, versions: Vec<(&mut Page, &NewVersion)>) -> Result<()> {
        if versions.is_empty() {
            return Ok(());
        }
        let first_id = self.take("versions", versions.len()).await?;
        let mut rows = Vec::new();
        let mut uses = Vec::new();
        let mut added = 0;
        for ((page, new), id) in versions.into_iter().zip(first_id..) {
            page.version_id = Some(id);
            added += new.size() as i64;
            for (hash, bytes) in &new.pictures {
                let hash = hash.clone();
                let size = bytes.len() as i64;
                self.add_picture(&hash, bytes.clone()).await?;
                uses.push(picture_use::Model { version_id: id, hash, site_id: page.site_id, size });
            }
            rows.push(Version {
                id,
                page_id: page.id,
                site_id: page.site_id,
                completeness: new.completeness,
                size: new.size() as i64,
                length: new.length as i64,
                replaced_at: None,
                edition: new.derived.lineage.edition,
                sources: spaced(&new.derived.lineage.sources),
                trail: new.derived.lineage.trail.clone(),
                trace: None,
                text: new.text.clone(),
                base: new.base.clone(),
                packed: new.packed.clone(),
            });
        }
        self.put(rows).await?;
        self.put(uses).await?;
        self.add_to(ARCHIVE_BYTES, added).await.map(drop)
    }

    /// Stores a picture, unless the archive has it. The caller must store a use of it.
    pub(super) async fn add_picture(&self, hash: &str, bytes: Vec<u8>) -> Result<()> {
        let size = bytes.len() as i64;
        let insert = "INSERT INTO pictures VALUES (?, ?, ?) ON CONFLICT DO NOTHING";
        if sql!(insert, hash, size, bytes).run(&self.db).await? > 0 {
            self.add_to(ARCHIVE_BYTES, size).await?;
        }
        Ok(())
    }

    /// Keeps a version for the operator, now that another replaces it.
    pub(super) async fn keep_as_earlier(
        &self,
        id: i64,
        trace: &[i64],
        now: Timestamp,
    ) -> Result<()> {
        let trace: Vec<u8> = trace.iter().flat_map(|part| part.to_le_bytes()).collect();
        let update = "UPDATE versions SET replaced_at = ?, trace = ? WHERE id = ?";
        sql!(update, now, trace, id).run(&self.db).await.map(drop)
    }

    /// Erases the versions that meet the condition, and the pictures that only they have.
    pub(crate) async fn erase_versions(&self, condition: Sql) -> Result<()> {
        let these = sql!("FROM versions WHERE").then(condition);
        let uses = sql!("SELECT DISTINCT hash FROM picture_uses WHERE version_id IN (SELECT id");
        let hashes: Vec<String> = uses.then(these.clone()).then(sql!(")")).column(&self.db).await?;
        let mut freed: Vec<i64> =
            sql!("DELETE").then(these).then(sql!("RETURNING size")).column(&self.db).await?;
        for batch in hashes.chunks(BATCH) {
            let unused = "DELETE FROM pictures WHERE NOT EXISTS (SELECT 1 FROM picture_uses WHERE picture_uses.hash = pictures.hash) AND hash IN";
            let delete = sql!(unused).then(Sql::list(batch)).then(sql!("RETURNING size"));
            freed.extend(delete.column::<i64>(&self.db).await?);
        }
        self.add_to(ARCHIVE_BYTES, -freed.iter().sum::<i64>()).await.map(drop)
    }
}
