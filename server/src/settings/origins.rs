//! Where each setting came from.

use std::{collections::BTreeMap, env};

use clap::{ArgMatches, parser::ValueSource};

/// Says in words where each key's value came from. A key that is not here has its default.
#[derive(Clone, Debug, Default)]
pub struct Origins(BTreeMap<String, String>);

impl Origins {
    pub(super) fn of_file(file: &toml::Table) -> Self {
        let keys = file.iter().flat_map(|(name, value)| match value.as_table() {
            Some(table) => table.keys().map(|key| format!("{name}.{key}")).collect(),
            None => vec![name.clone()],
        });
        Self(keys.map(|key| (key, "the settings file".into())).collect())
    }

    pub fn note_flags(&mut self, given: &ArgMatches) {
        for name in given.ids().map(clap::Id::as_str) {
            let origin = match given.value_source(name) {
                Some(ValueSource::CommandLine) => format!("--{}", name.replace('_', "-")),
                Some(ValueSource::EnvVariable) => format!("TRIBUTARY_{}", name.to_uppercase()),
                _ => continue,
            };
            let key = match name {
                "river_limit" => "feeds.river_limit",
                "trusted_proxy" => "service.trusted_proxies",
                name => name,
            };
            self.0.insert(key.into(), origin);
        }
        if env::var("TRIBUTARY_TOKEN").is_ok_and(|token| !token.trim().is_empty()) {
            self.0.insert("token".into(), "TRIBUTARY_TOKEN".into());
        }
    }

    pub fn note(&mut self, key: String, origin: &str) {
        self.0.insert(key, origin.into());
    }

    pub fn of(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str)
    }
}
