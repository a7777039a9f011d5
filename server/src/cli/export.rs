//! `tributary export`.

use std::{fs, io::Write, path::Path};

use anyhow::{Context, Result, ensure};
use protocol::{Host, text::counted};
use service::pages::{Export, File, Layout};

use super::{database::open_existing, report::say};
use crate::settings::Settings;

pub async fn export(
    settings: &Settings,
    host: &str,
    folder: &Path,
    with_withheld: bool,
) -> Result<()> {
    let host = Host::parse(host)?;
    let shown = folder.display();
    let is_free =
        !folder.exists() || folder.read_dir().is_ok_and(|mut files| files.next().is_none());
    ensure!(is_free, "{shown} exists already: name a new or empty folder");
    let store = open_existing(&settings.database).await?;
    let mut export = Export::open(store.clone(), &host, Layout::Folder, with_withheld).await?;
    write(&mut export, folder).await.with_context(|| format!("cannot write {shown}"))?;
    store.close().await?;
    let (pages, pictures) =
        (counted(export.pages, "page"), counted(export.pictures, "picture file"));
    say(format!("Wrote {pages} and {pictures} of {} to {shown}", export.host()))?;
    match export.what_is_missing() {
        Some(_) => say(format!("{} says what is missing", folder.join("MISSING.txt").display())),
        None if export.pages == 0 && !with_withheld => {
            say("Pages that have left the wiki are added by --withheld")
        }
        None => Ok(()),
    }
}

/// Writes into a temporary folder and then moves the files up, so that a failure leaves no half of a
/// wiki. `folder` itself is not replaced, since it may be a mounted volume.
async fn write(export: &mut Export, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    let scratch = store::Partial::inside(folder)?;
    let partial = scratch.path();
    fs::create_dir_all(partial.join("pages"))?;
    loop {
        let files = export.next_files().await?;
        if files.is_empty() {
            for entry in partial.read_dir()? {
                let entry = entry?;
                fs::rename(entry.path(), folder.join(entry.file_name()))?;
            }
            return Ok(());
        }
        for File { path, bytes } in files {
            let file = partial.join(&path);
            fs::create_dir_all(file.parent().unwrap_or(partial))?;
            fs::File::create_new(file).and_then(|mut file| file.write_all(&bytes)).context(path)?;
        }
    }
}
