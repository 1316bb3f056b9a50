//! Plots as data. An output that cannot draw one leaves it out, so a table holds its figures too.

use super::events::Events;
use super::series::{Series, round_step};
use crate::base::duration::format_duration;
use crate::base::stats::Histogram;
use crate::game::picture::Picture;
use crate::library::limiter::{Family, Method};
use crate::library::time::Nanos;

#[derive(Debug, Clone, PartialEq)]
pub struct Plot {
    pub title: String,
    /// How to read it.
    pub caption: String,
    pub shape: Shape,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Shape {
    Histograms(Histograms),
    /// A game's frames with their hitches. Several are stacked, on the same axes.
    Game(Vec<Series<Picture>>),
    Chart(Chart),
    Events(Events),
}

/// Frame times around a target. The series share their bins.
#[derive(Debug, Clone, PartialEq)]
pub struct Histograms {
    pub series: Vec<Series<Histogram>>,
    pub target: Nanos,
    /// The reach of the band that is on time.
    pub tolerance: Nanos,
}

/// Lines and points. A series of one point has its name beside it.
#[derive(Debug, Clone, PartialEq)]
pub struct Chart {
    pub axes: [Axis; 2],
    pub series: Vec<Series<Vec<[f64; 2]>>>,
    /// The series that stands out.
    pub chosen: Option<usize>,
    /// What the colours mean, where they do not stand for one series each.
    pub legend: Vec<(usize, &'static str)>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Axis {
    /// Microseconds, from zero.
    Time,
    /// Microseconds. A log scale has no zero, so what is too small to matter sits on its floor.
    LogTime,
    LogPercent,
    /// A percentile of at most this many samples. Each further nine gets the same width.
    Percentile(u64),
}

impl Plot {
    pub fn new(title: impl Into<String>, caption: impl Into<String>, shape: Shape) -> Self {
        Self { title: title.into(), caption: caption.into(), shape }
    }

    /// The timelines of games, each with its name. A lone one needs no name.
    pub fn of_game(pictures: impl IntoIterator<Item = (String, Picture)>) -> Self {
        let series = pictures.into_iter().map(|(name, picture)| Series::new(&name, 0, picture));
        let caption =
            "How long each frame took. A low, flat line is smooth, and each dot is a hitch.";
        Self::new("Timeline", caption, Shape::Game(series.collect()))
    }

    pub(super) fn is_empty(&self) -> bool {
        match &self.shape {
            Shape::Histograms(histograms) => histograms.series.is_empty(),
            Shape::Game(series) => series.is_empty(),
            Shape::Events(events) => events.series.is_empty(),
            Shape::Chart(chart) => chart.series.iter().all(|series| series.data.is_empty()),
        }
    }
}

impl Chart {
    pub fn new(axes: [Axis; 2], series: Vec<Series<Vec<[f64; 2]>>>) -> Self {
        Self { axes, series, chosen: None, legend: Vec::new() }
    }

    pub fn place(&self, point: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| self.axes[axis].place(point[axis]))
    }

    /// The places that an axis must show: every point, with some room, and two marks at least.
    pub fn bounds(&self, axis: usize) -> [f64; 2] {
        let points = self.series.iter().flat_map(|series| &series.data);
        let places = points.map(|point| self.axes[axis].place(point[axis]));
        let (low, high) = places.fold((f64::MAX, f64::MIN), |(a, b), at| (a.min(at), b.max(at)));
        let (low, high) = match self.axes[axis] {
            Axis::Time => (low.min(0.0), high.max(low + 1.0)),
            Axis::Percentile(_) => (low, high.max(1.0)),
            Axis::LogTime | Axis::LogPercent => (low.floor(), high.max(low.floor() + 1.0)),
        };
        [low - 0.04 * (high - low), high + 0.1 * (high - low)]
    }

    /// The colours with their meanings.
    pub fn key(&self) -> Vec<(usize, String)> {
        if self.legend.is_empty() {
            return self.series.iter().map(|series| (series.colour, series.name.clone())).collect();
        }
        self.legend.iter().map(|&(colour, meaning)| (colour, meaning.to_owned())).collect()
    }
}

impl Axis {
    fn place(self, value: f64) -> f64 {
        match self {
            Self::Time => value,
            Self::LogTime => value.max(0.1).log10(),
            Self::LogPercent => value.max(0.01).log10(),
            Self::Percentile(samples) => -(1.0 - value / 100.0).max(0.5 / samples as f64).log10(),
        }
    }

    /// The value at a place, with its unit.
    pub fn label(self, place: f64) -> String {
        let rounded = |percent: f64| format!("{}%", (percent * 1e3).round() / 1e3);
        match self {
            Self::Time => format_duration(place * 1e3),
            Self::LogTime => format_duration(10_f64.powf(place) * 1e3),
            Self::LogPercent => rounded(10_f64.powf(place)),
            Self::Percentile(_) => rounded(100.0 - 100.0 / 10_f64.powf(place)),
        }
    }

    /// A few round places between the bounds.
    pub fn marks(self, [low, high]: [f64; 2]) -> Vec<f64> {
        let step = match self {
            Self::Time => round_step((high - low) / 5.0),
            _ => ((high - low) / 7.0).ceil(),
        };
        let round = ((low / step).ceil() as i64..=(high / step).floor() as i64).take(12);
        let median = matches!(self, Self::Percentile(_)).then_some(2_f64.log10());
        median.into_iter().chain(round.map(|count| count as f64 * step)).collect()
    }
}

/// The name of each `Family` of methods, in their order, which is that of their colours.
pub const FAMILIES: [&str; 4] =
    ["learns the machine", "never sleeps", "only sleeps", "sleeps, then spins"];

/// A method's colour everywhere. There are more methods than colours, so each family has one.
pub fn method_colour(id: &str) -> usize {
    id.parse().map_or(Family::OnlySleeps, Method::family) as usize
}

/// Finds room for labels, each given as its point and its size, within `[left, top, right, bottom]`.
/// Gives the top left corner of each, or none where there is no room. Earlier ones get nearer places.
pub fn place_labels(labels: &[([f32; 2], [f32; 2])], area: [f32; 4]) -> Vec<Option<[f32; 2]>> {
    let mut taken: Vec<[f32; 4]> =
        labels.iter().map(|&([x, y], _)| [x - 5.0, y - 5.0, x + 5.0, y + 5.0]).collect();
    let place = |&([x, y], [width, height]): &([f32; 2], [f32; 2])| {
        let rows = (0..9_u8).flat_map(|row| [-1.0, 1.0].map(|way| way * f32::from(row) * height));
        let corners =
            rows.flat_map(|up| [x + 11.0, x - 11.0 - width].map(|x| [x, y + up - height / 2.0]));
        let free = corners.map(|[x, y]| [x, y, x + width, y + height - 1.0]).find(|new| {
            let inside =
                (0..2).all(|axis| new[axis] >= area[axis] && new[axis + 2] <= area[axis + 2]);
            let apart =
                |old: &[f32; 4]| (0..2).any(|at| new[at] >= old[at + 2] || old[at] >= new[at + 2]);
            inside && taken.iter().all(apart)
        })?;
        taken.push(free);
        Some([free[0], free[1]])
    };
    labels.iter().map(place).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_of_one_crowded_spot_all_get_room_of_their_own() {
        let labels = [([200.0, 100.0], [80.0, 14.0]); 8];
        let placed = place_labels(&labels, [0.0, 0.0, 400.0, 200.0]);
        let corners: Vec<[f32; 2]> = placed.into_iter().map(Option::unwrap).collect();
        for (at, a) in corners.iter().enumerate() {
            let apart = |b: &[f32; 2]| (a[0] - b[0]).abs() >= 80.0 || (a[1] - b[1]).abs() >= 13.0;
            assert!(corners[..at].iter().all(apart), "{corners:?}");
        }
    }
}
