//! The machine on which a run takes place: this one, or a modelled one in tests.

use std::io;
use std::sync::mpsc;

use super::{ClockReport, Load, PacingThread, clocks};
use crate::base::system::{self, Activity};
use crate::library::time::{Clock, Nanos, Primitive, RealClock};

pub type Job = Box<dyn FnOnce(&mut dyn Clock) + Send>;

/// Does `job` on one of the host's threads, and gives its result.
pub fn on_thread<R: Send + 'static>(
    host: &mut dyn BenchHost,
    thread: usize,
    job: impl FnOnce(&mut dyn Clock) -> R + Send + 'static,
) -> io::Result<R> {
    let (reply, result) = mpsc::channel();
    host.run_job(thread, Box::new(move |clock| drop(reply.send(job(clock)))))?;
    result.try_recv().map_err(io::Error::other)
}

pub trait BenchHost {
    fn clock(&mut self) -> &mut dyn Clock;

    /// Closes whatever the clock has opened, so that one method's settings never reach the next.
    fn reset(&mut self);

    /// Keeps this many threads busy from now on.
    fn set_load(&mut self, threads: u32) -> io::Result<()>;

    /// Does the job on the thread with this number, on a clock with nothing open.
    fn run_job(&mut self, thread: usize, job: Job) -> io::Result<()>;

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

    fn run_job(&mut self, thread: usize, job: Job) -> io::Result<()> {
        self.reset();
        while self.threads.len() <= thread {
            self.threads.push(PacingThread::new()?);
        }
        self.threads[thread].run(move || job(&mut RealClock::new()))
    }

    fn primitives(&self) -> &'static [Primitive] {
        crate::library::os::PRIMITIVES
    }

    fn examine_clocks(&mut self, time: Nanos) -> Vec<ClockReport> {
        let all = system::clocks();
        all.iter()
            .map(|subject| {
                clocks::examine(
                    subject,
                    subject.read,
                    crate::library::os::now,
                    time / all.len() as Nanos,
                )
            })
            .collect()
    }

    fn activity(&mut self) -> Activity {
        system::activity()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn each_number_has_one_thread_that_no_other_uses() {
        let mut host = ThisMachine::default();
        let seen = [2, 0, 1, 0, 2].map(|number| {
            (number, on_thread(&mut host, number, |_| std::thread::current().id()).unwrap())
        });
        let threads: HashSet<_> = seen.iter().map(|pair| pair.1).collect();
        assert_eq!((HashSet::from(seen).len(), threads.len()), (3, 3));
    }
}
