//! A thread that one contestant keeps from its first round to its last.
//!
//! A scheduler remembers what each thread has had. On a shared thread, a method that spins would use
//! up the credit of the one after it, which would then be held up for what it did not do.

use std::io;
use std::sync::mpsc::{self, Sender};
use std::thread;

type Job = Box<dyn FnOnce() + Send>;

/// The thread sleeps between jobs, and ends when this is dropped.
#[derive(Debug)]
pub struct PacingThread(Sender<Job>);

impl PacingThread {
    pub fn new() -> io::Result<Self> {
        let (jobs, queue) = mpsc::channel::<Job>();
        thread::Builder::new().name("pace".to_owned()).spawn(move || {
            crate::base::system::pace_like_main_thread();
            for job in queue {
                job();
            }
        })?;
        Ok(Self(jobs))
    }

    /// Does `job` on this thread, and sleeps until it is done.
    pub fn run<R: Send + 'static>(
        &self,
        job: impl FnOnce() -> R + Send + 'static,
    ) -> io::Result<R> {
        let (reply, result) = mpsc::channel();
        // A job that is never done drops `reply`, which ends the wait with an error.
        let _ = self.0.send(Box::new(move || drop(reply.send(job()))));
        result.recv().map_err(|_| io::Error::other("a measuring thread ended before the run did"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_keeps_a_thread_of_its_own() {
        let threads = [PacingThread::new().unwrap(), PacingThread::new().unwrap()];
        let threads =
            || threads.each_ref().map(|thread| thread.run(|| thread::current().id()).unwrap());
        let first = threads();
        assert_eq!(first, threads());
        assert!(first[0] != first[1] && !first.contains(&thread::current().id()));
    }

    #[test]
    fn a_thread_that_has_died_is_an_error_and_not_a_hang() {
        let thread = PacingThread::new().unwrap();
        assert!(thread.run::<()>(|| std::panic::resume_unwind(Box::new(()))).is_err());
        assert!(thread.run(|| ()).is_err());
    }
}
