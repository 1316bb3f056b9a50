//! Looks at a game from outside while its frame is overdue, to learn who held it up.
//!
//! The game's own counters say how a frame's time was spent. The witness adds what only an outsider
//! sees: what the thread waited for, which other thread stood out, and the code that ran.

mod looks;
mod profile;

use std::collections::VecDeque;

use looks::Looks;
use profile::Profiles;

use crate::base::system::threads::{self, Crowding};
use crate::game::capture::{CodeKind, Doing, Evidence};
use crate::library::probe::ring::Sample;
use crate::library::time::{Clock, MILLISECOND, Nanos, RealClock, SECOND};

/// Looking may take one part in this many of a core, over time.
const SHARE: Nanos = 200;
/// What may be saved up for a burst of hitches. The rest of it is kept for long frames.
const SAVINGS: Nanos = 100 * MILLISECOND;
/// A fast game's frame is not overdue before this, which bounds how often the witness wakes.
const EARLIEST: Nanos = 10 * MILLISECOND;
/// A frame that is late by less than this is not worth a look.
const LEAST_DELAY: Nanos = 4 * MILLISECOND;
/// The time between two looks grows from the first to the second of these, as a frame goes on.
const BETWEEN_LOOKS: [Nanos; 2] = [3 * MILLISECOND, 250 * MILLISECOND];
/// The kernel sets a timer each time that a sampled thread gets a core, which took 5% from a game at
/// 6,000 fps in a guest. So a game with shorter frames than this is sampled only while one is overdue.
const ALWAYS_SAMPLED: Nanos = 2 * MILLISECOND;
/// A reading of the machine's crowding costs half a wake-up, so ordinary frames share one.
const BETWEEN_CROWDINGS: Nanos = 50 * MILLISECOND;
/// How often the threads' ordinary loads are read.
const ROUTINE: Nanos = SECOND;

/// The window that is watched, and the thread that presents to it.
struct Subject {
    stream: u64,
    /// As the game knows them.
    inner_ids: (u32, u32),
    usual: Nanos,
    /// None where the process cannot be found or read.
    view: Option<(Looks, Profiles)>,
}

pub struct Witness {
    ring_file: String,
    subject: Option<Subject>,
    clock: RealClock,
    /// The CPU time that may still be used, and when that was worked out.
    savings: (Nanos, Nanos),
    /// The start of the overdue frame that is being looked at, and the time of the next look.
    overdue: Option<(Nanos, Nanos)>,
    next_routine: Nanos,
    crowding: Option<Crowding>,
    crowded: VecDeque<(Nanos, Nanos)>,
    /// The system's count at the last two routine looks.
    swapped: [i64; 2],
    chosen_at: Option<Nanos>,
}

impl Witness {
    /// The game's processes are known by having the ring's file mapped.
    pub fn new(ring_file: &str) -> Self {
        Self {
            ring_file: ring_file.to_owned(),
            subject: None,
            clock: RealClock::new(),
            savings: (SAVINGS, 0),
            overdue: None,
            next_routine: 0,
            crowding: Crowding::open(),
            crowded: VecDeque::new(),
            swapped: [threads::pages_swapped_in(); 2],
            chosen_at: None,
        }
    }

    pub fn stream(&self) -> Option<u64> {
        self.subject.as_ref().map(|subject| subject.stream)
    }

    /// Watches the window of this frame, whose frames are usually this long.
    pub fn follow(&mut self, frame: &Sample, usual: Nanos) {
        let (stream, inner_ids) = (frame.stream, (frame.process, frame.thread));
        match &mut self.subject {
            Some(subject) if (subject.stream, subject.inner_ids) == (stream, inner_ids) => {
                subject.usual = usual;
            }
            // A game that presents from changing threads would keep us searching.
            _ if self.chosen_at.is_some_and(|at| frame.end - at < ROUTINE) => {}
            _ => {
                let view = self.paying(|witness| {
                    let ids = threads::outer_ids(&witness.ring_file, frame.process, frame.thread);
                    ids.map(|(process, id)| (Looks::new(process, id), Profiles::new(process, id)))
                });
                self.subject = Some(Subject { stream, inner_ids, usual, view });
                (self.chosen_at, self.overdue, self.next_routine) = (Some(frame.end), None, 0);
            }
        }
    }

    fn paying<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.clock.cpu_time();
        let result = work(self);
        // Reading a large program's names is costly, and happens only once.
        self.savings.0 -= (self.clock.cpu_time() - before).min(SAVINGS / 10);
        result
    }

    /// The delay from which a frame is worth what is left of the savings.
    fn least_delay(&self, usual: Nanos) -> Nanos {
        if self.savings.0 > SAVINGS / 2 {
            (usual / 4).max(LEAST_DELAY)
        } else {
            usual.max(EARLIEST)
        }
    }

    /// Looks at the game if that is due, and says when to call again.
    pub fn visit(&mut self, last_present: Nanos, now: Nanos) -> Nanos {
        let Some(usual) = self.subject.as_ref().map(|it| it.usual) else { return Nanos::MAX };
        let earned = (now - self.savings.1) / SHARE;
        self.savings = ((self.savings.0 + earned).min(SAVINGS), now);
        let due = last_present.saturating_add((usual + self.least_delay(usual)).max(EARLIEST));
        let is_stale = self.crowded.back().is_none_or(|last| now - last.0 >= BETWEEN_CROWDINGS);
        if is_stale || now >= due || self.overdue.is_some() {
            self.note_crowding(now);
        }
        if let Some((_, profiles)) = self.subject.as_mut().and_then(|it| it.view.as_mut()) {
            profiles.set_running(usual >= ALWAYS_SAMPLED || now >= due, now);
        }
        if self.overdue.take_if(|frame| frame.0 != last_present).is_some() {
            self.look(Looks::after_frame);
        }
        if now < due {
            if now >= self.next_routine {
                self.next_routine = now + ROUTINE;
                self.swapped = [self.swapped[1], threads::pages_swapped_in()];
                self.look(Looks::routine);
            }
            return due;
        }
        match self.overdue {
            Some((_, next)) if now < next => next,
            _ => {
                self.look(Looks::during_frame);
                let next = now + ((now - due) / 2).clamp(BETWEEN_LOOKS[0], BETWEEN_LOOKS[1]);
                self.overdue = Some((last_present, next));
                next
            }
        }
    }

    fn look(&mut self, how: fn(&mut Looks, Nanos) -> Option<u32>) {
        if self.savings.0 > 0 {
            self.paying(|witness| {
                let (looks, profiles) = witness.subject.as_mut()?.view.as_mut()?;
                how(looks, witness.clock.now()).map(|suspect| profiles.add(suspect))
            });
        }
    }

    fn note_crowding(&mut self, now: Nanos) {
        /// They reach back further than the frames that wait in the ring.
        const READINGS: usize = 256;
        self.crowded.extend(self.crowding.as_mut().and_then(Crowding::total).map(|it| (now, it)));
        self.crowded.drain(..self.crowded.len().saturating_sub(READINGS));
    }

    /// The total at that time, on the line between the readings around it.
    fn crowded_at(&self, time: Nanos) -> Nanos {
        let after = self.crowded.partition_point(|reading| reading.0 <= time);
        let before = self.crowded.get(after.saturating_sub(1)).copied().unwrap_or_default();
        let Some(&(at, total)) = self.crowded.get(after).filter(|_| after > 0) else {
            return before.1;
        };
        before.1
            + ((total - before.1) as f64 * (time - before.0) as f64 / (at - before.0) as f64)
                as Nanos
    }

    /// Fetches the samples that the kernel has taken. Call it before it is asked about new frames.
    pub fn catch_up(&mut self) {
        if let Some((_, profiles)) = self.subject.as_mut().and_then(|it| it.view.as_mut()) {
            profiles.catch_up();
        }
    }

    /// Adds what it saw of a slow frame to what the frame's counters show.
    pub fn testify(&mut self, frame: &Sample, evidence: &mut Evidence) {
        let span = [frame.end - frame.interval, frame.end];
        if self.crowded.back().is_some_and(|reading| reading.0 < frame.end) {
            let now = self.clock.now();
            self.note_crowding(now);
        }
        evidence.around.crowded = self.crowded_at(span[1]) - self.crowded_at(span[0]);
        let is_its = |it: &&Subject| (it.stream, it.inner_ids.1) == (frame.stream, frame.thread);
        let Some(usual) = self.subject.as_ref().filter(is_its).map(|it| it.usual) else { return };
        if self.savings.0 <= 0 || frame.interval - usual < self.least_delay(usual) {
            return;
        }
        self.paying(|witness| {
            let grown = evidence.grown;
            if grown.major_faults > 0 {
                evidence.around.swapped = threads::pages_swapped_in() - witness.swapped[0];
            }
            let (looks, profiles) = witness.subject.as_mut()?.view.as_mut()?;
            evidence.doing = looks.presenters_doing(span);
            let has_run = 3 * grown.cpu >= frame.interval - usual;
            let other = looks.suspect(span, grown.others_cpu, witness.clock.now());
            let runner = other.as_ref().filter(|it| it.doing == Doing::Running).map(|it| it.id);
            (evidence.thread, evidence.thread_doing) = other.map(|it| (it.name, it.doing)).unzip();
            let own = has_run.then(|| profiles.culprit(looks.presenter, span, usual, grown.cpu));
            let is_drivers = own.as_ref().is_some_and(|(kind, _)| {
                matches!(kind, Some(CodeKind::Compiler | CodeKind::Driver))
            });
            let runner =
                runner.filter(|_| !has_run || (evidence.ran_beside_another() && !is_drivers));
            let others = runner.map(|thread| profiles.culprit(thread, span, usual, 0));
            // Two threads in one function share a job, and neither waits for the other.
            if own.as_ref().is_some_and(|own| own.1.is_some()) && own == others {
                (evidence.thread, evidence.thread_doing) = (None, None);
            }
            (evidence.code_kind, evidence.code) = others.or(own).unwrap_or_default();
            Some(())
        });
    }
}
