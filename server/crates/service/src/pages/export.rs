//! Exports a whole wiki, a few files at a time.

use std::collections::{BTreeSet, HashSet, VecDeque};

use fetch::off_thread;
use policy::site::Site;
use protocol::{
    Completeness, Host, SiteKind, Slug, Timestamp, handover, journal::Action, picture::Holders,
    published::Published, text::counted,
};
use store::{Asset, ExportedPage, Store, Version};

use super::{Pages, source::served_json};
use crate::{
    base::{ClientPermit, Error, Result, Viewer},
    sites::known_wiki,
};

/// About how many bytes are held at a time.
const PIECE: usize = 256 << 10;
/// How many things of one kind are named as missing. The rest are counted.
const MOST_NAMED: usize = 1000;
const MISSING_PAGE: &str = "missing-from-this-export";

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// The wiki's folder on a farm: `pages/SLUG`, `status/favicon.png` and `assets/`.
    Folder,
    /// The pages alone, each with its slug as its path, as the wiki's client imports them.
    Pages,
}

pub struct File {
    /// A relative path, each step of which is a plain file name.
    pub path: String,
    pub bytes: Vec<u8>,
}

/// Why something is not in an export, or not whole.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Lack {
    Unfetched,
    Partial,
    SecondVersion,
    Picture,
    PictureBesidePages,
}

/// What is still to be read from the archive.
enum Part {
    Page(ExportedPage, Box<Version>, Vec<Asset>),
    Asset { path: String, version_id: i64, hash: String },
}

pub struct Export {
    store: Store,
    site: Site,
    layout: Layout,
    with_withheld: bool,
    /// The last slug that was listed, or `None` once the export has ended.
    after: Option<String>,
    parts: VecDeque<Part>,
    asset_paths: BTreeSet<String>,
    lacks: BTreeSet<(Lack, String)>,
    pub pages: usize,
    pub pictures: usize,
    _permit: Option<ClientPermit>,
}

impl Pages {
    pub async fn export(
        &self,
        viewer: Viewer,
        host: &Host,
        layout: Layout,
        with_withheld: bool,
    ) -> Result<Export> {
        if with_withheld {
            viewer.operator()?;
        }
        let export = Export::open(self.base.store.clone(), host, layout, with_withheld).await?;
        Ok(Export { _permit: self.base.limits.begin_export(viewer)?, ..export })
    }
}

impl Export {
    /// Begins to export what a visitor can read of a wiki, or `with_withheld` all that is kept of it.
    pub async fn open(
        store: Store,
        host: &Host,
        layout: Layout,
        with_withheld: bool,
    ) -> Result<Self> {
        let site = match store.site(host).await? {
            // An alias keeps the pages from before it moved.
            Some(site)
                if with_withheld
                    && site.kind == SiteKind::Wiki
                    && store.space(Some(site.id)).await?.bytes > 0 =>
            {
                site
            }
            _ => known_wiki(&store, host).await?,
        };
        Ok(Self {
            store,
            site,
            layout,
            with_withheld,
            after: Some(String::new()),
            parts: VecDeque::new(),
            asset_paths: BTreeSet::new(),
            lacks: BTreeSet::new(),
            pages: 0,
            pictures: 0,
            _permit: None,
        })
    }

    pub fn host(&self) -> &Host {
        &self.site.host
    }

    /// Returns the next few files, or none at the end.
    pub async fn next_files(&mut self) -> Result<Vec<File>> {
        let mut files = Vec::new();
        while files.iter().map(|file: &File| file.bytes.len()).sum::<usize>() < PIECE {
            match (self.parts.pop_front(), self.after.clone()) {
                (Some(Part::Page(page, version, assets)), _) => {
                    files.extend(self.page(&page, *version, assets).await?)
                }
                (Some(Part::Asset { path, version_id, hash }), _) => {
                    let bytes =
                        self.store.pictures(version_id, &[hash]).await?.into_values().next();
                    self.pictures += usize::from(bytes.is_some());
                    match bytes {
                        Some(bytes) => files.push(File { path, bytes }),
                        None => _ = self.lacks.insert((Lack::Picture, path)),
                    }
                }
                (None, Some(after)) => files.extend(self.list_pages(&after).await?),
                (None, None) => break,
            }
        }
        Ok(files)
    }

    /// Queues the next pages. After the last of them, it returns the files that end the export.
    async fn list_pages(&mut self, after: &str) -> Result<Vec<File>> {
        let mut pages = self.store.pages_after(self.site.id, after, 100).await?;
        let mut size = 0;
        pages.retain(|page| {
            let fits = size < 4 * PIECE;
            size += page.length.unwrap_or(0) as usize;
            fits
        });
        self.after = pages.last().map(|page| page.slug.to_string());
        if pages.is_empty() {
            return self.last_files().await;
        }
        pages.retain(|page| {
            page.is_shown || if page.length.is_some() { self.with_withheld } else { page.is_listed }
        });
        let mut versions =
            self.store.current_versions(&Vec::from_iter(pages.iter().map(|it| it.id))).await?;
        let mut assets =
            self.store.assets(&Vec::from_iter(versions.iter().map(|it| it.id))).await?;
        for page in pages {
            let version = versions.extract_if(.., |version| version.page_id == page.id).next();
            match version {
                Some(version) => {
                    let own =
                        assets.extract_if(.., |asset| asset.version_id == version.id).collect();
                    self.parts.push_back(Part::Page(page, version.into(), own));
                }
                None => _ = self.lacks.insert((Lack::Unfetched, page.slug.to_string())),
            }
        }
        Ok(Vec::new())
    }

    /// Writes a page. If the operator keeps a fuller one that has another history, the farm's
    /// recycler gets whichever of the two the wiki is not to show.
    async fn page(
        &mut self,
        page: &ExportedPage,
        current: Version,
        mut assets: Vec<Asset>,
    ) -> Result<Vec<File>> {
        let earlier = match self.with_withheld {
            true => self.store.fullest_earlier_version(page.id).await?,
            false => None,
        };
        let (main, other) = match earlier {
            None => (current, None),
            Some(earlier) => {
                assets.extend(self.store.assets(&[earlier.id]).await?);
                let is_shown = page.is_shown;
                off_thread(earlier.length as usize, move || chosen(current, earlier, is_shown))
                    .await?
            }
        };
        assets.sort_by_key(|asset| asset.version_id != main.id);
        assets.into_iter().for_each(|asset| self.queue_asset(asset));
        let slug = &page.slug;
        if main.completeness != Completeness::Whole {
            self.lacks.insert((Lack::Partial, slug.to_string()));
        }
        self.pages += 1;
        let json = served_json(&self.store, main).await?;
        if self.layout == Layout::Pages {
            self.lacks.extend(other.map(|_| (Lack::SecondVersion, slug.to_string())));
            return Ok(vec![File {
                path: slug.to_string(),
                bytes: handover::importable(json, slug).into(),
            }]);
        }
        let mut files = vec![File { path: format!("pages/{slug}"), bytes: json.into() }];
        if let Some(other) = other {
            files.push(File {
                path: format!("recycle/{slug}"),
                bytes: served_json(&self.store, other).await?.into(),
            });
        }
        Ok(files)
    }

    fn queue_asset(&mut self, asset: Asset) {
        let holders =
            Holders { own: self.site.host.clone(), scheme: self.site.scheme, others: Vec::new() };
        let path = holders.file_path(&asset.address);
        if !holders.is_own(&asset.address)
            || path.as_ref().is_some_and(|it| self.asset_paths.contains(it))
        {
            return;
        }
        let hash = asset.hash.filter(|_| self.with_withheld || !asset.is_withheld);
        match path.filter(|path| !self.clashes(path)).zip(hash) {
            Some((path, _)) if self.layout == Layout::Pages => {
                _ = self.lacks.insert((Lack::PictureBesidePages, path))
            }
            Some((path, hash)) => {
                self.lacks.remove(&(Lack::Picture, asset.address));
                self.asset_paths.insert(path.clone());
                self.parts.push_front(Part::Asset { path, version_id: asset.version_id, hash });
            }
            None => _ = self.lacks.insert((Lack::Picture, asset.address)),
        }
    }

    /// Whether a file at `path` would be a folder of another file, or lie inside one.
    fn clashes(&self, path: &str) -> bool {
        let folder = format!("{path}/");
        self.asset_paths.range(folder.clone()..).next().is_some_and(|it| it.starts_with(&folder))
            || path.match_indices('/').any(|(at, _)| self.asset_paths.contains(&path[..at]))
    }

    async fn last_files(&self) -> Result<Vec<File>> {
        let missing = self.what_is_missing();
        if self.layout == Layout::Pages {
            let Some(text) = missing else { return Ok(Vec::new()) };
            let slug = Slug::parse(MISSING_PAGE).ok_or_else(|| Error::invalid("a slug"))?;
            let at = self.site.health.checked_at.unwrap_or(Timestamp::UNDATED);
            let page =
                Published::new(slug, "Missing From This Export", at).with("list", "code", text);
            return Ok(vec![File { path: MISSING_PAGE.into(), bytes: page.json()? }]);
        }
        let flag = self.store.stored_flag(self.site.id).await?;
        let flag = flag.map(|bytes| File { path: "status/favicon.png".into(), bytes });
        let missing = missing.map(|text| File { path: "MISSING.txt".into(), bytes: text.into() });
        Ok(flag.into_iter().chain(missing).collect())
    }

    /// Says what the export lacks so far, if anything.
    pub fn what_is_missing(&self) -> Option<String> {
        let kinds = [
            (Lack::Unfetched, "page", "listed by the wiki, but never fetched"),
            (Lack::Partial, "page", "kept only in part, and marked \"partial\""),
            (
                Lack::SecondVersion,
                "page",
                "also kept with another history, but only in export.tar.gz",
            ),
            (Lack::Picture, "picture", "not kept"),
            (Lack::PictureBesidePages, "picture", "kept, but only in export.tar.gz"),
        ];
        let section = |(kind, noun, why): (Lack, &str, &str)| {
            let names =
                Vec::from_iter(self.lacks.iter().filter(|it| it.0 == kind).map(|it| it.1.as_str()));
            let named = names[..names.len().min(MOST_NAMED)].join("\n");
            let more = if names.len() > MOST_NAMED { "\n…" } else { "" };
            (!names.is_empty())
                .then(|| format!("{} {why}:\n{named}{more}\n", counted(names.len(), noun)))
        };
        let sections = Vec::from_iter(kinds.into_iter().filter_map(section));
        (!sections.is_empty()).then(|| sections.join("\n"))
    }
}

/// Returns the version that the wiki is to show, and the other unless that adds nothing to it.
fn chosen(
    current: Version,
    earlier: Version,
    is_shown: bool,
) -> store::Result<(Version, Option<Version>)> {
    let actions = |version: &Version| -> store::Result<HashSet<i64>> {
        Ok(version.page()?.journal.iter().map(Action::fingerprint).collect())
    };
    if earlier.length <= current.length {
        return Ok((current, Some(earlier)));
    }
    let own = actions(&current)?;
    let is_a_remnant = current.completeness != Completeness::Whole && own.is_empty();
    Ok(if is_a_remnant || !own.is_empty() && own.is_subset(&actions(&earlier)?) {
        (earlier, None)
    } else if is_shown {
        (current, Some(earlier))
    } else {
        (earlier, Some(current))
    })
}
