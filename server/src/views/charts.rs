//! Turns stored history into charts.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use app::ui::chart::{Chart, Series};
use protocol::Timestamp;
use store::{FarmSample, Figures, Population, Sample};

use super::period::Axis;

/// The most named lines in a chart, besides one for all others. More could not be told apart.
const MOST_LINES: usize = 5;
const MIN_SAMPLE_AGE: Duration = Duration::from_secs(15);

/// Builds the dashboard's charts. `samples` must be oldest first.
pub fn crawling(axis: &Axis, samples: &[Sample]) -> Vec<Chart> {
    // A sample that has only just begun would give a wildly wrong rate.
    let old_enough =
        samples.partition_point(|sample| Timestamp(sample.at) + MIN_SAMPLE_AGE <= axis.now);
    let samples = &samples[..old_enough.max(1).min(samples.len())];
    let before = |time: Timestamp| samples.partition_point(|sample| sample.at < time.0);
    let in_step = |(from, to)| {
        if axis.was_paused_throughout(from, to) { &[] } else { &samples[before(from)..before(to)] }
    };
    let steps: Vec<&[Sample]> = axis.steps().map(in_step).collect();
    let series = |name: &str, value: &dyn Fn(&[Sample]) -> Option<f64>| Series {
        name: name.into(),
        values: steps.iter().map(|step| value(step)).collect(),
    };
    let level = |name, figure: fn(&Sample) -> Option<i64>| {
        series(name, &|step| step.iter().rev().find_map(figure).map(|count| count as f64))
    };
    let ratio = |name, above: fn(&Sample) -> i64, below: &dyn Fn(&Sample) -> f64| {
        series(name, &|step| {
            let below: f64 = step.iter().map(below).sum();
            (below > 0.0).then(|| step.iter().map(above).sum::<i64>() as f64 / below)
        })
    };
    let minutes = |sample: &Sample| {
        axis.now.since(Timestamp(sample.at)).min(axis.period.sample_step()).as_secs_f64() / 60.0
    };
    let states = vec![
        level("up", |sample| sample.up),
        level("down", |sample| sample.down),
        level("other", |sample| sample.other),
    ];
    let checks = vec![
        ratio("checks", |sample| sample.checks, &minutes),
        ratio("errors", |sample| sample.errors, &minutes),
    ];
    let answers = |sample: &Sample| (sample.checks - sample.errors) as f64;
    let response = ratio("mean", |sample| sample.response_ms, &answers);
    let delay = ratio("mean", |sample| sample.delay_ms, &|sample| sample.edits as f64 * 1000.0);
    vec![
        axis.chart("Sites by state", "sites", states),
        axis.chart("Checks and errors", "a minute", checks),
        axis.chart("Overdue", "sites", vec![level("overdue", |sample| sample.overdue)]),
        axis.chart("Response time", "milliseconds", vec![response]),
        axis.chart(
            "Edits found",
            "a minute",
            vec![ratio("edits", |sample| sample.edits, &minutes)],
        ),
        axis.chart("From edit to river", "seconds", vec![delay]),
    ]
}

/// Builds one farm's charts. Older `samples` are thinned out, so each also stands for the step
/// after it.
pub fn farm(axis: &Axis, samples: &[FarmSample]) -> Vec<Chart> {
    let line = |name: &str, figure: fn(&FarmSample) -> Option<i64>| {
        let value = |(from, to): (Timestamp, Timestamp)| {
            let latest = samples[..samples.partition_point(|sample| sample.at < to.0)].last()?;
            let is_current = Timestamp(latest.at) + to.since(from) >= from
                && !axis.was_paused_throughout(from, to);
            figure(latest).filter(|_| is_current).map(|figure| figure as f64)
        };
        Series { name: name.into(), values: axis.steps().map(value).collect() }
    };
    vec![
        axis.chart(
            "Wikis by state",
            "wikis",
            vec![line("up", |it| Some(it.up)), line("down", |it| Some(it.down))],
        ),
        axis.chart("Response time", "milliseconds", vec![line("mean", |it| it.response_ms)]),
        axis.chart("Overdue", "wikis", vec![line("overdue", |it| Some(it.overdue))]),
        axis.chart(
            "Load from us",
            "checks an hour",
            vec![line("checks", |it| Some(it.checks_an_hour))],
        ),
    ]
}

/// Builds a line of instances and a line of users for each of the largest groups. A group that is
/// missing from a count is drawn at zero, so that its collapse shows.
pub fn populations(
    axis: &Axis,
    counted_at: &BTreeSet<i64>,
    rows: &[Population],
    name: fn(&Population) -> &str,
) -> [Vec<Series>; 2] {
    let mut groups: BTreeMap<&str, BTreeMap<i64, &Population>> = BTreeMap::new();
    for row in rows {
        groups.entry(name(row)).or_default().insert(row.at, row);
    }
    // Both charts use one order, so that a line means the same in each. Groups are ranked by their
    // peak, so that one which has died stays in view.
    let figures: [fn(&Population) -> i64; 2] = [|row| row.instances, |row| row.users];
    let [most_instances, most_users] =
        figures.map(|figure| rows.iter().map(figure).fold(1, i64::max));
    let weight = |row: &&Population| {
        10_000 * row.instances / most_instances + 5_000 * row.users / most_users
    };
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by_cached_key(|(_, counts)| Reverse(counts.values().map(weight).max()));

    let (largest, rest) = groups.split_at(groups.len().min(MOST_LINES));
    let named =
        largest.chunks(1).map(|one| (if one[0].0.is_empty() { "unknown" } else { one[0].0 }, one));
    let lines: Vec<_> = named.chain((!rest.is_empty()).then_some(("all others", rest))).collect();
    let moments: Vec<_> = axis
        .steps()
        .map(|(from, to)| {
            counted_at.range(..to.0).next_back().filter(|_| !axis.was_paused_throughout(from, to))
        })
        .collect();
    figures.map(|figure| {
        let series = lines.iter().map(|(name, groups)| {
            let total = |at| {
                groups
                    .iter()
                    .filter_map(|(_, counts)| counts.get(at))
                    .map(|row| figure(row) as f64)
                    .fold(0.0, |sum, count| sum + count)
            };
            Series {
                name: name.to_string(),
                values: moments.iter().map(|at| at.map(total)).collect(),
            }
        });
        series.collect()
    })
}

/// Builds one instance's charts. `history` must be newest first.
pub fn figures(axis: &Axis, history: &[Figures]) -> Vec<Chart> {
    let line = |name: &str, figure: fn(&Figures) -> Option<i64>| {
        let value = |(from, to): (_, Timestamp)| {
            let count = figure(history.iter().find(|figures| figures.at < to.0)?)?;
            (count >= 0 && !axis.was_paused_throughout(from, to)).then_some(count as f64)
        };
        Series { name: name.into(), values: axis.steps().map(value).collect() }
    };
    let users = vec![line("all", |it| it.users), line("active this month", |it| it.active_users)];
    vec![
        axis.chart("Users", "accounts", users),
        axis.chart("Posts", "local posts", vec![line("posts", |it| it.posts)]),
    ]
}

#[cfg(test)]
mod tests {
    use policy::settings::{HOUR, MINUTE};

    use super::{super::period::Period, *};

    #[test]
    fn ten_minutes_without_our_network_are_a_gap_in_every_line() {
        let start = Timestamp(1_699_920_000_000);
        let pauses = vec![(start + 20 * MINUTE, start + 30 * MINUTE)];
        let axis = Axis { period: Period::Hour, start, now: start + HOUR, pauses };
        let sample = |minute: u32| Sample {
            step_ms: 60_000,
            at: (start + minute * MINUTE).0,
            checks: 5,
            errors: 0,
            response_ms: 50,
            edits: 1,
            delay_ms: 900,
            up: Some(5),
            down: Some(0),
            other: Some(0),
            overdue: Some(0),
        };
        let samples: Vec<Sample> = (0..60).map(sample).collect();
        for line in crawling(&axis, &samples).iter().flat_map(|chart| &chart.series) {
            let gap: Vec<usize> = (0..60).filter(|minute| line.values[*minute].is_none()).collect();
            assert_eq!(gap, Vec::from_iter(20..30), "{}", line.name);
        }
    }

    #[test]
    fn the_lines_of_instances_are_not_drawn_through_a_gap() {
        let start = Timestamp(1_699_920_000_000);
        let pauses = vec![(start + 20 * MINUTE, start + 30 * MINUTE)];
        let axis = Axis { period: Period::Hour, start, now: start + HOUR, pauses };
        let (software, version, count) = (String::from("mastodon"), String::new(), Some(9));
        let row = Population { at: start.0, software, version, instances: 3, users: 9 };
        let own = Figures {
            site_id: 1,
            at: start.0,
            software: None,
            version: None,
            title: None,
            open_registrations: None,
            users: count,
            active_users: count,
            posts: count,
        };
        let totals = populations(&axis, &[start.0].into(), &[row], |row| &row.software);
        let own = figures(&axis, &[own]).into_iter().flat_map(|chart| chart.series);
        let gaps: Vec<Vec<usize>> = (totals.into_iter().flatten().chain(own))
            .map(|line| (0..60).filter(|minute| line.values[*minute].is_none()).collect())
            .collect();
        assert_eq!(gaps, vec![Vec::from_iter(20..30); 5]);
    }
}
