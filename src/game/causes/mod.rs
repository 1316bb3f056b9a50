//! Why a hitch of a recording happened.
//!
//! While a game is recorded, `usual` and `witness` gather the evidence of each slow frame, and the
//! file keeps it. [`Causes`] reads only the file, so `record` and `analyze` always agree.

mod cause;
mod slow_frame;
#[cfg(test)]
mod tests;
mod thread_names;
mod usual;
mod witness;

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::Range;

pub use cause::{Cause, Explanation};
use slow_frame::{Parts, SlowFrame};
pub use usual::Usual;
pub use witness::Witness;

use crate::base::frames::{Frames, Part};
use crate::base::stats::median;
use crate::game::capture::{CodeKind, Doing, Evidence, Excerpt, HoldUp, Recorded};
use crate::library::time::{MILLISECOND, Nanos};

/// Frames are compared with the usual one of their block and the two beside it: about a second.
const BLOCK: usize = 24;
/// Half a frame at 60 fps. The game's share of a hitch must be this long to count beside a larger one
/// of the machine's, because a busy machine also makes ordinary work a little slower.
const CLEAR_SHARE: Nanos = 8 * MILLISECOND;

/// Explains the hitches of one excerpt of a recording.
pub struct Causes<'a> {
    frames: &'a Frames,
    recorded: Option<&'a Recorded>,
    /// The place of the excerpt's first frame in the stream.
    first: usize,
    starts: Vec<Nanos>,
    usual: Vec<OnceCell<Parts>>,
    hold_ups: &'a [HoldUp],
    /// For each hold-up, the latest end of it and of those before it.
    reaches: Vec<Nanos>,
}

impl<'a> Causes<'a> {
    pub fn new(excerpt: &Excerpt<'a>) -> Self {
        let (frames, hold_ups) = (&excerpt.stream.frames, excerpt.hold_ups);
        let reach = |latest: &mut Nanos, held: &HoldUp| {
            *latest = (held.at + held.span).max(*latest);
            Some(*latest)
        };
        Self {
            frames,
            recorded: excerpt.stream.recorded.as_deref(),
            first: excerpt.first,
            starts: frames.starts().collect(),
            usual: vec![OnceCell::new(); frames.intervals().len().div_ceil(BLOCK)],
            hold_ups,
            reaches: hold_ups.iter().scan(0, reach).collect(),
        }
    }

    /// The cause of the hitch that these of the excerpt's presented frames make up.
    pub fn of(&self, hitch: Range<usize>) -> Explanation {
        let places = hitch.start + self.first..hitch.end + self.first;
        if self.recorded.is_none() || places.is_empty() {
            return Explanation::default();
        }
        // Each cause's time, and its largest share, which gives the detail.
        let mut totals = BTreeMap::<Cause, (Nanos, Nanos, Option<String>)>::new();
        for (time, found) in places.clone().flat_map(|at| self.slow_frame(at).shares()) {
            let (total, largest, detail) = totals.entry(found.cause).or_default();
            *total += time;
            if time > *largest && found.detail.is_some() {
                (*largest, *detail) = (time, found.detail);
            }
        }
        let all: Nanos = totals.values().map(|it| it.0).sum();
        let (lost, ..) = totals.remove(&Cause::Machine).unwrap_or_default();
        let (unexplained, _, clue) = totals.remove(&Cause::Unknown).unwrap_or_default();
        // It would have been a hitch on a quiet machine too.
        let clear = (self.usual(places.start).length / 2).max(CLEAR_SHARE).max(all / 7);
        // A busy machine stretches the game's own work, but a pause has nothing to do with it.
        let mut doings = places.clone().filter_map(|at| self.evidence(at)?.doing);
        let was_paused = doings.any(|doing| doing == Doing::Stopped);
        match totals.into_iter().max_by_key(|(_, total)| total.0) {
            Some((cause, (time, _, detail)))
                if time >= unexplained && (time > lost || (time >= clear && !was_paused)) =>
            {
                Explanation { cause, detail }
            }
            _ if lost > 0 && 2 * lost >= unexplained => {
                let program = places.flat_map(|at| self.near(at)).find_map(|it| it.program.clone());
                Explanation { cause: Cause::Machine, detail: program }
            }
            _ => Explanation { cause: Cause::Unknown, detail: clue },
        }
    }

    /// How much of these frames' time the machine took from the game, also where a limiter hid that.
    pub fn lost_to_machine(&self, frames: Range<usize>) -> Nanos {
        let lost = |at: usize| {
            let overslept = self.frames.part(Part::Oversleep, at).unwrap_or(0);
            if self.evidence(at).is_some() {
                let shares = self.slow_frame(at).shares().into_iter();
                return shares.filter(|it| it.1.cause == Cause::Machine).map(|it| it.0).sum();
            }
            let queued = self.recorded.and_then(|it| at_place(&it.queued, at)).copied();
            self.held_up(at, |_| true).max(overslept).max(queued.unwrap_or(0))
        };
        frames.map(|at| lost(at + self.first)).sum()
    }

    /// One line on how to get the names of functions, where the system forbade sampling.
    pub fn hint(&self) -> Option<&'static str> {
        let mut all = self.recorded?.evidence.iter();
        all.any(|(_, evidence)| evidence.code_kind == Some(CodeKind::Forbidden)).then_some(
            "To see which function ran, allow sampling with `sudo sysctl \
             kernel.perf_event_paranoid=2` and record again.",
        )
    }

    fn evidence(&self, at: usize) -> Option<&'a Evidence> {
        at_place(&self.recorded?.evidence, at)
    }

    fn sleeps(&self, at: usize) -> i64 {
        let all = self.recorded.map_or(&[][..], |recorded| &recorded.sleeps);
        all.binary_search_by_key(&at, |it| it.frame as usize).map_or(0, |at| all[at].count.into())
    }

    fn parts(&self, at: usize) -> Parts {
        let part = |part| self.frames.part(part, at).unwrap_or(0);
        Parts {
            length: self.frames.intervals()[at],
            asked: part(Part::Sleep) - part(Part::Oversleep),
            sleeps: self.sleeps(at),
            overslept: part(Part::Oversleep),
            spun: part(Part::Spin),
            present: part(Part::Present),
            held: part(Part::Held),
        }
    }

    fn usual(&self, at: usize) -> Parts {
        let block = at / BLOCK;
        *self.usual[block].get_or_init(|| {
            let end = ((block + 2) * BLOCK).min(self.starts.len());
            let all: Vec<_> =
                (end.saturating_sub(3 * BLOCK)..end).map(|at| self.parts(at)).collect();
            let usual = |part: fn(&Parts) -> Nanos| median(all.iter().map(part)).unwrap_or(0);
            Parts {
                length: usual(|it| it.length),
                asked: usual(|it| it.asked),
                sleeps: usual(|it| it.sleeps),
                overslept: usual(|it| it.overslept),
                spun: usual(|it| it.spun),
                present: usual(|it| it.present),
                held: usual(|it| it.held),
            }
        })
    }

    fn span(&self, at: usize) -> [Nanos; 2] {
        [self.starts[at], self.starts[at].saturating_add(self.frames.intervals()[at])]
    }

    /// The hold-ups that touch a frame.
    fn near(&self, at: usize) -> impl Iterator<Item = &'a HoldUp> + use<'a> {
        let [from, to] = self.span(at);
        let later = &self.hold_ups[self.reaches.partition_point(|&reach| reach <= from)..];
        later.iter().take_while(move |it| it.at < to).filter(move |it| it.within([from, to]) > 0)
    }

    fn held_up(&self, at: usize, counts: fn(&HoldUp) -> bool) -> Nanos {
        let lost = self.near(at).filter(|it| counts(it)).map(|it| it.within(self.span(at)));
        lost.fold(0, Nanos::saturating_add).min(self.frames.intervals()[at])
    }

    fn slow_frame(&self, at: usize) -> SlowFrame<'a> {
        let is_split = self.frames.part(Part::Work, at).is_some();
        let usual = self.usual(at);
        SlowFrame {
            parts: self.parts(at),
            usual: if is_split {
                usual
            } else {
                Parts { length: usual.length, ..Parts::default() }
            },
            evidence: self.evidence(at),
            translator: self.recorded.and_then(|recorded| recorded.translator),
            frozen: self.held_up(at, HoldUp::is_standstill),
            displaced: self.held_up(at, |held| !held.is_standstill()),
        }
    }
}

/// The entry for a frame, in a list that is in order of frames.
fn at_place<T>(entries: &[(usize, T)], at: usize) -> Option<&T> {
    entries.binary_search_by_key(&at, |entry| entry.0).ok().map(|found| &entries[found].1)
}
