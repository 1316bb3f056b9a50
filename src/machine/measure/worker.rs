//! A run on this machine, on a thread of its own.

use std::sync::mpsc::{self, Receiver};
use std::{io, thread};

use super::bench_host::ThisMachine;
use super::busy::BusyProgramCounter;
use super::cancel::Cancel;
use super::run::run;
use super::{BenchmarkPlan, BusyProgram, Host, Measurements, Progress};
use crate::base::system::{self, MeasuringGuard, SystemPrograms};
use crate::library::time::{Clock, MILLISECOND, Nanos, Primitive, RealClock};

/// Drawing the window takes a core and the GPU for a moment, which would disturb the next round.
const REPAINT_EVERY: Nanos = 1_500 * MILLISECOND;

/// Long enough for a software renderer to paint one frame.
const REST: Nanos = 60 * MILLISECOND;

pub enum Event {
    Progress(Progress),
    /// The results so far.
    Results(Box<(Host, Measurements)>),
    /// The other programs that were busy. Their names are personal, so they come apart from the results.
    Busy(Vec<BusyProgram>),
    /// The last event.
    Finished(io::Result<Box<(Host, Measurements)>>),
}

struct RepaintAtEnd(Option<Box<dyn Fn() + Send>>);

impl Drop for RepaintAtEnd {
    fn drop(&mut self) {
        if let Some(repaint) = &self.0 {
            repaint();
        }
    }
}

/// A run under way. Dropping it stops the run, and does not wait for that.
pub struct Worker {
    pub events: Receiver<Event>,
    pub cancel: Cancel,
}

impl Worker {
    /// Starts a plan that has passed its check.
    ///
    /// A window passes `repaint`. It is called now and then between two rounds, and the run rests
    /// while the window paints, so that the painting is in no round.
    pub fn start(plan: BenchmarkPlan, repaint: Option<Box<dyn Fn() + Send>>) -> io::Result<Self> {
        let (sender, events) = mpsc::channel();
        let cancel = Cancel::default();
        let stop = cancel.clone();
        thread::Builder::new().name("measure".to_owned()).spawn(move || {
            // The window looks again when this thread ends, also if it ends by a panic.
            let repaint = RepaintAtEnd(repaint);
            let sender = sender;
            // A receiver that has gone has also cancelled the run.
            let send = |event: Event| drop(sender.send(event));
            system::pace_like_main_thread();
            let guard = MeasuringGuard::hold();
            let host = Host::here(&guard);
            let recorded = jiff::Timestamp::try_from(system::calendar_time())
                .ok()
                .map(|time| format!("{time:.0}"));
            let stamped = |results: Measurements| {
                Box::new((host.clone(), Measurements { recorded: recorded.clone(), ..results }))
            };
            let (mut clock, mut next_repaint) = (RealClock::new(), 0);
            let mut program_counter =
                BusyProgramCounter::start(Box::new(SystemPrograms::open()), clock.now());
            let mut observer = |progress: Progress, results: Option<&Measurements>| {
                program_counter.count_if_due(clock.now());
                send(Event::Progress(progress));
                if let Some(results) = results {
                    send(Event::Results(stamped(results.clone())));
                }
                if let Some(repaint) = repaint.0.as_ref().filter(|_| clock.now() >= next_repaint) {
                    repaint();
                    next_repaint = clock.now() + REPAINT_EVERY;
                    clock.sleep_until(Primitive::Sleep, next_repaint - REPAINT_EVERY + REST);
                }
            };
            let outcome =
                run(&plan, &mut ThisMachine::default(), fastrand::u64(..), &stop, &mut observer);
            send(Event::Busy(program_counter.finish(clock.now())));
            send(Event::Finished(outcome.map(stamped)));
        })?;
        Ok(Self { events, cancel })
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.cancel.set();
    }
}
