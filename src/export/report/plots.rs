//! The plots of a report, as shapes with their places worked out. The page's style colours them.

use super::tables::curves;
use crate::measure::{Measurements, Pacing, SleepPoint, condition_name};
use crate::stats::Histogram;
use crate::text::one_line;
use crate::time::{MILLISECOND, Nanos, format_duration};

const WIDTH: f64 = 880.0;

#[derive(Default)]
pub struct Figure {
    pub caption: String,
    pub height: f64,
    pub paths: Vec<Path>,
    pub labels: Vec<Label>,
}

pub struct Path {
    pub class: &'static str,
    pub data: String,
}

pub struct Label {
    pub class: &'static str,
    pub x: f64,
    pub y: f64,
    pub text: String,
}

impl Figure {
    fn line(&mut self, class: &'static str, points: impl IntoIterator<Item = (f64, f64)>) {
        let points: Vec<_> = points.into_iter().map(|(x, y)| format!("{x:.1} {y:.1}")).collect();
        // Going to the first point twice makes a curve of one point a dot.
        if let Some(first) = points.first() {
            self.paths.push(Path { class, data: format!("M{first}L{}", points.join(" ")) });
        }
    }

    fn block(&mut self, class: &'static str, (left, right): (f64, f64), (top, foot): (f64, f64)) {
        let data = format!("M{left:.1} {foot:.1}V{top:.1}H{right:.1}V{foot:.1}Z");
        self.paths.push(Path { class, data });
    }

    fn label(&mut self, class: &'static str, (x, y): (f64, f64), text: &str) {
        let text = one_line(text).chars().take(40).collect();
        self.labels.push(Label { class, x: x.round(), y: y.round(), text });
    }
}

/// Where `value` falls between the ends of `to`, as it does between those of `from`.
fn scale(value: f64, from: (f64, f64), to: (f64, f64)) -> f64 {
    to.0 + (to.1 - to.0) * ((value - from.0) / (from.1 - from.0)).clamp(0.0, 1.0)
}

/// One histogram of frame times for each of the rows, which share a rate, stacked on one axis.
pub fn histograms<'a>(rows: impl Iterator<Item = &'a Pacing>, tolerance: Nanos) -> Option<Figure> {
    const ROW: f64 = 32.0;
    const ACROSS: (f64, f64) = (190.0, WIDTH - 70.0);

    let rows: Vec<_> = rows.filter(|row| !row.intervals_ns.is_empty()).collect();
    let period = rows.first()?.target_fps.period_ns();
    let bins = Histogram::centred(period, (2 * tolerance).max(MILLISECOND), 50);
    let x = |at: Nanos| scale(at as f64, (bins.start as f64, bins.end() as f64), ACROSS);
    let down = (20.0, 24.0 + ROW * rows.len() as f64);
    let mut figure = Figure {
        caption: format!(
            "Frame times in bins of {}, with counts on a log scale. The band is on time: \
             within {}. The figures at the sides count the frames off the axis.",
            format_duration(bins.bin_width as f64),
            format_duration(tolerance as f64)
        ),
        height: down.1 + 22.0,
        ..Figure::default()
    };
    figure.block("band", (x(period - tolerance), x(period + tolerance)), down);
    for tick in (-2..=2).map(|n| period + n * 25 * bins.bin_width).filter(|&tick| tick >= 0) {
        figure.line("grid", [(x(tick), down.0), (x(tick), down.1)]);
        figure.label("middle", (x(tick), down.1 + 16.0), &format!("{:.2} ms", tick as f64 / 1e6));
    }
    figure.label("end", (ACROSS.0 - 10.0, 12.0), "shorter");
    figure.label("middle", (x(period), 12.0), "target");
    figure.label("start", (ACROSS.1 + 10.0, 12.0), "longer");
    for (place, row) in rows.iter().enumerate() {
        let foot = down.0 + ROW * (place + 1) as f64;
        let counted = bins.clone().with(row.intervals_ns.iter().copied());
        let most = (row.intervals_ns.len() as f64).ln_1p();
        figure.line("grid", [(0.0, foot), (WIDTH, foot)]);
        for (middle, count) in counted.bins().filter(|(_, count)| *count > 0) {
            let top = scale((count as f64).ln_1p(), (0.0, most), (foot, foot - ROW + 4.0));
            figure.block("bar", (x(middle) - 2.6, x(middle) + 2.6), (top, foot));
        }
        figure.label("name", (0.0, foot - 8.0), &row.method);
        let sides =
            [("end off", ACROSS.0 - 10.0, counted.below), ("off", ACROSS.1 + 10.0, counted.above)];
        for (class, at, count) in sides.into_iter().filter(|side| side.2 > 0) {
            figure.label(class, (at, foot - 8.0), &count.to_string());
        }
    }
    Some(figure)
}

/// The error of each sleep against its length: a panel for each curve, all on the same log axes.
pub fn sleep_curves(run: &Measurements) -> Option<Figure> {
    const PANEL: (f64, f64) = (WIDTH / 3.0, 170.0);

    // The sign survives, since a sleep may end early.
    let log = |micros: f64| micros.abs().max(1.0).log10().copysign(micros);
    let range = |values: &dyn Fn(&SleepPoint) -> [f64; 2]| {
        let all = || run.sleep.iter().flat_map(values).map(log);
        let least = all().reduce(f64::min)?.floor();
        Some((least, all().reduce(f64::max)?.ceil().max(least + 1.0)))
    };
    let asked = range(&|point| [point.requested_us; 2])?;
    let errors = range(&|point| [point.error_us.p50, point.error_us.max])?;
    let decades = |(from, to): (f64, f64)| {
        let name = |power: i32| match power {
            0 => "±1 µs".to_owned(),
            _ => format_duration((10_f64.powi(power.abs()) * 1e3).copysign(power.into())),
        };
        (from as i32..=to as i32).map(move |power| (f64::from(power), name(power)))
    };
    let curves = curves(run);
    let mut figure = Figure {
        caption:
            "How late a sleep ends (up) against the length asked for (across), on log scales. \
                  The solid line is the median, and the dashed one the worst."
                .to_owned(),
        height: PANEL.1 * curves.len().div_ceil(3) as f64,
        ..Figure::default()
    };
    for (place, (primitive, load)) in curves.into_iter().enumerate() {
        let (left, top) = (PANEL.0 * (place % 3) as f64, PANEL.1 * (place / 3) as f64);
        let (across, up) =
            ((left + 52.0, left + PANEL.0 - 24.0), (top + PANEL.1 - 34.0, top + 28.0));
        figure.label(
            "name",
            (across.0, top + 16.0),
            &format!("{primitive}, {}", condition_name(load)),
        );
        for (power, name) in decades(errors) {
            let y = scale(power, errors, up);
            figure.line("grid", [(across.0, y), (across.1, y)]);
            figure.label("end", (across.0 - 6.0, y + 4.0), &name);
        }
        for (power, name) in decades(asked) {
            figure.label("middle", (scale(power, asked, across), up.0 + 16.0), &name);
        }
        let curve = run.curve(primitive, load);
        let at = |point: &SleepPoint, error: f64| {
            (scale(log(point.requested_us), asked, across), scale(log(error), errors, up))
        };
        figure.line("worst", curve.iter().map(|point| at(point, point.error_us.max)));
        figure.line("median", curve.iter().map(|point| at(point, point.error_us.p50)));
    }
    Some(figure)
}
