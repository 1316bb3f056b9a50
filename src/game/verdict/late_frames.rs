//! Whose doing each late frame of a recording was: the game's work, its wait, or the machine.

use serde::Serialize;

use crate::base::frames::{Frames, Part, is_slow};
use crate::base::stats::median;
use crate::game::capture::{Excerpt, HoldUp, QUEUED};
use crate::library::time::Nanos;

/// The frames that are both a quarter and 2 ms longer than usual, counted by cause.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct LateFrames {
    pub work: usize,
    pub wait: usize,
    pub machine: usize,
    /// The present call took longer: the GPU, the display or the driver.
    pub present: usize,
    /// The frame could not be split, or our own cap held it.
    pub unknown: usize,
    /// The programs behind the machine's share, where the recording has their names.
    pub programs: Vec<String>,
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

impl LateFrames {
    /// `hold_ups` are in order of time. None if no frame was late.
    pub fn of(excerpt: &Excerpt<'_>, hold_ups: &[HoldUp]) -> Option<Self> {
        let places = excerpt.first..excerpt.first + excerpt.presented.len();
        let counted = Self::count(
            &excerpt.stream.frames,
            places,
            super::typical(excerpt.presented) as Nanos,
            hold_ups,
        );
        (counted.total() > 0).then_some(counted)
    }

    pub fn total(&self) -> usize {
        self.work + self.wait + self.machine + self.present + self.unknown
    }

    fn count(
        frames: &Frames,
        places: std::ops::Range<usize>,
        usual: Nanos,
        hold_ups: &[HoldUp],
    ) -> Self {
        let picked = places.clone().step_by((places.len() / 4_096) | 1);
        let samples: Vec<_> = picked.filter_map(|at| parts(frames, at)).collect();
        let usual_parts: [Nanos; 6] = std::array::from_fn(|part| {
            median(samples.iter().map(|parts| parts[part].1)).unwrap_or(0)
        });
        let timed = frames
            .starts()
            .zip(frames.intervals())
            .enumerate()
            .skip(places.start)
            .take(places.len());
        let (mut counted, mut first) = (Self::default(), 0);
        for (at, (start, &length)) in timed.filter(|(_, (_, length))| is_slow(**length, usual)) {
            let frame = [start, start.saturating_add(length)];
            first +=
                hold_ups[first..].iter().take_while(|held| held.at + held.span <= start).count();
            let near = hold_ups[first..].iter().take_while(|held| held.at < frame[1]).take(256);
            let lost = |is_queue: bool| {
                near.clone()
                    .filter(|held| (held.cause == QUEUED) == is_queue)
                    .map(|held| held.within(frame))
                    .sum::<Nanos>()
            };
            let growths = parts(frames, at).into_iter().flatten().zip(usual_parts);
            let grown = growths
                .map(|((part, time), usual)| (part, time - usual))
                .max_by_key(|grown| grown.1);
            let explains =
                |lost: Nanos| 2 * lost >= grown.map_or(0, |grown| grown.1).max(length - usual);
            let part = grown.map(|grown| grown.0);
            // In a present, the thread often waits for a core behind its own driver's threads.
            let is_machine =
                explains(lost(false)) || (part != Some(Grown::Present) && explains(lost(true)));
            *match part {
                // A stall does not lengthen what a sleep asks for.
                Some(Grown::AskedSleep) => &mut counted.wait,
                _ if is_machine || part == Some(Grown::Oversleep) => {
                    let names = near
                        .filter(|held| held.within(frame) > 0)
                        .filter_map(|held| held.program.as_ref());
                    for name in names {
                        if counted.programs.len() < 8 && !counted.programs.contains(name) {
                            counted.programs.push(name.clone());
                        }
                    }
                    &mut counted.machine
                }
                Some(Grown::Work) => &mut counted.work,
                Some(Grown::Spin) => &mut counted.wait,
                Some(Grown::Present) => &mut counted.present,
                _ => &mut counted.unknown,
            } += 1;
        }
        counted
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::time::MILLISECOND as MS;

    /// The count for one odd frame among frames of 4 ms of work and 12 ms of sleep. It is given as work,
    /// asked sleep, oversleep and present, and the hold-up as its cause and the time that it lost.
    fn count([work, asked, over, present]: [Nanos; 4], held: Option<(&str, Nanos)>) -> LateFrames {
        let mut frames = Frames::default();
        for at in 0..20 {
            let [work, asked, over, present] =
                if at == 10 { [work, asked, over, present] } else { [4, 12, 0, 0] };
            frames.push((work + asked + over + present) * MS);
            let parts = [
                (Part::Work, work),
                (Part::Sleep, asked + over),
                (Part::Oversleep, over),
                (Part::Present, present),
            ];
            for (part, ms) in parts {
                frames.set(part, ms * MS);
            }
        }
        let hold_up = |(cause, lost): (&str, Nanos)| HoldUp {
            at: 161 * MS,
            span: if cause == QUEUED { 50 } else { lost } * MS,
            lost: lost * MS,
            cause: cause.to_owned(),
            program: (cause == "other-program").then(|| "poller".to_owned()),
        };
        LateFrames::count(&frames, 0..20, 16 * MS, &Vec::from_iter(held.map(hold_up)))
    }

    #[test]
    fn a_late_frame_is_the_games_work_its_wait_the_present_or_the_machine() {
        for (frame, held, expected) in [
            ([40, 0, 0, 0], None, [1, 0, 0, 0]),
            ([40, 0, 0, 0], Some(("one-core", 3)), [1, 0, 0, 0]),
            ([40, 0, 0, 0], Some((QUEUED, 4)), [1, 0, 0, 0]),
            ([4, 40, 0, 0], None, [0, 1, 0, 0]),
            ([4, 40, 0, 0], Some(("whole-machine", 30)), [0, 1, 0, 0]),
            ([4, 12, 20, 0], None, [0, 0, 1, 0]),
            ([40, 0, 0, 0], Some(("whole-machine", 35)), [0, 0, 1, 0]),
            ([40, 0, 0, 0], Some((QUEUED, 35)), [0, 0, 1, 0]),
            ([4, 0, 0, 30], Some(("other-program", 28)), [0, 0, 1, 0]),
            ([4, 0, 0, 30], Some((QUEUED, 25)), [0, 0, 0, 1]),
            ([5, 12, 0, 0], Some(("whole-machine", 10)), [0; 4]),
        ] {
            let late = count(frame, held);
            assert_eq!(
                [late.work, late.wait, late.machine, late.present],
                expected,
                "{frame:?} {held:?}"
            );
            assert_eq!(
                late.programs.len(),
                usize::from(held.is_some_and(|held| held.0 == "other-program"))
            );
        }
    }
}
