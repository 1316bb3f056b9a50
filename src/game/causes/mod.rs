//! Why a hitch of a recording happened.

mod cause;

use std::ops::Range;

pub use cause::Cause;

use crate::base::frames::{Frames, Part};
use crate::base::stats::median;
use crate::game::capture::{Excerpt, HoldUp, QUEUED};
use crate::library::time::Nanos;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Explanation {
    pub cause: Cause,
    /// The thread, function, library or program.
    pub detail: Option<String>,
}

/// What grew in a frame.
#[derive(Clone, Copy, PartialEq)]
enum Grown {
    Work,
    AskedSleep,
    Oversleep,
    Spin,
    Present,
    Cap,
}

fn parts(frames: &Frames, at: usize) -> Option<[(Grown, Nanos); 6]> {
    let part = |part| frames.part(part, at).unwrap_or(0);
    Some([
        (Grown::Work, frames.part(Part::Work, at)?),
        (Grown::AskedSleep, part(Part::Sleep) - part(Part::Oversleep)),
        (Grown::Oversleep, part(Part::Oversleep)),
        (Grown::Spin, part(Part::Spin)),
        (Grown::Present, part(Part::Present)),
        (Grown::Cap, part(Part::Held)),
    ])
}

/// Explains the hitches of one excerpt of a recording.
pub struct Causes<'a> {
    frames: &'a Frames,
    /// The place of the excerpt's first frame in the stream.
    first: usize,
    starts: Vec<Nanos>,
    usual_parts: [Nanos; 6],
    hold_ups: &'a [HoldUp],
}

impl<'a> Causes<'a> {
    pub fn new(excerpt: &Excerpt<'a>) -> Self {
        let (frames, count) = (&excerpt.stream.frames, excerpt.presented.len());
        let picked = (excerpt.first..excerpt.first + count).step_by((count / 4_096) | 1);
        let samples: Vec<_> = picked.filter_map(|at| parts(frames, at)).collect();
        let usual_parts = std::array::from_fn(|part| {
            median(samples.iter().map(|parts| parts[part].1)).unwrap_or(0)
        });
        let starts = frames.starts().collect();
        Self { frames, first: excerpt.first, starts, usual_parts, hold_ups: excerpt.hold_ups }
    }

    /// The cause of the hitch that these of the excerpt's presented frames make up.
    pub fn of(&self, hitch: Range<usize>) -> Explanation {
        let lengths = self.frames.intervals();
        let longest = hitch.map(|at| at + self.first).max_by_key(|&at| lengths[at]);
        let Some(at) = longest else { return Explanation::default() };
        let frame = [self.starts[at], self.starts[at].saturating_add(lengths[at])];
        let near = self.hold_ups.iter().filter(|held| held.within(frame) > 0);
        let lost = |is_queue: bool| {
            near.clone()
                .filter(|held| (held.cause == QUEUED) == is_queue)
                .map(|held| held.within(frame))
                .sum::<Nanos>()
        };
        let growths = parts(self.frames, at).into_iter().flatten().zip(self.usual_parts);
        let grown =
            growths.map(|((part, time), usual)| (part, time - usual)).max_by_key(|grown| grown.1);
        let excess = lengths[at] - self.usual_parts.iter().sum::<Nanos>();
        let explains = |lost: Nanos| 2 * lost >= grown.map_or(0, |grown| grown.1).max(excess);
        let part = grown.map(|grown| grown.0);
        // In a present, the thread often waits for a core behind its own driver's threads.
        let is_machine =
            explains(lost(false)) || (part != Some(Grown::Present) && explains(lost(true)));
        let cause = match part {
            // A stall does not lengthen what a sleep asks for.
            Some(Grown::AskedSleep) => Cause::OwnWait,
            _ if is_machine || part == Some(Grown::Oversleep) => Cause::Machine,
            Some(Grown::Work) => Cause::GameCode,
            Some(Grown::Spin) => Cause::OwnWait,
            Some(Grown::Present) => Cause::Gpu,
            _ => Cause::Unknown,
        };
        let program = near.clone().find_map(|held| held.program.clone());
        Explanation { cause, detail: program.filter(|_| cause == Cause::Machine) }
    }

    /// How much of these frames' time the machine took from the game.
    pub fn lost_to_machine(&self, frames: Range<usize>) -> Nanos {
        let lost = |at: usize| {
            let frame = [self.starts[at], self.starts[at] + self.frames.intervals()[at]];
            let held = self.hold_ups.iter().map(|held| held.within(frame)).max();
            held.max(self.frames.part(Part::Oversleep, at)).unwrap_or(0)
        };
        frames.map(|at| lost(at + self.first)).sum()
    }

    /// One line on how to get the names of functions, where the system forbade sampling.
    #[allow(clippy::unused_self)]
    pub fn hint(&self) -> Option<&'static str> {
        None
    }
}
