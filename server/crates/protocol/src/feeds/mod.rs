//! Writing feeds and reading lists, in the shapes of Federated Wiki Feeds.
//!
//! Every time in them comes from an item, so their bytes change only when their content does.

pub mod digest;
pub mod hub;
pub mod news;
pub mod opml;
pub mod river;
pub mod rss;
mod xml;

pub use model::feed_paths as paths;

use crate::{Host, SafeHtml, Scheme, Timestamp, roster::Member};

pub const GENERATOR: &str = concat!("Tributary ", env!("CARGO_PKG_VERSION"));

/// A wiki, as feeds describe it.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub host: Host,
    pub scheme: Scheme,
}

impl Source {
    pub fn front_page(&self) -> String {
        format!("{}/", self.host.origin(self.scheme))
    }

    pub fn description(&self) -> String {
        format!("Updates from {} fedwiki", self.host)
    }

    fn feed_url(&self, public_url: &str) -> String {
        format!("{public_url}{}", paths::site(&self.host))
    }
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub source: Source,
    pub guid: String,
    pub title: String,
    pub link: String,
    pub body: SafeHtml,
    pub at: Timestamp,
}

fn newest(entries: &[Entry]) -> Timestamp {
    entries.iter().map(|entry| entry.at).max().unwrap_or_default()
}

/// Writes rows as CSV that a spreadsheet will not run.
pub fn csv<R: IntoIterator<Item = String>>(
    rows: impl IntoIterator<Item = R>,
) -> std::io::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row.into_iter().map(crate::text::guarded_cell))?;
    }
    writer.into_inner().map_err(csv::IntoInnerError::into_error)
}

/// Writes a roster's members as CSV that can be imported again, with a row for each of their categories.
pub fn members_csv(members: &[Member]) -> std::io::Result<Vec<u8>> {
    let rows = members.iter().flat_map(|member| {
        let first = member.category.clone().unwrap_or_default();
        [first]
            .into_iter()
            .chain(member.also_in.clone())
            .map(|category| [member.host.to_string(), category])
    });
    csv([["Site".into(), "Category".into()]].into_iter().chain(rows))
}
