//! Serving wikis from a folder laid out as a farm keeps them.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use protocol::Host;
use serde_json::Value;

use super::Sandbox;
use crate::world::wiki::Wiki;

impl Sandbox {
    /// Serves each `HOST/pages/SLUG` unchanged, and lists the wikis in the directory.
    pub fn load_folder(&self, folder: &Path) -> io::Result<Vec<Host>> {
        let mut hosts = Vec::new();
        for (name, path) in children(folder)? {
            let name = name.to_lowercase();
            let name = format!("{}.localhost", name.trim_end_matches(".localhost"));
            let Some(host) = self.try_host(&name).filter(|_| path.join("pages").is_dir()) else {
                continue;
            };
            let wiki = read_wiki(&path)?;
            self.world.lock().wikis.insert(host.clone(), wiki);
            self.list_in_directory(&host);
            hosts.push(host);
        }
        if hosts.is_empty() {
            let why = format!("{} holds no wiki: expected HOST/pages/SLUG", folder.display());
            return Err(io::Error::new(io::ErrorKind::NotFound, why));
        }
        Ok(hosts)
    }
}

fn read_wiki(folder: &Path) -> io::Result<Wiki> {
    let mut wiki = Wiki::default();
    for (slug, path) in children(&folder.join("pages"))? {
        if path.is_file() {
            wiki.put(&slug, fs::read(&path).map_err(naming(&path))?.into());
        }
    }
    let stored = fs::read(folder.join("status/sitemap.json")).unwrap_or_default();
    for entry in serde_json::from_slice::<Vec<Value>>(&stored).unwrap_or_default() {
        if let Some(slug) = entry["slug"].as_str() {
            wiki.list_missing(slug, &entry);
        }
    }
    wiki.favicon = fs::read(folder.join("status/favicon.png")).ok().map(Into::into);
    Ok(wiki)
}

/// Lists a folder's entries in order of name, without hidden files.
fn children(folder: &Path) -> io::Result<Vec<(String, PathBuf)>> {
    let mut children = Vec::new();
    for child in fs::read_dir(folder).map_err(naming(folder))? {
        let child = child?;
        children.push((child.file_name().to_string_lossy().into_owned(), child.path()));
    }
    children.retain(|(name, _)| !name.starts_with('.'));
    children.sort();
    Ok(children)
}

fn naming(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("cannot read {}: {error}", path.display()))
}
