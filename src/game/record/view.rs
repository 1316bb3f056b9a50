//! The last seconds of a running game, ready to draw.

use std::collections::{HashMap, VecDeque};

use super::LiveFrame;
use crate::base::frames::{Distribution, Evenness, FrameFigures};
use crate::base::stats::Histogram;
use crate::library::time::{Nanos, Rate, SECOND};

/// The time on show.
const SPAN: Nanos = 5 * SECOND;
const MOST_BARS: usize = 150;

#[derive(Debug, Clone, PartialEq)]
pub struct LiveView {
    /// The cap on the newest frame.
    pub cap: Option<Rate>,
    /// The seconds on show, counted from the first frame.
    pub span: [f64; 2],
    pub bars: Vec<Bar>,
    /// These three are of the frames under that cap.
    pub figures: FrameFigures,
    pub step_ms: Option<f64>,
    pub histogram: Histogram,
}

/// A stretch of time, and the longest frame in it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bar {
    pub span: [f64; 2],
    pub longest: LiveFrame,
}

impl LiveView {
    /// The view of the window that presents most often. None before the first frame.
    pub fn of(frames: &VecDeque<LiveFrame>) -> Option<Self> {
        let end = frames.back()?.end;
        let recent = frames.iter().filter(|frame| frame.end > end - SPAN);
        let mut counts = HashMap::<u64, usize>::new();
        recent.clone().for_each(|frame| *counts.entry(frame.window).or_default() += 1);
        let (window, _) = counts.into_iter().max_by_key(|&(window, count)| (count, window))?;
        let shown: Vec<LiveFrame> = recent.filter(|it| it.window == window).copied().collect();
        let seconds = |time: Nanos| time as f64 / SECOND as f64;
        let bars = shown.chunks(shown.len().div_ceil(MOST_BARS)).filter_map(|run| {
            let span = [run[0].end - run[0].interval, run.last()?.end].map(seconds);
            Some(Bar { span, longest: *run.iter().max_by_key(|frame| frame.interval)? })
        });
        let cap = shown.last()?.cap;
        let alike: Vec<Nanos> =
            shown.iter().filter(|it| it.cap == cap).map(|it| it.interval).collect();
        Some(Self {
            cap,
            span: [end.max(SPAN) - SPAN, end.max(SPAN)].map(seconds),
            bars: bars.collect(),
            figures: FrameFigures::of(&alike)?,
            step_ms: Evenness::of(&alike).map(|evenness| evenness.step_ms),
            histogram: Distribution::of(&alike, 12).histogram,
        })
    }
}
