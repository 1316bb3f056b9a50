//! The part of a capture that is looked at: one stream, one series, and a stretch of time.

use std::str::FromStr;

use super::{Capture, Format, HoldUp, Intent, Stream};
use crate::base::duration::{format_duration, parse_duration};
use crate::base::frames::{clock_step, total};
use crate::library::time::{Nanos, SECOND};

/// Which of a stream's two sets of intervals.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Series {
    /// As the game handed its frames over.
    #[default]
    Presented,
    /// As they reached the screen.
    Displayed,
}

impl Series {
    pub fn id(self) -> &'static str {
        self.into()
    }
}

/// A stretch of a stream, on the clock that its own frame times add up to.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Range {
    pub from: Nanos,
    /// None is the end of the stream.
    pub to: Option<Nanos>,
}

impl Range {
    /// As it would be typed.
    pub fn typed(self) -> String {
        let seconds = |nanos: Nanos| format!("{}s", nanos as f64 / SECOND as f64);
        format!("{}..{}", seconds(self.from), self.to.map(seconds).unwrap_or_default())
    }

    /// The places of the frames that lie wholly inside, so that a hitch on the edge is left out.
    fn places(self, intervals: &[Nanos]) -> std::ops::Range<usize> {
        let (mut start, mut end, mut now) = (0, 0, 0);
        for &interval in intervals {
            start += usize::from(now < self.from);
            now = interval.saturating_add(now);
            end += usize::from(self.to.is_none_or(|to| now <= to));
        }
        start..end.max(start)
    }
}

/// Reads `10s..2min`, `10s..` or `..90`. A bare number is seconds.
impl FromStr for Range {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = if text.trim().is_empty() { ".." } else { text };
        let (from, to) =
            text.split_once("..").ok_or("a range is FROM..TO, such as 10s..60s or 10s..")?;
        let end = |text: &str| match text.trim() {
            "" => Ok(None),
            bare if bare.parse::<f64>().is_ok() => parse_duration(&format!("{bare}s")).map(Some),
            text => parse_duration(text).map(Some),
        };
        let range = Self { from: end(from)?.unwrap_or(0), to: end(to)? };
        if range.to.is_some_and(|to| to <= range.from) {
            return Err("a range must end after it starts".to_owned());
        }
        Ok(range)
    }
}

impl std::fmt::Display for Range {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let seconds = |nanos: Nanos| format!("{:.2} s", nanos as f64 / SECOND as f64);
        write!(f, "{} to {}", seconds(self.from), self.to.map_or("the end".to_owned(), seconds))
    }
}

/// Which frames are looked at, and what they are judged against.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Selection {
    /// The place in `Capture::streams`.
    pub stream: usize,
    pub series: Series,
    pub range: Range,
    pub intent: Intent,
}

/// The selected frames. The chosen series is never empty.
#[derive(Debug, Clone, Copy)]
pub struct Excerpt<'a> {
    pub stream: &'a Stream,
    pub series: Series,
    pub presented: &'a [Nanos],
    pub displayed: &'a [Nanos],
    pub dropped: Option<usize>,
    /// Whether the log says that frame generation was on for any of them.
    pub generated: bool,
    /// With the stream's own rate, where none was given.
    pub intent: Intent,
    /// The place of the first presented frame in the stream.
    pub first: usize,
    /// The times in which the machine held a recorded game up, in order.
    pub hold_ups: &'a [HoldUp],
    /// The frames just before `first` that are a recorded game's start-up.
    pub start_up: usize,
    pub format: Format,
    /// Whether we made the frames, so that exact times are no sign of a coarse clock.
    is_own: bool,
}

impl<'a> Excerpt<'a> {
    /// The chosen series.
    pub fn intervals(&self) -> &'a [Nanos] {
        match self.series {
            Series::Presented => self.presented,
            Series::Displayed => self.displayed,
        }
    }

    /// The places of its presented frames in the stream.
    pub fn places(&self) -> std::ops::Range<usize> {
        self.first..self.first + self.presented.len()
    }

    /// The step of the log's clock, if that is coarse.
    pub fn clock_step(&self) -> Option<f64> {
        clock_step(self.presented).filter(|_| !self.is_own)
    }
}

impl Capture {
    /// What was `given`, and for the rest what the file says. Under our cap, the cap is what was meant.
    fn intent_for(&self, stream: &Stream, given: Intent) -> Intent {
        let noted = self.recording.as_ref().map(|notes| notes.intent).unwrap_or_default();
        let cap = stream.recorded.as_ref().and_then(|recorded| recorded.cap);
        Intent {
            fps: cap.or(given.fps).or(stream.target),
            display: given.display.or(noted.display),
        }
    }

    /// The selected frames, or why there are none.
    pub fn excerpt(&self, selection: Selection) -> Result<Excerpt<'_>, String> {
        let Selection { stream, series, range, intent } = selection;
        let stream = self.streams.get(stream).ok_or("there is no such stream")?;
        let (presented, displayed) = (stream.frames.intervals(), stream.frames.displayed());
        let whole = if series == Series::Presented { presented } else { displayed };
        if whole.is_empty() {
            return Err("this log does not say when the stream's frames were displayed".to_owned());
        }
        if self.sampling.is_some() && range != Range::default() {
            return Err("a sampled log misses most frames, so a range of time cannot be found in it; leave the range out".to_owned());
        }
        let mut places = range.places(presented);
        let recorded = stream.recorded.as_ref().filter(|_| range == Range::default());
        let start_up = recorded.map_or(0, |recorded| recorded.start_up);
        places.start += start_up;
        let before = |marks: &[u32], end: usize| marks.partition_point(|&at| (at as usize) < end);
        let inside = |marks: &[u32]| before(marks, places.end) - before(marks, places.start);
        let excerpt = Excerpt {
            stream,
            series,
            intent: self.intent_for(stream, intent),
            first: places.start,
            hold_ups: self.recording.as_ref().map_or(&[], |notes| &notes.hold_ups),
            is_own: matches!(self.format, Format::Tickscope | Format::Recording)
                && !self.by_game_clock,
            start_up,
            format: self.format,
            dropped: stream.frames.dropped.as_deref().map(inside),
            generated: inside(&stream.frames.generated) > 0,
            displayed: &displayed[range.places(displayed)],
            presented: &presented[places],
        };
        if excerpt.intervals().is_empty() {
            let length = format_duration(total(whole));
            return Err(format!("no frame lies in the range {range}; the stream lasts {length}"));
        }
        Ok(excerpt)
    }
}
