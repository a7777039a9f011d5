//! Shows the settings in force without their secrets, as rows or as a settings file.

use policy::settings::{Entry, Shown, Table};
use toml::Value;

use super::Settings;

#[derive(PartialEq)]
pub struct Row {
    /// The key with its table, as in `crawl.timeout`.
    pub key: String,
    pub value: String,
    pub note: &'static str,
}

impl Settings {
    /// Returns every setting, each with its dotted key.
    pub(super) fn keys(&self) -> Vec<(String, Entry)> {
        let flatten = |outer: Entry| match outer.shown {
            Shown::Table(inner) => {
                inner.into_iter().map(|it| (format!("{}.{}", outer.key, it.key), it)).collect()
            }
            _ => vec![(outer.key.to_owned(), outer)],
        };
        self.entries().into_iter().flat_map(flatten).collect()
    }

    pub fn rows(&self) -> Vec<Row> {
        let row = |(key, entry): (String, Entry)| {
            let value = match entry.shown {
                Shown::Value(value) => value.to_string(),
                Shown::Implied(value) => Value::from(value).to_string(),
                Shown::Secret => "set, and not shown".into(),
                Shown::Unset(_) | Shown::Table(_) => "not set".into(),
            };
            Row { key, value, note: entry.description }
        };
        self.keys().into_iter().map(row).collect()
    }

    pub fn to_toml(&self) -> String {
        let heading = "# Tributary's settings. Passwords, the token and alert URLs are left out.\n\
            # Durations are written 250ms, 10s, 15m, 1h, 7d, and sizes 500MB, 10GB.";
        format!("{heading}\n\n{}", lines(self.entries()))
    }
}

fn lines(entries: Vec<Entry>) -> String {
    let write = |Entry { key, description, shown, .. }| {
        let line = match shown {
            Shown::Value(value) => format!("{key} = {value}"),
            Shown::Unset(value) | Shown::Implied(value) => {
                format!("# {key} = {}", Value::from(value))
            }
            Shown::Secret => format!("# {key} is set, and not shown"),
            Shown::Table(inner) => return format!("\n# {description}\n[{key}]\n{}", lines(inner)),
        };
        format!("{line:<30}  # {description}\n")
    };
    entries.into_iter().map(write).collect()
}

/// Returns the help for the flag of this key.
pub fn help(key: &str) -> String {
    let row = Settings::default().rows().into_iter().find(|row| row.key == key);
    row.map_or_else(String::new, |row| match row.value.trim_matches('"') {
        value if value == "not set" || value.starts_with('[') => row.note.into(),
        value => format!("{} [default: {value}]", row.note),
    })
}
