//! A column's numbers, and what only all of them together can tell: whether a comma groups
//! thousands, whether they are timestamps, their unit, and whether a zero is a frame.

use super::frame_numbers::{FrameNumbers, Gaps};
use super::names::Meaning;
use crate::base::frames::clock_step;
use crate::base::stats::float_median;
use crate::game::capture::{Unit, number};
use crate::library::time::Nanos;

/// No game's usual frame is shorter, so `17,053` microseconds are not seventeen.
const SHORTEST_LIKELY_US: f64 = 200.0;

#[derive(Default)]
pub struct Values {
    /// A row that could not be read is NaN.
    numbers: Vec<f64>,
    /// The places of cells such as `17,053`, which were read as decimals: with a comma, and with
    /// a point.
    doubtful: [Vec<u32>; 2],
    /// Whether some cell shows that the comma, or the point, is not the decimal mark.
    groups: [bool; 2],
    /// One for each value, or none at all.
    pub frame_numbers: FrameNumbers,
}

/// A column as frames.
pub struct Settled {
    pub frames: Vec<Nanos>,
    pub unit: Unit,
    /// Whether zeros are among the frames, or among the timestamps.
    pub keeps_zeros: bool,
    /// Whether the frame numbers show that many frames have no row.
    pub is_sampled: bool,
    /// The values that gave no frame.
    pub unread: usize,
    pub warnings: Vec<String>,
}

impl Values {
    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    pub fn push(&mut self, value: f64, cell: &[u8]) {
        let is_mark = |byte: &u8| b",.".contains(byte);
        if let Some(at) = cell.iter().rposition(is_mark).filter(|_| !value.is_nan()) {
            let kind = usize::from(cell[at] == b'.');
            let digits = |part: &[u8]| part.iter().all(u8::is_ascii_digit);
            let may_group = cell.len() - at == 4 && (1..=3).contains(&at) && cell[0] != b'0';
            if cell[..at].contains(&cell[at]) {
                self.groups[kind] = true;
            } else if may_group && digits(&cell[..at]) && digits(&cell[at + 1..]) {
                self.doubtful[kind].push(self.numbers.len() as u32);
            } else {
                self.groups[1 - kind] = true;
            }
        }
        self.numbers.push(value);
    }

    pub fn settle(mut self, meaning: Meaning, unit: Option<Unit>) -> Settled {
        self.restore_thousands(unit);
        let mut warnings = Vec::new();
        let are_timestamps = self.are_timestamps(meaning);
        let gaps = self.frame_numbers.gaps();
        let is_sampled = matches!(gaps, Gaps::Many);
        if are_timestamps {
            let steps = self.numbers.array_windows().map(|[before, now]| now - before);
            self.numbers = steps.collect();
            let meaning = if is_sampled {
                for (time, frames) in self.numbers.iter_mut().zip(self.frame_numbers.steps()) {
                    *time = if frames >= 1.0 { *time / frames } else { f64::NAN };
                }
                "Each sample is the mean frame time from one row to the next."
            } else {
                "Each frame is the time from one row to the next."
            };
            warnings
                .push(format!("The values only rise, so they were read as timestamps. {meaning}"));
        }
        if let Gaps::Few(count) = gaps {
            // A game that skips frames numbers them this way too, so a long frame here may be real.
            let effect = if are_timestamps {
                "The time across a gap counts as one frame. If the log only lost those rows, that \
                 long frame is not real."
            } else {
                "The frames that have no row were not judged."
            };
            let gaps = if count == 1 { "gap" } else { "gaps" };
            warnings.push(format!("The frame numbers have {count} {gaps}. {effect}"));
        }
        self.numbers.retain(|value| !value.is_nan());
        let unit = unit.unwrap_or_else(|| {
            let unit = self.guess_unit();
            warnings.extend((unit != Unit::Milliseconds).then(|| {
                format!(
                    "The column names no unit, and was read in {unit} from the size of its \
                     values. To set the unit, use --unit or a header such as frametime_ms."
                )
            }));
            unit
        });
        let zero = |value: f64| (value == 0.0).then_some(0);
        let frame = |value: &f64| zero(*value).or(number::frame_time(*value, unit.nanos()));
        let mut frames: Vec<Nanos> = self.numbers.iter().filter_map(frame).collect();
        let mut unread = self.numbers.len() - frames.len();
        let zeros_are_frames = are_zeros_frames(&frames);
        if !zeros_are_frames {
            frames.retain(|&frame| frame > 0);
            // Zeros in the file were counted as their rows came.
            unread = if are_timestamps { self.numbers.len() - frames.len() } else { unread };
        }
        let keeps_zeros = zeros_are_frames || are_timestamps;
        Settled { frames, unit, keeps_zeros, is_sampled, unread, warnings }
    }

    fn restore_thousands(&mut self, unit: Option<Unit>) {
        for (places, groups) in self.doubtful.iter().zip(self.groups) {
            let usual = || {
                let values: Vec<f64> = places.iter().map(|&at| self.numbers[at as usize]).collect();
                // The frames of timestamps are their steps.
                let steps = values.array_windows().map(|[before, now]| now - before);
                let rises = values.len() > 10 && steps.clone().all(|step| step > 0.0);
                float_median(if rises { steps.collect() } else { values })
            };
            let too_short = match unit {
                Some(Unit::Nanoseconds) => true,
                Some(Unit::Microseconds) => usual().is_some_and(|us| us < SHORTEST_LIKELY_US),
                _ => false,
            };
            if groups || too_short {
                for &at in places {
                    self.numbers[at as usize] = (self.numbers[at as usize] * 1e3).round();
                }
            }
        }
    }

    fn are_timestamps(&self, meaning: Meaning) -> bool {
        let known = || self.numbers.iter().filter(|value| !value.is_nan());
        let pairs = || known().zip(known().skip(1));
        let steps = pairs().count();
        let rises = pairs().filter(|(before, now)| now > before).count();
        // A clock may start again now and then, as where logs were joined.
        let rising = pairs().filter(|(before, now)| now < before).count() * 100 <= steps;
        let spread =
            known().next_back().zip(known().nth(1)).map_or(0.0, |(last, early)| last / early);
        rising
            && match meaning {
                Meaning::Timestamp => rises > 0,
                // Frames that grow steadily slower only rise too, but not as far.
                Meaning::FrameTime | Meaning::DeltaTime => rises * 4 > steps && spread > 20.0,
                Meaning::Span => rises * 4 > steps && rises >= 10,
            }
    }

    /// The unit in which the median is a likely frame time. Milliseconds get the benefit of the
    /// doubt.
    fn guess_unit(&self) -> Unit {
        let positive = self.numbers.iter().copied().filter(|value| *value > 0.0);
        match float_median(positive.collect()).unwrap_or(1.0) {
            ..0.11 => Unit::Seconds,
            ..=1e3 => Unit::Milliseconds,
            ..=5e5 => Unit::Microseconds,
            _ => Unit::Nanoseconds,
        }
    }
}

/// A frame can last no time only on a clock whose step is about as long as the frames are.
fn are_zeros_frames(frames: &[Nanos]) -> bool {
    frames.contains(&0)
        && clock_step(frames).is_some_and(|step| {
            let steps =
                |most: f64| frames.iter().filter(|&&f| f > 0 && f as f64 <= most * step).count();
            steps(2.5) * 2 > steps(f64::INFINITY)
        })
}
