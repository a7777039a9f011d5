//! Reading the settings file, however an editor saved it.

use std::{fs, path::Path};

use anyhow::{Context, Result, anyhow};
use protocol::{import::decode, roster::unix_lines};
use toml::de::{DeTable, DeValue};

use super::{Settings, origins::Origins};

impl Settings {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let file = fs::read(path)
            .with_context(|| format!("cannot read the settings file {}", path.display()))?;
        let text = unix_lines(&decode(&file));
        Self::parse(&text).map_err(|error| anyhow!("{}: {}", path.display(), locate(&error, &text)))
    }

    fn parse(text: &str) -> Result<Self, toml::de::Error> {
        let mut settings: Self = toml::from_str(text)?;
        (settings.has_file, settings.origins) = (true, Origins::of_file(&text.parse()?));
        settings.rsscloud_named =
            settings.rsscloud_url.is_some() && settings.origins.of("rsscloud_url").is_some();
        // NodeInfo's software names are lower case.
        settings.instances.floors = (settings.instances.floors.into_iter())
            .map(|(software, floor)| (software.to_lowercase(), floor))
            .collect();
        Ok(settings)
    }
}

/// Names the line and the key. The line itself is not quoted, since it may hold a secret.
fn locate(error: &toml::de::Error, text: &str) -> String {
    let why = error.message().replace("unknown field", "unknown key");
    let Some(at) = error.span().map(|span| span.start) else { return why };
    let line = 1 + text.bytes().take(at).filter(|byte| *byte == b'\n').count();
    let on_line = || Some(text.lines().nth(line - 1)?.split_once('=')?.0.trim().to_owned());
    let key = DeTable::parse(text).ok().and_then(|table| key_at(table.get_ref(), at));
    match key.or_else(on_line) {
        Some(key) => format!("line {line}: {key}: {why}"),
        None => format!("line {line}: {why}"),
    }
}

/// The dotted name of the key whose name or value covers this byte.
fn key_at(table: &DeTable<'_>, at: usize) -> Option<String> {
    table.iter().find_map(|(key, value)| {
        let name = key.get_ref();
        if let DeValue::Table(inner) = value.get_ref()
            && let Some(rest) = key_at(inner, at)
        {
            return Some(format!("{name}.{rest}"));
        }
        (key.span().contains(&at) || value.span().contains(&at)).then(|| name.to_string())
    })
}
