//! The display's refresh rate, where it was given or where the log's display times prove it.

use std::ops::Range;

use super::lengths::{USUAL_RATES, is_near, mean, typical};
use super::play::Play;
use crate::base::frames::total;
use crate::base::stats::float_median;
use crate::game::capture::Excerpt;
use crate::library::time::{Nanos, Rate};

/// The frames in one test. They must be enough for frames of nearly one length to drift off a grid.
const TESTED: usize = 120;
/// Displays that have none of the rates that games are capped at.
const OTHER_DISPLAYS: [f64; 11] =
    [70.0, 85.0, 95.0, 155.0, 160.0, 170.0, 175.0, 180.0, 250.0, 280.0, 480.0];

#[derive(Debug, Clone, Copy)]
pub struct Refresh {
    pub hz: Rate,
    /// Whether pictures change only at its refreshes. With variable refresh or tearing they do not.
    pub is_fixed: bool,
    /// Whether the display times of play show that. Otherwise it is only what the person said.
    pub is_seen: bool,
}

impl Refresh {
    pub fn of(excerpt: &Excerpt<'_>, play: &Play<'_>) -> Option<Self> {
        let (frames, given) = (play.frames, excerpt.intent.display);
        if play.displayed.is_empty() {
            return Some(Self { hz: given.hz?, is_fixed: !given.vrr, is_seen: false });
        }
        let test = |places: Range<usize>| {
            let shown = &frames.displayed()[frames.displayed_of(&places)];
            proven_period(&frames.intervals()[places], shown, given.fixed_hz())
        };
        let in_play: Vec<Option<f64>> = pieces(play.stretches()).map(test).collect();
        let seen: Vec<f64> = in_play.iter().flatten().copied().collect();
        let is_seen = !seen.is_empty() && seen.len() * 2 >= in_play.len();
        // The compositor keeps the display's full rate, also while it only shows an overlay.
        let inner = frames.composed.iter().map(|it| it.start + 5..it.end.saturating_sub(5));
        let composed: Vec<_> = inner.filter(|it| it.start < it.end).collect();
        let periods = if is_seen { seen } else { pieces(&composed).filter_map(test).collect() };
        let period = float_median(periods.clone()).filter(|&period| {
            periods.iter().filter(|&&it| is_near(it, period, 0.005)).count() * 5
                >= periods.len() * 4
        });
        // The log's clock and the display's differ by about a twentieth of a percent.
        let rounded = |hz: f64| {
            Some(hz.round())
                .filter(|&it| is_near(it, hz, 0.0005))
                .unwrap_or((hz * 100.0).round() / 100.0)
        };
        let proven = period.and_then(|period| Rate::try_from(rounded(1e9 / period)).ok());
        let agrees = |hz: &Rate| proven.is_none_or(|it| is_near(it.as_f64(), hz.as_f64(), 0.005));
        let is_seen = is_seen && proven.is_some();
        Some(Self { hz: given.hz.filter(agrees).or(proven)?, is_fixed: is_seen, is_seen })
    }

    pub fn hz(self) -> f64 {
        (self.hz.as_f64() * 100.0).round() / 100.0
    }

    pub fn period(self) -> f64 {
        1e9 / self.hz.as_f64()
    }
}

/// At most forty runs of frames, picked evenly from these stretches.
fn pieces(stretches: &[Range<usize>]) -> impl Iterator<Item = Range<usize>> {
    let all = stretches.iter().flat_map(|stretch| {
        stretch.clone().step_by(TESTED).map(|from| from..stretch.end.min(from + TESTED))
    });
    let all = all.filter(|piece| piece.len() >= 24);
    all.clone().step_by(all.count() / 40 + 1)
}

/// The period of the grid on which these pictures changed, if the display made that grid. A game
/// that runs evenly makes one too, and then nothing is proven, unless that rate was `given`.
fn proven_period(presented: &[Nanos], shown: &[Nanos], given: Option<Rate>) -> Option<f64> {
    let usual = Some(typical(shown)).filter(|_| shown.len() >= 20)?;
    if let Some(period) = given.and_then(|hz| grid(shown, 1e9 / hz.as_f64())) {
        return Some(period);
    }
    let mut guesses = (1..=12).map(|count| usual / f64::from(count)).filter(|guess| *guess > 1.9e6);
    let period = guesses.find_map(|guess| grid(shown, guess))?;
    let is_off_grid = |frame: f64| {
        let refreshes = frame / period;
        refreshes < 0.5 || !is_near(refreshes, refreshes.round(), 0.006)
    };
    let is_a_displays = USUAL_RATES
        .into_iter()
        .chain(OTHER_DISPLAYS)
        .any(|hz| hz >= 48.0 && is_near(period * hz, 1e9, 0.004));
    (is_a_displays && is_off_grid(mean(presented)) && is_off_grid(typical(presented)))
        .then_some(period)
}

/// The period near `guess` of a clock on whose ticks nearly all of these intervals end.
pub fn grid(intervals: &[Nanos], guess: f64) -> Option<f64> {
    let ticks = |length: f64, period: f64| (length / period).round();
    let count: f64 = intervals.iter().map(|&interval| ticks(interval as f64, guess)).sum();
    let period = Some(total(intervals) / count).filter(|&period| is_near(period, guess, 0.02))?;
    let ends = intervals.iter().scan(0.0, |now, &interval| {
        *now += interval as f64;
        Some(*now - ticks(*now, period) * period)
    });
    let misses: Vec<f64> = ends.collect();
    let centre = float_median(misses.clone())?;
    let reach = (0.1 * period).min(0.5e6);
    let on_time = misses.iter().filter(|miss| (*miss - centre).abs() < reach).count();
    (on_time * 10 >= misses.len() * 9).then_some(period)
}
