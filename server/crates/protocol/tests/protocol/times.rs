//! Dates as people and programs write them.

use proptest::prelude::*;
use protocol::Timestamp;

use crate::strategies::*;

#[test]
fn a_day_whose_order_is_in_doubt_is_no_date() {
    for text in ["01/02/2024", "1 March 24", "soon", "NaN", "-5"] {
        assert_eq!(Timestamp::parse(text), None, "{text}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_spelling_of_a_time_is_read_back(day in 1200..60_000_i64, second in 0..86_400_i64) {
        let (midnight, time) = (Timestamp(day * 86_400_000), Timestamp(day * 86_400_000 + second * 1000));
        let exact = [time.rfc822(), time.rfc3339(), time.0.to_string(), (time.0 / 1000).to_string(), time.format("%Y/%m/%d %T UTC")];
        for text in exact {
            prop_assert_eq!(Timestamp::parse(&text), Some(time), "{}", text);
        }
        for pattern in ["%F", "%-d %B %Y", "%d-%b-%Y", "%B %-d, %Y", "%b %d %Y", "%d.%m.%Y"] {
            prop_assert_eq!(Timestamp::parse(&time.format(pattern)), Some(midnight), "{}", pattern);
        }
    }

    #[test]
    fn any_text_gives_a_time_in_range_or_none(
        text in text_of(&["2024", "12", "-", "/", ".", " ", "T", ":", "Z", "March", "e", "9", "+"]),
    ) {
        let in_range = |time| Timestamp::UNDATED < time && time <= Timestamp::NEVER;
        prop_assert!(Timestamp::parse(&text).is_none_or(in_range));
    }
}
