//! Line charts in SVG. Only the lines stretch with the page: the text keeps its size.

use model::text::grouped;
use std::fmt::Write as _;

use leptos::prelude::*;

const GRID_LINES: u32 = 4;

#[derive(Clone, Debug)]
pub struct Chart {
    pub title: String,
    pub unit: &'static str,
    /// Labels spread evenly along the time axis.
    pub ticks: Vec<String>,
    pub series: Vec<Series>,
    /// The start and end of each pause of the crawler, as fractions of the time axis.
    pub pauses: Vec<(f64, f64)>,
}

#[derive(Clone, Debug)]
pub struct Series {
    pub name: String,
    /// The values, spread evenly along the time axis. `None` leaves a gap.
    pub values: Vec<Option<f64>>,
}

pub(crate) fn charts(charts: Vec<Chart>) -> AnyView {
    view! { <div class="charts">{charts.into_iter().map(Chart::view).collect_view()}</div> }
        .into_any()
}

impl Chart {
    fn view(self) -> AnyView {
        let values = || self.series.iter().flat_map(|series| series.values.iter().flatten());
        let step = grid_step(values().fold(0.0, |most, value| value.max(most)));
        let top = step * f64::from(GRID_LINES);
        let grid = (0..=GRID_LINES).map(|line| {
            let y = percent(1.0 - f64::from(line) / f64::from(GRID_LINES));
            let y1 = y.clone();
            let y2 = y.clone();
            let label = compact(step * f64::from(line));
            view! {
                <line class="grid" x1="0" x2="100%" y1=y1 y2=y2 />
                <text x="-6" y=y dy="4" text-anchor="end">{label}</text>
            }
        });
        let last_tick = self.ticks.len().max(2) - 1;
        let ticks = self.ticks.iter().cloned().enumerate().map(|(index, label)| {
            let anchor = if index == last_tick { "end" } else { "middle" };
            let x = percent(index as f64 / last_tick as f64);
            view! { <text x=x y="100%" dy="17" text-anchor=anchor>{label}</text> }
        });
        let pauses = self.pauses.iter().map(|&(from, to)| {
            let width = (to - from).max(0.006);
            let (x, width) = (percent(from.min(1.0 - width)), percent(width));
            view! { <rect class="pause" x=x width=width height="100%" /> }
        });
        let lines = self.series.iter().enumerate().rev().map(|(index, series)| {
            view! { <path class=format!("series series-{index}") d=series.path(top) /> }
        });
        let ends = self.series.iter().enumerate().rev().filter_map(|(index, series)| {
            let (x, y) = series.end(top)?;
            let class = format!("end series-{index}");
            let cx = percent(x);
            let cy = percent(y);
            Some(view! { <circle class=class cx=cx cy=cy r="1.5" /> })
        });
        let legend = self.series.iter().enumerate().map(|(index, series)| {
            let name = series.name.clone();
            let latest = series.latest().map(figure);
            view! {
                <li>
                    <svg width="22" height="8" aria-hidden="true">
                        <path class=format!("series series-{index}") d="M2 4H20" />
                    </svg>
                    <span>{name} " " <b>{latest}</b></span>
                </li>
            }
        });
        let grid = grid.collect_view();
        let ticks = ticks.collect_view();
        let pauses = pauses.collect_view();
        let lines = lines.collect_view();
        let ends = ends.collect_view();
        let legend = legend.collect_view();
        let no_data = values().next().is_none().then(|| {
            view! { <text x="50%" y="40%" text-anchor="middle">"Nothing in this period yet"</text> }
        });
        let shading = (!self.pauses.is_empty()).then(|| {
            view! {
                <li>
                    <svg width="14" height="12" aria-hidden="true">
                        <rect class="pause" width="14" height="12" />
                    </svg>
                    "paused"
                </li>
            }
        });
        let description = self.description();
        view! {
            <figure class="chart">
                <figcaption><b>{self.title}</b> " " <span>{format!("({})", self.unit)}</span></figcaption>
                <div class="plot">
                    <svg role="img" aria-label=description>
                        {pauses} {grid} {ticks} {no_data}
                        <svg viewBox="0 0 1000 1000" preserveAspectRatio="none">{lines}</svg>
                        {ends}
                    </svg>
                </div>
                <ul class="legend">{legend} {shading}</ul>
            </figure>
        }
        .into_any()
    }

    fn description(&self) -> String {
        let in_words = |series: &Series| {
            let peak = series.values.iter().flatten().copied().reduce(f64::max)?;
            let (latest, peak) = (figure(series.latest()?), figure(peak));
            Some(format!(" {}: latest {latest}, highest {peak}.", series.name))
        };
        let series: String = self.series.iter().filter_map(in_words).collect();
        format!("{}, {}.{series}", self.title, self.unit)
    }
}

impl Series {
    fn latest(&self) -> Option<f64> {
        self.values.iter().rev().find_map(|value| *value)
    }

    /// Returns where the latest value is drawn, as fractions of the width and the height.
    fn end(&self, top: f64) -> Option<(f64, f64)> {
        let index = self.values.iter().rposition(Option::is_some)?;
        Some((index as f64 / (self.values.len().max(2) - 1) as f64, 1.0 - self.latest()? / top))
    }

    /// Returns the SVG path. Each run starts with a line of no length, so that a lone value shows
    /// as a dot.
    fn path(&self, top: f64) -> String {
        let last = (self.values.len().max(2) - 1) as f64;
        let mut path = String::new();
        let mut is_drawing = false;
        for (index, value) in self.values.iter().enumerate() {
            if let Some(value) = value {
                let (x, y) = (1000.0 * index as f64 / last, 1000.0 * (1.0 - value / top));
                let (command, dot) = if is_drawing { ('L', "") } else { ('M', "h0") };
                _ = write!(path, "{command}{x:.0} {y:.0}{dot}");
            }
            is_drawing = value.is_some();
        }
        path
    }
}

/// Returns a round, whole step with which the grid reaches `highest`.
fn grid_step(highest: f64) -> f64 {
    let least = (highest / f64::from(GRID_LINES)).max(1.0);
    let magnitude = 10_f64.powi(least.log10().floor() as i32);
    let mut steps = [1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 7.5].into_iter().map(|n| n * magnitude);
    steps.find(|step| *step >= least && step.fract() == 0.0).unwrap_or(10.0 * magnitude)
}

fn percent(share: f64) -> String {
    format!("{:.2}%", share * 100.0)
}

fn compact(value: f64) -> String {
    match value {
        1e9.. => format!("{}G", value / 1e9),
        1e6.. => format!("{}M", value / 1e6),
        1e3.. => format!("{}k", value / 1e3),
        _ => value.to_string(),
    }
}

fn figure(value: f64) -> String {
    if value < 10.0 && value.fract() != 0.0 {
        format!("{value:.1}")
    } else {
        grouped(value.round() as i64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grid_reaches_the_highest_value_without_wasting_half_the_height() {
        for highest in (4..20_000).map(f64::from) {
            let top = grid_step(highest) * f64::from(GRID_LINES);
            assert!(top >= highest && top < 2.0 * highest, "{top} for {highest}");
        }
    }

    #[test]
    fn a_missing_value_is_a_gap_and_not_a_zero() {
        let values = vec![Some(4.0), Some(2.0), None, None, Some(0.0)];
        let series = Series { name: "up".into(), values };
        assert_eq!(series.path(4.0), "M0 0h0L250 500M1000 1000h0");
    }
}
