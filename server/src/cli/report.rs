//! Reports what a command added, already knew and skipped.

use std::{
    fmt::{self, Display},
    io::{ErrorKind, Write, stdout},
};

use anyhow::{Context, Result};
use protocol::{Host, text::counted};
use store::Added;

/// Prints whole lines. Unlike `println!`, it does not panic when piped into `head`.
pub fn say(text: impl Display) -> Result<()> {
    match writeln!(stdout(), "{}", text.to_string().trim_end()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

#[derive(Default)]
pub(super) struct Report {
    pub is_dry_run: bool,
    pub sites: Added,
    /// What else was imported, each as a noun, how many were new, and how many there were.
    pub extras: Vec<(&'static str, usize, usize)>,
    pub skipped: Vec<String>,
    pub headings: Vec<String>,
    pub encoding: Option<String>,
}

impl Report {
    fn names(&self, hosts: &[Host]) -> String {
        // A dry run is meant for inspection, so it names every host.
        let shown = if self.is_dry_run { hosts.len() } else { hosts.len().min(20) };
        let mut names: String = hosts[..shown].iter().map(|host| format!("\n  {host}")).collect();
        if shown < hosts.len() {
            names += &format!("\n  and {}", counted(hosts.len() - shown, "other"));
        }
        names
    }
}

impl Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Added { added, known, blocked, .. } = &self.sites;
        let verb = if self.is_dry_run { "Would add" } else { "Added" };
        writeln!(out, "{verb} {}{}", counted(added.len(), "site"), self.names(added))?;
        if !known.is_empty() {
            writeln!(out, "Knew {} already{}", counted(known.len(), "site"), self.names(known))?;
        }
        for (noun, new, all) in self.extras.iter().filter(|(.., all)| *all > 0) {
            writeln!(out, "{verb} {} ({} known already)", counted(*new, noun), all - new)?;
        }
        let blocked = blocked.iter().map(|host| format!("{host} is on the block list"));
        let skipped: Vec<String> = self.skipped.iter().cloned().chain(blocked).collect();
        if !skipped.is_empty() {
            writeln!(out, "Skipped {}\n  {}", skipped.len(), skipped.join("\n  "))?;
        }
        if !self.headings.is_empty() {
            let count = counted(self.headings.len(), "heading");
            writeln!(out, "Passed over {count}\n  {}", self.headings.join("\n  "))?;
        }
        if let Some(note) = &self.encoding {
            writeln!(out, "{note}")?;
        }
        if self.is_dry_run {
            writeln!(out, "This was a dry run: nothing was changed.")?;
        }
        Ok(())
    }
}
