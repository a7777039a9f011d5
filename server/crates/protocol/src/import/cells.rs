//! Splitting text into rows and cells, by whichever delimiter it uses.

/// The earlier one wins a tie, since a pasted cell may have a comma in it but never a tab.
const DELIMITERS: [u8; 4] = *b"\t,;|";

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).trim(csv::Trim::All).delimiter(delimiter);
    builder.from_reader(text.as_bytes())
}

/// Each row, and how many lines stand above it.
pub(super) fn rows(table: &str, delimiter: u8) -> Vec<(usize, csv::StringRecord)> {
    // A quote that never closes would swallow every later row.
    if table.matches('"').count() % 2 == 1 {
        let alone = |(index, line)| Some((index, reader(line, delimiter).records().next()?.ok()?));
        return table.lines().enumerate().filter_map(alone).collect();
    }
    let (mut counted_to, mut index) = (0, 0);
    let numbered = |row: csv::StringRecord| {
        // The reader's own position stands before any blank lines.
        let start = row.position().map_or(counted_to, |position| position.byte() as usize);
        let start = table.len() - table[start..].trim_start_matches('\n').len();
        index += table[counted_to..start].matches('\n').count();
        counted_to = start;
        (index, row)
    };
    reader(table, delimiter).records().flatten().map(numbered).collect()
}

/// The line's cells, by whichever delimiter gives the most.
pub(super) fn cells(line: &str) -> (u8, csv::StringRecord) {
    // A reader is expensive to build, and a list may have a million lines.
    let split = |delimiter: u8| match line.contains('"') {
        true => (delimiter, reader(line, delimiter).records().flatten().next().unwrap_or_default()),
        false => (delimiter, line.split(char::from(delimiter)).map(str::trim).collect()),
    };
    DELIMITERS.into_iter().rev().map(split).max_by_key(|(_, cells)| cells.len()).unwrap_or_default()
}

pub(super) fn cells_count(line: &str) -> usize {
    line.split(|c: char| c.is_ascii() && DELIMITERS.contains(&(c as u8)))
        .filter(|cell| !cell.trim().is_empty())
        .count()
}
