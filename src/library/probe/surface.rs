//! One window of a game: its frames, and the cap on them.

use super::ring::{Cap, NAME_BYTES, Path, Ring, Sample, Setting, Spent};
use super::thread_times::ThreadTimes;
use crate::library::limiter::{PacerCore, Placement, Tuning};
use crate::library::time::{Clock, Nanos, Primitive};

/// What the library was loaded for. It has at least one of the two.
#[derive(Clone, Copy)]
pub struct Purpose<'a> {
    /// The way to the recorder.
    pub ring: Option<Ring<'a>>,
    /// The cap that holds whenever the recorder sets none.
    pub standing_cap: Option<Cap>,
}

/// Who presents.
#[derive(Debug, Clone, Copy)]
pub struct Presenter {
    pub process: u32,
    pub name: [u8; NAME_BYTES],
    pub path: Path,
    /// Any number that tells the process's threads apart. None where its waits are out of view.
    pub thread: Option<u64>,
}

#[derive(Clone, Copy)]
struct Presented {
    at: Nanos,
    thread: Option<u64>,
    spent: Spent,
    setting: Setting,
    is_first: bool,
}

/// Call [`before_present`](Self::before_present) and [`after_present`](Self::after_present) by
/// turns. They allocate only when a cap starts.
pub struct Surface {
    stream: u64,
    /// Whether a thread of Wine's or of DXVK's presents, and not the game's own.
    is_translated: bool,
    setting: Setting,
    /// The cap that the pacer holds.
    cap: Option<Cap>,
    pacer: Option<PacerCore>,
    last: Option<Presented>,
}

impl Surface {
    pub fn new(purpose: Purpose<'_>, is_translated: bool) -> Self {
        Self {
            stream: purpose.ring.map_or(0, Ring::new_stream),
            is_translated,
            setting: Setting::default(),
            cap: None,
            pacer: None,
            last: None,
        }
    }

    /// Holds the frame if there is a cap, and sends it to the recorder.
    pub fn before_present(
        &mut self,
        purpose: Purpose<'_>,
        clock: &mut dyn Clock,
        tally: &mut ThreadTimes,
        presenter: &Presenter,
    ) {
        tally.enter_present(clock);
        let mut at = clock.now();
        if let Some(pacer) = &mut self.pacer {
            let entered =
                std::mem::replace(&mut at, pacer.before_present(clock, &Tuning::default()).at);
            tally.spent.held += at - entered;
        }
        let Presenter { process, name, path, thread } = *presenter;
        let (setting, is_first) = (self.setting, self.last.is_none());
        let now = Presented { at, thread, spent: tally.spent, setting, is_first };
        let Some((last, ring)) = self.last.replace(now).zip(purpose.ring) else { return };
        let is_split = thread.is_some() && thread == last.thread;
        let spent = if is_split { now.spent.since(last.spent) } else { Spent::default() };
        ring.push(&Sample {
            stream: self.stream,
            process,
            name,
            path,
            end: at,
            interval: at - last.at,
            setting: (last.is_first || setting.cap == last.setting.cap).then_some(setting.number),
            is_split,
            spent,
            one_sleep: if spent.sleeps > 0 { tally.one_sleep } else { [0; 2] },
        });
    }

    /// Takes up a new cap, and waits until the next frame's work should start.
    pub fn after_present(
        &mut self,
        purpose: Purpose<'_>,
        clock: &mut dyn Clock,
        tally: &mut ThreadTimes,
    ) {
        let now = clock.now();
        tally.spent.present += self.last.map_or(0, |last| now - last.at);
        self.setting = purpose.ring.map_or(self.setting, |ring| ring.setting(self.setting, now));
        let cap = self.setting.cap.or(purpose.standing_cap).map(|cap| self.placed(cap));
        if cap != self.cap {
            self.adopt(cap, clock);
        }
        if let Some(pacer) = &mut self.pacer {
            pacer.begin_frame(clock, &Tuning::default());
            tally.spent.held += clock.now() - now;
        }
        tally.leave_present(clock);
    }

    /// A translator's thread has frames queued behind it, so a pause before its work would make no
    /// input fresher, and would only risk the deadline.
    fn placed(&self, cap: Cap) -> Cap {
        let is_futile = self.is_translated && cap.placement == Placement::JustInTime;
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
