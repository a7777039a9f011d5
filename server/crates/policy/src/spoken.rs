//! Spans of time in words.

use std::time::Duration;

use protocol::text::counted;

/// Formats a duration in a unit that suits its size, such as "42 s", "30 minutes" or "3 days".
pub fn span(span: Duration) -> String {
    let seconds = span.as_secs_f64();
    let rounded = |unit: f64| (seconds / unit).round() as usize;
    match span.as_secs() {
        0 => format!("{} ms", span.as_millis()),
        1..100 => format!("{} s", rounded(1.0)),
        100..5400 => counted(rounded(60.0), "minute"),
        // Under five hours, rounding to whole hours could be off by a tenth or more.
        5400..18_000 if !rounded(360.0).is_multiple_of(10) => {
            format!("{:.1} hours", seconds / 3600.0)
        }
        5400..172_800 => counted(rounded(3600.0), "hour"),
        172_800..5_184_000 => counted(rounded(86_400.0), "day"),
        5_184_000..63_072_000 => counted(rounded(2_629_800.0), "month"),
        _ => counted(rounded(31_557_600.0), "year"),
    }
}
