//! A column of dates, which may put the day or the month first.

use crate::Timestamp;

/// The first two numbers and the year, of `31/3/2024` or `3.31.24 10:00`.
fn numbers(date: &str) -> Option<[u32; 3]> {
    let parts = date.split([' ', ',']).next()?.split(['/', '.', '-']);
    let numbers: Vec<u32> = parts.map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let [first, second, year] = numbers.try_into().ok()?;
    (first <= 31).then_some([first, second, if year < 100 { 2000 + year } else { year }])
}

#[derive(Clone, Copy)]
pub(super) struct Dates {
    /// `None` if no date settles it, or they disagree.
    is_day_first: Option<bool>,
}

impl Dates {
    pub fn like<'a>(column: impl Iterator<Item = &'a str>) -> Self {
        let all = Vec::from_iter(column.filter_map(numbers));
        let [day_first, month_first] =
            [0, 1].map(|position| all.iter().any(|date| date[position] > 12));
        Self { is_day_first: (day_first != month_first).then_some(day_first) }
    }

    pub fn read(self, date: &str) -> Option<Timestamp> {
        let time = match numbers(date).zip(self.is_day_first) {
            Some(([day, month, year], true) | ([month, day, year], false)) => {
                Timestamp::parse(&format!("{year}-{month:02}-{day:02}"))
            }
            None => Timestamp::parse(date),
        };
        // Smaller numbers are years or a spreadsheet's day counts, not seconds.
        time.filter(|time| time.0 > 500_000_000_000)
    }
}
