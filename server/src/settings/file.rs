//! Reads the settings file, and says where it is wrong.

use std::{fs, path::Path};

use anyhow::{Context, Result, anyhow};
use policy::settings::{Problem, Table};
use protocol::{import::unicode, roster::unix_lines};
use toml::de::DeTable;

use super::{Settings, origins::Origins};

impl Settings {
    pub(super) fn from_file(path: &Path) -> Result<Self> {
        let file = fs::read(path)
            .with_context(|| format!("cannot read the settings file {}", path.display()))?;
        let settings = unicode(&file).and_then(|text| Self::parse(&unix_lines(&text)));
        settings.map_err(|why| anyhow!("{}: {why}", path.display()))
    }

    /// An error names the line and the key. It does not quote the line, which may hold a secret.
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let line_at = |offset| 1 + text.bytes().take(offset).filter(|byte| *byte == b'\n').count();
        let given: toml::Table = text.parse().map_err(|error: toml::de::Error| {
            let line = line_at(error.span().unwrap_or_default().start);
            let key = text.lines().nth(line - 1).and_then(|line| line.split_once('='));
            let is_in_a_key = |c: char| c.is_ascii_alphanumeric() || "_-. ".contains(c);
            let key = key.filter(|(key, value)| {
                key.chars().all(is_in_a_key) && value.contains(|c| c != '=')
            });
            let key = key.map(|(key, _)| format!("{}: ", key.trim())).unwrap_or_default();
            format!("line {line}: {key}{}", error.message())
        })?;
        let origins = Origins::of_file(&given);
        let settings = Self::read(given).map_err(|Problem { path, why }| {
            let offset = DeTable::parse(text).ok().and_then(|it| offset_of(it.get_ref(), &path));
            format!("line {}: {}: {why}", line_at(offset.unwrap_or(0)), path.join("."))
        })?;
        Ok(Self { has_file: true, origins, ..settings })
    }
}

fn offset_of(table: &DeTable<'_>, path: &[String]) -> Option<usize> {
    let (first, rest) = path.split_first()?;
    let (key, value) = table.iter().find(|(key, _)| key.get_ref() == first)?;
    let inner = value.get_ref().as_table().and_then(|inner| offset_of(inner, rest));
    inner.or(Some(key.span().start))
}
