//! Turns stored history into charts.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use app::operator::chart::{Chart, Series};
use protocol::Timestamp;
use store::{Figures, Population, Sample};

use super::period::Axis;

/// More lines than these, and one for the rest, cannot be told apart.
const MOST_LINES: usize = 5;

/// The dashboard's charts. `samples` are in order of time.
pub(super) fn crawling(axis: &Axis, samples: &[Sample]) -> Vec<Chart> {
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
    // The sample under way covers less time, but a few seconds would make a wild rate.
    let minutes = |sample: &Sample| {
        let covered = axis.now.since(Timestamp(sample.at));
        covered.clamp(Duration::from_secs(15), axis.period.sample_step()).as_secs_f64() / 60.0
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
        axis.chart("From edit to river", "seconds", vec![delay]),
    ]
}

/// One line for each of the largest groups. A group that is missing from a count stood at zero,
/// which makes the cliff, and groups are ranked by their peak so that a dead one stays in view.
pub(super) fn populations(
    axis: &Axis,
    counted_at: &BTreeSet<i64>,
    rows: &[Population],
    name: fn(&Population) -> &str,
    figure: fn(&Population) -> i64,
) -> Vec<Series> {
    let mut groups: BTreeMap<&str, BTreeMap<i64, i64>> = BTreeMap::new();
    for row in rows {
        groups.entry(name(row)).or_default().insert(row.at, figure(row));
    }
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by_cached_key(|(_, counts)| Reverse(counts.values().max().copied()));
    let moments: Vec<_> =
        axis.steps().map(|(_, to)| counted_at.range(..to.0).next_back()).collect();
    let line = |name: &str, groups: &[(&str, BTreeMap<i64, i64>)]| {
        let total = |at| groups.iter().filter_map(|(_, counts)| counts.get(at)).sum::<i64>() as f64;
        Series { name: name.into(), values: moments.iter().map(|at| at.map(total)).collect() }
    };
    let (largest, rest) = groups.split_at(groups.len().min(MOST_LINES));
    let named = largest.chunks(1).map(|group| match group[0].0 {
        "" => line("unknown", group),
        name => line(name, group),
    });
    named.chain((!rest.is_empty()).then(|| line("all others", rest))).collect()
}

/// One instance's counts. `history` has the newest first.
pub(super) fn figures(axis: &Axis, history: &[Figures]) -> Vec<Chart> {
    let line = |name: &str, figure: fn(&Figures) -> Option<i64>| {
        let value = |(_, to): (_, Timestamp)| {
            let count = figure(history.iter().find(|figures| figures.at < to.0)?)?;
            (count >= 0).then_some(count as f64)
        };
        Series { name: name.into(), values: axis.steps().map(value).collect() }
    };
    let users = vec![line("all", |it| it.users), line("active this month", |it| it.active_users)];
    vec![
        axis.chart("Users", "accounts", users),
        axis.chart("Posts", "local posts", vec![line("posts", |it| it.posts)]),
    ]
}
