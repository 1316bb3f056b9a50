//! No timer slack for the paced thread.
//!
//! An ordinary sleep is then as prompt as a timer descriptor, with one system call in place of two.

use super::slice::this_thread;

/// The least slack, in nanoseconds. Zero would ask for the default.
const LEAST: libc::c_ulong = 1;

/// The request of one thread. Dropping it on that thread puts the old slack back, unless someone has
/// set another since.
#[derive(Debug)]
pub struct NoSlack {
    thread: usize,
    /// The slack before, if ours was granted.
    replaced: Option<libc::c_ulong>,
}

impl NoSlack {
    /// Asks once. A thread that has no slack, as a real-time one has none, is left alone.
    pub fn ask() -> Self {
        let replaced = timer_slack().filter(|&slack| slack > LEAST && set_timer_slack(LEAST));
        Self { thread: this_thread(), replaced }
    }

    /// Whether it was asked for by the calling thread. This makes no system call.
    pub fn is_this_threads(&self) -> bool {
        self.thread == this_thread()
    }

    pub fn was_granted(&self) -> bool {
        self.replaced.is_some() && self.is_this_threads()
    }
}

impl Drop for NoSlack {
    fn drop(&mut self) {
        if let Some(slack) = self.replaced
            && self.is_this_threads()
            && timer_slack() == Some(LEAST)
        {
            set_timer_slack(slack);
        }
    }
}

/// The calling thread's timer slack, in nanoseconds.
pub fn timer_slack() -> Option<libc::c_ulong> {
    // SAFETY: this request takes no pointers.
    libc::c_ulong::try_from(unsafe { libc::prctl(libc::PR_GET_TIMERSLACK) }).ok()
}

fn set_timer_slack(slack: libc::c_ulong) -> bool {
    // SAFETY: this request takes no pointers.
    unsafe { libc::prctl(libc::PR_SET_TIMERSLACK, slack) == 0 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::os::{Primitive, Waits};

    /// The slack after a precise wait and `next`, and after the drop, on a thread that had 70 µs.
    fn after(next: fn(&mut Waits)) -> [libc::c_ulong; 2] {
        let thread = std::thread::spawn(move || {
            let mut waits = Waits::default();
            set_timer_slack(70_000);
            waits.begin_precise(false);
            waits.end_precise();
            next(&mut waits);
            let held = timer_slack();
            drop(waits);
            [held, timer_slack()].map(Option::unwrap)
        });
        thread.join().unwrap()
    }

    #[test]
    fn the_slack_is_gone_until_the_waits_are_dropped_or_the_thread_is_released() {
        assert_eq!(after(|_| {}), [LEAST, 70_000]);
        assert_eq!(after(Waits::release_thread), [70_000; 2]);
    }

    #[test]
    fn another_kind_of_sleep_gets_the_slack_back() {
        assert_eq!(after(|waits| waits.open(Primitive::Sleep).unwrap()), [70_000; 2]);
        assert_eq!(after(|waits| waits.sleep_until(Primitive::Deadline, 0)), [70_000; 2]);
    }

    #[test]
    fn a_slack_that_someone_else_set_is_not_undone() {
        let change = |waits: &mut Waits| {
            set_timer_slack(9_000);
            waits.begin_precise(false);
        };
        assert_eq!(after(change), [9_000; 2]);
    }
}
