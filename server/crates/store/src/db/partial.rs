//! A folder for files that are not complete yet, so that a command which fails or is interrupted
//! leaves none of them behind.

use std::{
    fs::{self, File},
    io,
    path::Path,
};

use policy::settings::MINUTE;
use tempfile::TempDir;

const PREFIX: &str = "tributary-partial-";

/// It is deleted when dropped. One that a killed process left is deleted by the next that is made
/// beside it.
pub struct Partial {
    folder: TempDir,
    /// The lock shows other processes that the folder is in use.
    _lock: Option<File>,
}

fn lock(folder: &Path) -> Option<File> {
    File::open(folder).ok().filter(|folder| folder.try_lock().is_ok())
}

impl Partial {
    pub fn inside(parent: &Path) -> io::Result<Self> {
        for entry in Path::new(".").join(parent).read_dir()?.flatten() {
            // A folder that was only just made may not be locked yet.
            let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
            if entry.file_name().to_string_lossy().starts_with(PREFIX)
                && age() > Some(MINUTE)
                && lock(&entry.path()).is_some()
            {
                let _only_untidy = fs::remove_dir_all(entry.path());
            }
        }
        let mut builder = tempfile::Builder::new();
        // It may hold the password's hash, and withheld pages.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix(PREFIX).tempdir_in(parent);
        // Only the error's kind is reported, since its text names the temporary folder.
        let folder = folder.map_err(|error| io::Error::from(error.kind()))?;
        Ok(Self { _lock: lock(folder.path()), folder })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}
