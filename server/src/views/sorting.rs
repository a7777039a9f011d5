//! Sorting a table by its headings. `sort=-name` descends.

use app::ui::table::Table;

use crate::http::failure::Failure;

/// A column's label, its name in `sort=`, its order, and whether its first click puts the largest on top.
pub type Sort<Order> = (&'static str, &'static str, Order, bool);

#[derive(Clone, Copy)]
pub struct Sorting<Order> {
    pub order: Order,
    pub descending: bool,
}

impl<Order: Copy + PartialEq> Sorting<Order> {
    pub fn parse(sorts: &[Sort<Order>], asked: &str) -> Result<Self, Failure> {
        let name = asked.trim_start_matches('-');
        let known = sorts.iter().find(|(_, known, ..)| *known == name);
        let unknown = || Failure::bad_request(format!("the list cannot be sorted by {name:?}"));
        Ok(Self { order: known.ok_or_else(unknown)?.2, descending: asked != name })
    }

    /// Makes links of the headings. `link` gives the address for a value of `sort=`.
    pub fn mark(self, sorts: &[Sort<Order>], table: &mut Table, link: impl Fn(&str) -> String) {
        for column in &mut table.columns {
            let Some((_, name, by, largest_first)) = sorts.iter().find(|it| it.0 == column.label)
            else {
                continue;
            };
            let will_descend = if *by == self.order { !self.descending } else { *largest_first };
            column.href = Some(link(&format!("{}{name}", if will_descend { "-" } else { "" })));
            column.sorted = (*by == self.order).then_some(if self.descending {
                "descending"
            } else {
                "ascending"
            });
        }
    }
}
