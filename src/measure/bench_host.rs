//! The machine on which a run takes place: this one, or a modelled one in tests.

use std::io;

use super::trial::{RoundOrder, Trial};
use super::{ClockReport, Load, PacingThread, clocks};
use crate::os::{self, Activity};
use crate::time::{Clock, Nanos, Primitive, RealClock};

pub trait BenchHost {
    fn clock(&mut self) -> &mut dyn Clock;

    /// Closes whatever the clock has opened, so that one method's settings never reach the next.
    fn reset(&mut self);

    /// Keeps this many threads busy from now on.
    fn set_load(&mut self, threads: u32) -> io::Result<()>;

    /// Has the trial take its turn, on its own thread and with nothing else open.
    fn play(&mut self, trial: Trial, turn: RoundOrder) -> io::Result<Trial>;

    /// The sleeps that the machine has.
    fn primitives(&self) -> &'static [Primitive];

    /// Examines each of the machine's clocks, in about `time` altogether.
    fn examine_clocks(&mut self, time: Nanos) -> Vec<ClockReport>;

    fn activity(&mut self) -> Activity;
}

#[derive(Default)]
pub struct ThisMachine {
    clock: RealClock,
    load: Option<(u32, Load)>,
    threads: Vec<PacingThread>,
}

impl BenchHost for ThisMachine {
    fn clock(&mut self) -> &mut dyn Clock {
        &mut self.clock
    }

    fn reset(&mut self) {
        self.clock = RealClock::new();
    }

    fn set_load(&mut self, threads: u32) -> io::Result<()> {
        if self.load.as_ref().is_none_or(|(running, _)| *running != threads) {
            self.load = None;
            self.load = Some((threads, Load::start(threads)?));
        }
        Ok(())
    }

    fn play(&mut self, trial: Trial, turn: RoundOrder) -> io::Result<Trial> {
        self.reset();
        while self.threads.len() <= turn.thread {
            self.threads.push(PacingThread::new()?);
        }
        self.threads[turn.thread].run(move || trial.take(&turn, &mut RealClock::new()))?
    }

    fn primitives(&self) -> &'static [Primitive] {
        os::PRIMITIVES
    }

    fn examine_clocks(&mut self, time: Nanos) -> Vec<ClockReport> {
        let all = os::clocks();
        all.iter()
            .map(|subject| {
                clocks::examine(subject, subject.read, os::now, time / all.len() as Nanos)
            })
            .collect()
    }

    fn activity(&mut self) -> Activity {
        os::activity()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::sync::mpsc::{self, Sender};
    use std::thread::{self, ThreadId};

    use super::super::Work;
    use super::super::cancel::Cancel;
    use super::super::round::Samples;
    use super::*;
    use crate::limiter::{Method, Pace, Tuning};
    use crate::time::Rate;

    struct Witness(usize, Sender<(usize, ThreadId)>);

    impl Pace for Witness {
        fn wait(&mut self, _: &mut dyn Clock, _: &Tuning) {
            self.1.send((self.0, thread::current().id())).unwrap();
        }

        fn set_rate(&mut self, _: Rate) {}
    }

    #[test]
    fn every_trial_paces_on_one_thread_that_no_other_uses() {
        let (mut host, (witness, seen)) = (ThisMachine::default(), mpsc::channel());
        for thread in [2, 0, 1, 0, 2] {
            let trial = Trial {
                method: Method::Spin,
                rate: Rate::whole(60),
                load: 0,
                tuning: Tuning::default(),
                work: Work::default(),
                pace: Box::new(Witness(thread, witness.clone())),
                rng: fastrand::Rng::with_seed(1),
                samples: Samples::default(),
                learning: 0,
                weight: 1,
                active: true,
                resting: false,
            };
            host.play(
                trial,
                RoundOrder { thread, end: 0, unhurried: false, cancel: Cancel::default() },
            )
            .unwrap();
        }
        let pairs: HashSet<_> = seen.try_iter().collect();
        let threads: HashSet<_> = pairs.iter().map(|pair| pair.1).collect();
        assert_eq!((pairs.len(), threads.len()), (3, 3));
    }
}
