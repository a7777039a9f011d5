//! JSON records, as directories of instances publish them. They are read as the table that they are.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

/// Without these, a small file could stand for a vast table.
const MOST_COLUMNS: usize = 100;
const LONGEST_NAME: usize = 80;

/// As CSV. `None` unless the text is a list of objects, or an object that holds one.
pub(super) fn as_table(text: &str) -> Option<String> {
    let document: Value = serde_json::from_str(text).ok()?;
    // A wiki page's story is such a list too.
    let records = records(&document).filter(|_| document.get("story").is_none())?;
    let rows = records.iter().map(|record| BTreeMap::from_iter(cells("", record)));
    let rows = Vec::from_iter(rows.filter(|row| !row.is_empty()));
    let mut names = BTreeSet::new();
    for name in rows.iter().flat_map(BTreeMap::keys) {
        if names.len() < MOST_COLUMNS {
            names.insert(name);
        }
    }
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(&names).ok()?;
    for row in &rows {
        table
            .write_record(names.iter().map(|name| row.get(*name).map_or("", String::as_str)))
            .ok()?;
    }
    String::from_utf8(table.into_inner().ok()?).ok()
}

/// The longest list, at any depth.
fn records(value: &Value) -> Option<&Vec<Value>> {
    match value {
        Value::Array(list) => list.first()?.is_object().then_some(list),
        Value::Object(fields) => fields.values().filter_map(records).max_by_key(|list| list.len()),
        _ => None,
    }
}

/// `software: {name}` becomes the column `software name`.
fn cells(name: &str, value: &Value) -> Vec<(String, String)> {
    match value {
        _ if name.len() > LONGEST_NAME => Vec::new(),
        Value::Object(fields) => fields
            .iter()
            .flat_map(|(key, inner)| cells(format!("{name} {key}").trim(), inner))
            .collect(),
        Value::String(text) => vec![(name.into(), text.replace('\n', " "))],
        Value::Number(number) => vec![(name.into(), number.to_string())],
        _ => Vec::new(),
    }
}
