//! The one record of frames. Each fact is a column, so a fact that a source lacks costs no memory.

use std::ops::Range;

use strum::EnumCount;

use super::compact::{RisingPlaces, Times};
use super::sensors::SensorReading;
use crate::library::time::Nanos;

/// The sum of intervals, which from a file may pass what an integer holds.
pub fn total(intervals: &[Nanos]) -> f64 {
    intervals.iter().map(|&interval| i128::from(interval)).sum::<i128>() as f64
}

/// A time that a source may know about each frame.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumCount)]
pub enum Part {
    /// The CPU's work on the frame.
    Work,
    /// The GPU's work on it, which runs beside the CPU's.
    Gpu,
    /// The time inside the call that presents it.
    Present,
    /// From the previous frame's present to its own, where intervals run from start to start.
    BetweenPresents,
    /// The step in the time that it shows, less the step in the time at which it was displayed.
    AnimationError,
    /// The game's own sleeps. A recorded frame that has its work but not this, had none.
    Sleep,
    /// How much longer than they asked for those sleeps were.
    Oversleep,
    /// The game's own spins.
    Spin,
    /// The wait of our cap on a recorded game.
    Held,
    /// The time in which shaders were compiled for it, as PresentMon counts that.
    Compile,
    /// From input to the screen, as the log's own tool measures that.
    Latency,
}

/// A run of frames. A frame is known by its place, counted from 0, in every column.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Frames {
    intervals: Vec<Nanos>,
    /// The place and the start of each frame that does not begin where the one before it ended.
    restarts: Vec<(usize, Nanos)>,
    parts: [Times; Part::COUNT],
    displayed: Vec<Nanos>,
    /// For each interval at the screen, the place of the frame that ended it.
    displayed_by: RisingPlaces,
    /// In the order of their places.
    pub sensors: Vec<SensorReading>,
    /// The stretches of frames that the desktop's compositor showed.
    pub composed: Vec<Range<usize>>,
    /// The places of frames that never reached the screen, where the source says.
    pub dropped: Option<Vec<u32>>,
    /// The places at which the source says that frame generation was on.
    pub generated: Vec<u32>,
}

impl Frames {
    /// Makes room for one unbroken stretch of frames with these parts, so that adding them does
    /// not allocate.
    pub fn reserve(&mut self, frames: usize, parts: &[Part]) {
        self.intervals.reserve(frames);
        self.restarts.reserve(1);
        for &part in parts {
            self.parts[part as usize].make_room(self.intervals.len() + frames);
        }
    }

    /// Says when the next frame begins on the source's clock. The first begins at 0 otherwise.
    pub fn restart_at(&mut self, start: Nanos) {
        self.restarts.pop_if(|(place, _)| *place == self.intervals.len());
        self.restarts.push((self.intervals.len(), start));
    }

    /// Adds a frame.
    pub fn push(&mut self, interval: Nanos) {
        self.intervals.push(interval);
    }

    /// Gives the newest frame a part.
    pub fn set(&mut self, part: Part, time: Nanos) {
        self.parts[part as usize].set(self.intervals.len().saturating_sub(1), time);
    }

    /// Says whether the newest frame never reached the screen.
    pub fn set_dropped(&mut self, dropped: bool) {
        let place = self.intervals.len().saturating_sub(1) as u32;
        self.dropped.get_or_insert_default().extend(dropped.then_some(place));
    }

    /// Says that the desktop's compositor showed the newest frame.
    pub fn set_composed(&mut self) {
        let end = self.intervals.len();
        match self.composed.last_mut().filter(|stretch| stretch.end + 1 == end) {
            Some(stretch) => stretch.end = end,
            None => self.composed.push(end.saturating_sub(1)..end),
        }
    }

    /// Adds an interval at the screen, before the frame that ends it is added. A dropped frame has
    /// none, and frame generation adds more.
    pub fn push_displayed(&mut self, interval: Nanos) {
        self.displayed.push(interval);
        self.displayed_by.push(self.intervals.len());
    }

    /// The places in [`displayed`](Self::displayed) of the intervals that these frames ended.
    pub fn displayed_of(&self, places: &Range<usize>) -> Range<usize> {
        // Generated frames may follow the game's last one.
        let end = if places.end < self.intervals.len() { places.end } else { usize::MAX };
        self.displayed_by.count_below(places.start)..self.displayed_by.count_below(end)
    }

    /// The place of the frame that ended this interval at the screen.
    pub fn displayed_by(&self, interval: usize) -> usize {
        self.displayed_by.get(interval).min(self.intervals.len().saturating_sub(1))
    }

    /// From each frame to the next, as the game made them. Dropped frames count.
    pub fn intervals(&self) -> &[Nanos] {
        &self.intervals
    }

    pub fn serialize_intervals<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(&self.intervals)
    }

    /// From each picture on the screen to the next. Empty where the source does not say.
    pub fn displayed(&self) -> &[Nanos] {
        &self.displayed
    }

    pub fn part(&self, part: Part, place: usize) -> Option<Nanos> {
        self.parts[part as usize].get(place)
    }

    /// The values of a part, from the frames that have one.
    pub fn known(&self, part: Part) -> impl Iterator<Item = Nanos> + Clone {
        self.parts[part as usize].known()
    }

    /// When each frame began, on the source's clock.
    pub fn starts(&self) -> impl Iterator<Item = Nanos> {
        let (mut restarts, mut next) = (self.restarts.iter().peekable(), 0);
        self.intervals.iter().enumerate().map(move |(place, interval)| {
            let start = restarts.next_if(|restart| restart.0 == place).map_or(next, |at| at.1);
            next = start.saturating_add(*interval);
            start
        })
    }
}

impl From<Vec<Nanos>> for Frames {
    fn from(intervals: Vec<Nanos>) -> Self {
        Self { intervals, ..Self::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_and_starts_stay_with_their_frames_across_gaps() {
        let mut frames = Frames::from(vec![10, 11]);
        frames.set(Part::Gpu, 7);
        frames.restart_at(100);
        frames.push(12);
        frames.push(13);
        frames.set(Part::Gpu, 9);
        assert_eq!(frames.starts().collect::<Vec<_>>(), [0, 10, 100, 112]);
        assert_eq!(
            [0, 1, 2, 3].map(|at| frames.part(Part::Gpu, at)),
            [None, Some(7), None, Some(9)]
        );
        assert_eq!(frames.known(Part::Work).count(), 0);
    }
}
