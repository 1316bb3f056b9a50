//! One window of a game: its frames, and the cap on them.

use super::game_thread::{Board, Finder};
use super::ring::{Cap, Counters, NAME_BYTES, Path, Ring, Sample, Setting, Spent, Translator};
use super::thread_times::ThreadTimes;
use crate::library::limiter::{PacerCore, Placement, Tuning};
use crate::library::time::{Clock, MILLISECOND, Nanos, Primitive};

/// Reading the counters takes some microseconds, so it is done at most this often.
const BETWEEN_READINGS: Nanos = 3 * MILLISECOND;

/// What the library was loaded for. It has at least one of the two.
#[derive(Clone, Copy)]
pub struct Purpose<'a> {
    /// The way to the recorder.
    pub ring: Option<Ring<'a>>,
    /// The cap that holds whenever the recorder sets none.
    pub standing_cap: Option<Cap>,
}

/// Who presents.
#[derive(Clone, Copy)]
pub struct Presenter<'a> {
    pub process: u32,
    pub thread: u32,
    pub name: [u8; NAME_BYTES],
    pub path: Path,
    /// False where only Vulkan has loaded the library, so that no sleep passes through it.
    pub sees_waits: bool,
    /// Reads the counters, given the thread's CPU time.
    pub meter: &'a dyn Fn(Nanos) -> Counters,
    /// The waits and the CPU time of the process's other threads.
    pub board: &'a Board,
    pub cpu_time_of: fn(u32) -> Option<Nanos>,
}

#[derive(Clone, Copy)]
struct Presented {
    at: Nanos,
    thread: u32,
    spent: Spent,
    setting: Setting,
    is_first: bool,
    /// The last reading on this thread, and its time.
    reading: Option<(Nanos, Counters)>,
}

/// Call [`before_present`](Self::before_present) and [`after_present`](Self::after_present) by
/// turns. They allocate only when a cap starts.
pub struct Surface {
    stream: u64,
    translator: Option<Translator>,
    finder: Finder,
    setting: Setting,
    /// The cap that the pacer holds.
    cap: Option<Cap>,
    pacer: Option<PacerCore>,
    last: Option<Presented>,
    /// The present under way, and the frame that it ends if it succeeds.
    pending: Option<(Presented, Option<Sample>)>,
}

impl Surface {
    /// `translator` is what the presenting thread belongs to, if that is not the game itself.
    pub fn new(purpose: Purpose<'_>, translator: Option<Translator>) -> Self {
        Self {
            stream: purpose.ring.map_or(0, Ring::new_stream),
            translator,
            finder: Finder::default(),
            setting: Setting::default(),
            cap: None,
            pacer: None,
            last: None,
            pending: None,
        }
    }

    /// Holds the frame if there is a cap, and makes its account.
    pub fn before_present(
        &mut self,
        purpose: Purpose<'_>,
        clock: &mut dyn Clock,
        tally: &mut ThreadTimes,
        presenter: &Presenter<'_>,
    ) {
        if purpose.ring.is_some() {
            tally.enter_present(clock);
        }
        let mut at = clock.now();
        if let Some(pacer) = &mut self.pacer {
            let entered =
                std::mem::replace(&mut at, pacer.before_present(clock, &Tuning::for_a_cap()).at);
            tally.spent.held += at - entered;
        }
        let Some(ring) = purpose.ring else { return };
        ring.note_present(self.stream, at);
        let last = self.last.filter(|last| last.thread == presenter.thread);
        let earlier = last.and_then(|last| last.reading);
        let reading = earlier.is_none_or(|(then, _)| at - then >= BETWEEN_READINGS).then(|| {
            (at, Counters { present: tally.spent.present, ..(presenter.meter)(clock.cpu_time()) })
        });
        let mut sample = self.bare_sample(purpose, presenter, at);
        if let Some((sample, last)) = sample.as_mut().zip(last) {
            sample.counters = reading.zip(earlier).map(|(now, then)| now.1.since(then.1));
            if presenter.sees_waits {
                self.split(sample, presenter, tally.spent.since(last.spent), tally.one_sleep);
            }
        }
        let now = self.presented(presenter, at);
        let now = Presented { spent: tally.spent, reading: reading.or(earlier), ..now };
        self.pending = Some((now, sample));
    }

    /// Records a present that another window's call made too. That window holds the cap for both.
    #[cfg_attr(test, allow(dead_code, reason = "only Vulkan presents several windows at once"))]
    pub fn present_along(&mut self, purpose: Purpose<'_>, presenter: &Presenter<'_>, at: Nanos) {
        let Some(ring) = purpose.ring else { return };
        self.setting = ring.setting(self.setting, at);
        ring.note_present(self.stream, at);
        self.bare_sample(purpose, presenter, at).inspect(|sample| ring.push(sample));
        // No thread has this id, so the next frame is not split either.
        self.last = Some(Presented { thread: 0, ..self.presented(presenter, at) });
    }

    fn presented(&self, presenter: &Presenter<'_>, at: Nanos) -> Presented {
        let (thread, setting, is_first) = (presenter.thread, self.setting, self.last.is_none());
        Presented { at, thread, spent: Spent::default(), setting, is_first, reading: None }
    }

    /// The frame that ends `at`, with no parts and no counters.
    fn bare_sample(&self, purpose: Purpose<'_>, by: &Presenter<'_>, at: Nanos) -> Option<Sample> {
        let (last, setting) = (self.last.as_ref()?, self.setting);
        Some(Sample {
            stream: self.stream,
            process: by.process,
            thread: by.thread,
            name: by.name,
            path: by.path,
            translator: self.translator,
            end: at,
            interval: at - last.at,
            setting: (last.is_first || setting.cap == last.setting.cap).then_some(setting.number),
            standing_cap: purpose.standing_cap.map(|cap| cap.rate),
            is_split: false,
            spent: Spent::default(),
            one_sleep: [0; 2],
            counters: None,
        })
    }

    /// Gives a frame the parts of the game's thread. `own` are those of the presenting one.
    fn split(&mut self, sample: &mut Sample, by: &Presenter<'_>, own: Spent, one: [Nanos; 2]) {
        let parts = if self.translator.is_some() {
            let found = self.finder.frame(by.board, by.process, sample.interval, by.cpu_time_of);
            found.map(|game| (game.parts(sample.interval, own), game.one_sleep))
        } else {
            Some((own, one))
        };
        if let Some((spent, one_sleep)) = parts {
            (sample.is_split, sample.spent) = (true, spent);
            sample.one_sleep = if spent.sleeps > 0 { one_sleep } else { [0; 2] };
        }
    }

    /// Sends the frame to the recorder if it `was_shown`, takes up a new cap, and waits until the next
    /// frame's work should start.
    pub fn after_present(
        &mut self,
        purpose: Purpose<'_>,
        clock: &mut dyn Clock,
        tally: &mut ThreadTimes,
        was_shown: bool,
    ) {
        let now = clock.now();
        if let Some(((presented, sample), ring)) = self.pending.take().zip(purpose.ring) {
            tally.spent.present += now - presented.at;
            if was_shown {
                self.last = Some(presented);
                sample.inspect(|sample| ring.push(sample));
            }
            self.setting = ring.setting(self.setting, now);
        }
        let cap = self.setting.cap.or(purpose.standing_cap).map(|cap| self.placed(cap));
        if cap != self.cap {
            self.adopt(cap, clock);
        }
        if let Some(pacer) = &mut self.pacer {
            pacer.begin_frame(clock, &Tuning::for_a_cap());
            tally.spent.held += clock.now() - now;
        }
        if purpose.ring.is_some() {
            tally.leave_present(clock);
        }
    }

    /// A translator's thread has frames queued behind it, so a pause before its work would make no
    /// input fresher, and would only risk the deadline.
    fn placed(&self, cap: Cap) -> Cap {
        let is_futile = self.translator.is_some() && cap.placement == Placement::JustInTime;
        if is_futile { Cap { placement: Placement::BeforePresent, ..cap } } else { cap }
    }

    fn adopt(&mut self, cap: Option<Cap>, clock: &mut dyn Clock) {
        match (&mut self.pacer, self.cap, cap) {
            // What the pacer has learnt about the game and the machine is kept.
            (Some(pacer), Some(old), Some(new)) if old.method == new.method => {
                pacer.set_rate(new.rate);
                pacer.set_placement(new.placement);
            }
            (pacer, _, cap) => {
                // This ends the old cap's thread settings, which would shorten the game's own sleeps.
                let _ = clock.open(Primitive::Sleep);
                // The command has checked that this machine has the method.
                *pacer = cap.and_then(|cap| {
                    PacerCore::start(cap.method, cap.placement, cap.rate, clock).ok()
                });
            }
        }
        self.cap = cap;
    }
}
