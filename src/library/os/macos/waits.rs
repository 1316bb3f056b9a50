//! Sleeping, with and without the leeway that macOS adds to save power.

use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::ptr::{null, null_mut};
use std::time::Duration;

use mach2::mach_time::mach_wait_until;

use super::clocks::{TIMEBASE, counter, now};
use crate::library::os::portable::wait_tables::{Call, MACOS};
use crate::library::os::{Nanos, Primitive, Unavailable};

/// The sleeps that this system has.
pub const PRIMITIVES: &[Primitive] = MACOS.primitives;

/// The most accurate of the waits that a limiter's method can name.
pub const BEST_WAIT: Primitive = MACOS.best_wait;

/// The queue that the precise wait sets its timer on.
#[derive(Debug, Default)]
pub struct Waits {
    queue: Option<OwnedFd>,
}

impl Waits {
    /// Gets ready to sleep with `primitive`, until this value is dropped.
    pub fn open(&mut self, primitive: Primitive) -> Result<(), Unavailable> {
        if !PRIMITIVES.contains(&primitive) {
            return Err(primitive.missing());
        }
        if MACOS.call(primitive) == Some(Call::CriticalTimer) && self.queue.is_none() {
            // SAFETY: takes no pointers.
            let fd = unsafe { libc::kqueue() };
            // SAFETY: the descriptor is new, so nothing else owns it.
            self.queue = (fd >= 0).then(|| unsafe { OwnedFd::from_raw_fd(fd) });
        }
        Ok(())
    }

    /// Sleeps with a primitive that has been opened. A signal does not shorten the sleep.
    pub fn sleep_until(&mut self, primitive: Primitive, deadline: Nanos) {
        let left = deadline.saturating_sub(now());
        match (MACOS.call(primitive), &self.queue) {
            _ if left <= 0 => {}
            (Some(Call::Standard), _) => {
                std::thread::sleep(Duration::from_nanos(left as u64));
            }
            (Some(Call::CriticalTimer), Some(queue)) => {
                wait_without_leeway(queue, left);
                // Nothing is left, unless the timer failed or a signal came.
                mach_wait(deadline);
            }
            (Some(Call::MachWait | Call::CriticalTimer), _) => mach_wait(deadline),
            _ => unreachable!("{} was not opened", primitive.id()),
        }
    }

    /// Does nothing: a real-time policy would cost the thread its QoS class for good.
    #[expect(clippy::unused_self, reason = "every back end has the same methods")]
    pub fn begin_precise(&mut self, _contended: bool) {}

    #[expect(clippy::unused_self, reason = "every back end has the same methods")]
    pub fn end_precise(&mut self) {}

    #[expect(clippy::unused_self, reason = "every back end has the same methods")]
    pub fn release_thread(&mut self) {}
}

fn mach_wait(deadline: Nanos) {
    let tick = TIMEBASE.first_tick_at(deadline);
    while counter() < tick {
        // SAFETY: takes no pointers.
        unsafe { mach_wait_until(tick) };
    }
}

/// The kernel gives a critical timer the leeway of a real-time thread, which is none.
fn wait_without_leeway(queue: &OwnedFd, span: Nanos) {
    let timer = libc::kevent {
        ident: 0,
        filter: libc::EVFILT_TIMER,
        flags: libc::EV_ADD | libc::EV_ONESHOT,
        fflags: libc::NOTE_NSECONDS | libc::NOTE_CRITICAL,
        data: span as isize,
        udata: null_mut(),
    };
    let mut fired = timer;
    // SAFETY: the queue is open, and each list is the one event that is given, which outlives it.
    unsafe { libc::kevent(queue.as_raw_fd(), &raw const timer, 1, &raw mut fired, 1, null()) };
}
