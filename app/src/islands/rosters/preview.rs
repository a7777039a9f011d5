//! What each line of roster markup comes to, and moving or removing a line.

use leptos::prelude::*;

use crate::data::rosters::Preview;
#[cfg(feature = "ssr")]
use crate::data::source::source;

#[server(prefix = "/fn", endpoint = "roster-preview")]
pub(super) async fn preview_roster(
    #[server(default)] text: String,
) -> Result<Preview, ServerFnError> {
    source()?.preview_roster(&text).await.map_err(ServerFnError::new)
}

/// Each of these takes the text that was previewed, changes the rows, and returns the new text.
impl Preview {
    pub(super) fn swap(&mut self, text: &str, one: usize, other: usize) -> Option<String> {
        let mut lines: Vec<&str> = text.split('\n').collect();
        let (first, second) = (self.rows.get(one)?.line, self.rows.get(other)?.line);
        lines.get(first.max(second))?;
        lines.swap(first, second);
        self.rows.swap(one, other);
        (self.rows[one].line, self.rows[other].line) = (first, second);
        Some(lines.join("\n"))
    }

    pub(super) fn remove(&mut self, text: &str, row: usize) -> Option<String> {
        let mut lines: Vec<&str> = text.split('\n').collect();
        let line = self.rows.get(row)?.line;
        lines.get(line)?;
        lines.remove(line);
        self.rows.remove(row);
        self.rows[row..].iter_mut().for_each(|later| later.line -= 1);
        Some(lines.join("\n"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::rosters::{Row, RowKind};

    const TEXT: &str = "a\n\nb\nc\n";

    fn preview() -> Preview {
        let row = |(line, label): (usize, &str)| Row {
            line,
            kind: RowKind::Category,
            label: label.into(),
            host: None,
            note: String::new(),
            problem: None,
        };
        Preview { rows: [(0, "a"), (2, "b"), (3, "c")].map(row).into(), summary: String::new() }
    }

    #[test]
    fn a_line_moves_past_a_blank_one_and_no_further_than_the_end() {
        let mut preview = preview();
        assert_eq!(preview.swap(TEXT, 1, 0).as_deref(), Some("b\n\na\nc\n"));
        assert_eq!((preview.rows[0].line, preview.rows[0].label.as_str()), (0, "b"));
        assert_eq!(preview.swap(TEXT, 2, 3), None);
    }

    #[test]
    fn rows_still_point_at_their_lines_after_a_removal() {
        let mut preview = preview();
        let text = preview.remove(TEXT, 0).unwrap_or_default();
        assert_eq!(preview.remove(&text, 1).as_deref(), Some("\nb\n"));
    }
}
