//! Moving and removing the editor's rows.

use std::ops::Range;

use crate::data::rosters::Row;

pub fn position_of(rows: &[Row], id: u32) -> Option<usize> {
    rows.iter().position(|row| row.id == id)
}

/// Returns the index of the first category at or after `from`, or else the number of rows.
fn next_category(rows: &[Row], from: usize) -> usize {
    (from..rows.len()).find(|at| rows[*at].is_category()).unwrap_or(rows.len())
}

fn category_before(rows: &[Row], index: usize) -> Option<usize> {
    rows[..index].iter().rposition(Row::is_category)
}

/// Returns the range of the row at `index`, including its members if it is a category.
fn block(rows: &[Row], index: usize) -> Range<usize> {
    index..if rows[index].is_category() { next_category(rows, index + 1) } else { index + 1 }
}

pub fn with_members(rows: &[Row], id: u32) -> Vec<u32> {
    position_of(rows, id)
        .map_or(&[][..], |index| &rows[block(rows, index)])
        .iter()
        .map(|row| row.id)
        .collect()
}

/// Returns the index after the last member of a category, or after the last row with no category.
pub fn end_of(rows: &[Row], category: Option<u32>) -> usize {
    next_category(rows, category.and_then(|id| position_of(rows, id)).map_or(0, |index| index + 1))
}

/// Returns where rows dropped at `index` would land. A category lands only between other
/// categories.
pub fn landing(rows: &[Row], ids: &[u32], index: usize) -> usize {
    let has_category = rows.iter().any(|row| row.is_category() && ids.contains(&row.id));
    if has_category { next_category(rows, index) } else { index }
}

/// Moves these rows, in their order, in front of the row that is now at `index`.
pub fn move_to(rows: &mut Vec<Row>, ids: &[u32], index: usize) {
    let index = landing(rows, ids, index);
    let (mut above, mut moved, mut below) = (Vec::new(), Vec::new(), Vec::new());
    // A wiki that moves without its category must not fall into one that moves with it.
    let (mut loose, mut is_carried) = (Vec::new(), false);
    for (at, row) in rows.drain(..).enumerate() {
        if row.is_category() {
            is_carried = ids.contains(&row.id);
        }
        match ids.contains(&row.id) {
            true if is_carried => moved.push(row),
            true => loose.push(row),
            false if at < index => above.push(row),
            false => below.push(row),
        }
    }
    [above, loose, moved, below].iter_mut().for_each(|part| rows.append(part));
}

/// Moves these rows past one row, which may take them into the next category. A category moves past
/// a whole other category.
pub fn step(rows: &mut Vec<Row>, ids: &[u32], is_up: bool) {
    let is_moved = |row: &Row| ids.contains(&row.id);
    let (Some(first), Some(last)) =
        (rows.iter().position(is_moved), rows.iter().rposition(is_moved))
    else {
        return;
    };
    let index = match is_up {
        true if rows[first].is_category() => category_before(rows, first).unwrap_or(first),
        true => first.saturating_sub(1),
        false => rows.len().min(last + 2),
    };
    move_to(rows, ids, index);
}

/// Removes a row. The members of a removed category stay, with no category.
pub fn remove(rows: &mut Vec<Row>, id: u32) {
    move_to(rows, with_members(rows, id).get(1..).unwrap_or_default(), end_of(rows, None));
    rows.retain(|row| row.id != id);
}

/// Describes where a row is, for people who cannot see it move.
pub fn whereabouts(rows: &[Row], id: u32) -> String {
    let Some(index) = position_of(rows, id) else { return String::new() };
    let label = &rows[index].label;
    if rows[index].is_category() {
        let number = rows[..=index].iter().filter(|row| row.is_category()).count();
        return format!("{label} is category {number}.");
    }
    match category_before(rows, index) {
        Some(heading) => {
            format!("{label} is number {} in {}.", index - heading, rows[heading].label)
        }
        None => format!("{label} is number {}, in no category.", index + 1),
    }
}

/// Renames aliases to their canonical hosts. If the new name is already listed, the alias's row is
/// removed instead.
pub fn use_new_names(rows: &mut Vec<Row>, only: Option<u32>) {
    for index in (0..rows.len()).rev() {
        let Some(name) =
            rows[index].new_name.clone().filter(|_| only.is_none_or(|id| rows[index].id == id))
        else {
            continue;
        };
        if rows.iter().any(|row| row.label == name && !row.is_category()) {
            rows.remove(index);
        } else {
            rows[index] = Row {
                label: name.clone(),
                host: Some(name),
                new_name: None,
                ..rows[index].clone()
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::rosters::RowKind;

    /// Capitals are categories, and a row's id is its letter.
    fn after(change: impl FnOnce(&mut Vec<Row>)) -> String {
        let row = |letter: char| Row {
            id: letter.into(),
            label: letter.into(),
            kind: if letter.is_uppercase() { RowKind::Category } else { RowKind::Sites },
            ..Row::default()
        };
        let mut rows = "aAbcBdC".chars().map(row).collect();
        change(&mut rows);
        rows.into_iter().map(|row| row.label).collect()
    }

    fn stepped(letter: char, is_up: bool) -> String {
        after(|rows| step(rows, &with_members(rows, letter.into()), is_up))
    }

    #[test]
    fn a_wiki_steps_into_the_next_category_and_no_further_than_the_ends() {
        assert_eq!(stepped('b', true), "abAcBdC");
        assert_eq!(stepped('c', false), "aAbBcdC");
        assert_eq!(stepped('a', true), "aAbcBdC");
    }

    #[test]
    fn a_category_takes_its_members_along_and_never_gains_others() {
        assert_eq!(stepped('B', true), "aBdAbcC");
        assert_eq!(stepped('A', false), "aBdAbcC");
        assert_eq!(stepped('A', true), "aAbcBdC");
        assert_eq!(stepped('C', false), "aAbcBdC");
        assert_eq!(after(|rows| move_to(rows, &['C'.into()], 0)), "aCAbcBd");
        assert_eq!(
            after(|rows| move_to(rows, &"Abcd".chars().map(u32::from).collect::<Vec<_>>(), 7)),
            "aBCdAbc"
        );
    }

    #[test]
    fn several_move_to_the_end_of_a_category_in_their_order() {
        let ids = ['d'.into(), 'a'.into()];
        assert_eq!(after(|rows| move_to(rows, &ids, end_of(rows, Some('A'.into())))), "AbcadBC");
    }

    #[test]
    fn a_category_that_is_removed_leaves_its_members_with_none() {
        assert_eq!(after(|rows| remove(rows, 'B'.into())), "adAbcC");
        assert_eq!(after(|rows| remove(rows, 'b'.into())), "aAcBdC");
    }

    #[test]
    fn a_new_name_takes_the_old_ones_place_unless_it_is_there_already() {
        let moved = after(|rows| {
            (rows[0].new_name, rows[2].new_name) = (Some("d".into()), Some("x".into()));
            use_new_names(rows, None);
        });
        assert_eq!(moved, "AxcBdC");
    }
}
