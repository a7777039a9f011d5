//! JSON records, as directories of instances publish them. Their fields are treated as a table's columns.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::{SiteList, table::Columns};

/// Without these, a small file could stand for a vast table.
const MOST_COLUMNS: usize = 100;
const LONGEST_NAME: usize = 80;

/// Returns `None` unless the text is a list of objects, or an object that holds one.
pub(super) fn read(text: &str) -> Option<Result<SiteList, String>> {
    let document: Value = serde_json::from_str(text).ok()?;
    // A wiki page's story is such a list too.
    let records = records(&document).filter(|_| document.get("story").is_none())?;
    let rows = records.iter().map(|record| BTreeMap::from_iter(cells("", record)));
    let rows = Vec::from_iter((1..).zip(rows).filter(|(_, row)| !row.is_empty()));
    let mut names = BTreeSet::new();
    for name in rows.iter().flat_map(|(_, row)| row.keys()) {
        if names.len() < MOST_COLUMNS {
            names.insert(name);
        }
    }
    let in_order = |(number, row): &(usize, BTreeMap<String, String>)| {
        (*number, names.iter().map(|name| row.get(*name).map_or("", |cell| cell.trim())).collect())
    };
    let rows = Vec::from_iter(rows.iter().map(in_order));
    let Some(columns) = Columns::guess(names.iter().map(|name| name.as_str()), &rows) else {
        return Some(Err("none of its records' fields holds a site".into()));
    };
    let mut list = SiteList { table: None, ..columns.read(rows) };
    list.skipped.iter_mut().for_each(|skipped| skipped.is_record = true);
    Some(Ok(list))
}

/// Returns the longest list of objects, at any depth.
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
