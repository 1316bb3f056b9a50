//! The machine on which a run takes place: this one, or a modelled one in tests.

use std::io;

use super::{ClockReport, Load, clocks};
use crate::os::{self, Activity};
use crate::time::{Clock, Nanos, Primitive, RealClock};

pub trait Rig {
    fn clock(&mut self) -> &mut dyn Clock;

    /// Closes whatever the clock has opened, so that one method's settings never reach the next.
    fn reset(&mut self);

    /// Keeps this many threads busy from now on.
    fn set_load(&mut self, threads: u32) -> io::Result<()>;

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
}

impl Rig for ThisMachine {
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
