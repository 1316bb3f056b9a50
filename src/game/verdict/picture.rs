//! The picture of a judged stream, with the lanes that explain its verdict.

use super::analysis::Analysis;
use super::lengths::Starts;
use super::limit::LimitedBy;
use crate::base::finding::Kind;
use crate::base::frames::Sensor;
use crate::game::capture::{Capture, Series};
use crate::game::picture::{FramePart, Mark, Picture, Shade};

/// From this many seconds on, the frames are too dense to show how the rate moves.
const LONG_LOG_S: f64 = 120.0;

impl Analysis {
    /// None for a log that does not hold every frame.
    pub fn picture(&self, capture: &Capture) -> Option<Picture> {
        let excerpt =
            capture.excerpt(self.selection).ok().filter(|_| capture.sampling.is_none())?;
        let (frames, judged) = (&excerpt.stream.frames, &self.judgement);
        let (starts, first) = (Starts::of(frames.intervals()), excerpt.first - excerpt.start_up);
        // Where only the screen is uneven, the presented frames would show nothing.
        let is_uneven = judged.rhythm.as_ref().is_some_and(|rhythm| rhythm.is_uneven);
        let is_judged_on_screen = judged.judged_series == Some(Series::Displayed.id());
        let on_screen = excerpt.series == Series::Displayed
            || (is_judged_on_screen && (is_uneven || excerpt.generated));
        let presented = &frames.intervals()[first..excerpt.places().end];
        let intervals = if on_screen { excerpt.displayed } else { presented };
        let marks = judged.hitches.list.iter().map(|hitch| Mark {
            at_s: hitch.at_s,
            length_ms: hitch.length_ms,
            cause: hitch.cause,
            detail: hitch.detail.clone(),
            ..Mark::default()
        });
        let shades = judged.left_out.iter().map(|part| Shade {
            from_s: part.from_s,
            to_s: part.to_s,
            why: part.why.to_string(),
        });
        let mut picture =
            Picture::of(intervals, starts.seconds(first), marks.collect(), shades.collect());
        let all = &judged.hitches.list;
        for mark in &mut picture.hitches {
            let hitch = &all[all.partition_point(|hitch| hitch.at_s < mark.at_s)];
            mark.parts = FramePart::all_of(frames, hitch.longest);
        }
        let found = |kind| judged.findings.iter().find(|found| found.is(kind));
        let (heat, slows) = (found(Kind::Throttling), found(Kind::Slowdown).is_some());
        if heat.is_none() && (slows || picture.to_s - picture.from_s >= LONG_LOG_S) {
            picture.add_rate(intervals);
        }
        let lanes: &[_] =
            match heat.map(|found| found.figures.get("chip").is_some_and(|it| it == "GPU")) {
                Some(true) => &[
                    ("GPU clock", "MHz", Sensor::GpuClock),
                    ("GPU heat", "°C", Sensor::GpuTemperature),
                ],
                Some(false) => &[
                    ("CPU clock", "MHz", Sensor::CpuClock),
                    ("CPU heat", "°C", Sensor::CpuTemperature),
                ],
                None if slows || matches!(judged.limited_by, LimitedBy::Gpu | LimitedBy::Cpu) => {
                    &[("GPU load", "%", Sensor::GpuLoad)]
                }
                None => &[],
            };
        for &(name, unit, sensor) in lanes {
            let readings = frames.sensors.iter();
            let samples = readings
                .filter_map(|it| Some((starts.seconds(it.place as usize), it.get(sensor)?)));
            picture.add_lane(name, unit, samples);
        }
        Some(picture)
    }
}
