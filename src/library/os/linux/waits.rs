//! Sleeping, and the thread settings that make a wake-up prompt.

use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::ptr::null_mut;
use std::time::Duration;

use super::now;
use super::slack::NoSlack;
use super::slice::ShortSlice;
use crate::library::os::portable::wait_tables::{Call, LINUX};
use crate::library::os::posix::timespec;
use crate::library::os::{Nanos, Primitive, Unavailable};

/// The sleeps that this system has.
pub const PRIMITIVES: &[Primitive] = LINUX.primitives;

/// The most accurate wait that needs no thread settings.
pub const BEST_WAIT: Primitive = LINUX.best_wait;

/// The timer that sleeps need, and the settings that precise ones keep on their thread.
#[derive(Debug, Default)]
pub struct Waits {
    timer: Option<OwnedFd>,
    slack: Option<NoSlack>,
    slice: Option<ShortSlice>,
}

impl Waits {
    /// Gets ready to sleep with `primitive`, until this value is dropped.
    pub fn open(&mut self, primitive: Primitive) -> Result<(), Unavailable> {
        self.suit_thread_to(primitive);
        if !PRIMITIVES.contains(&primitive) {
            return Err(primitive.missing());
        }
        if LINUX.call(primitive) == Some(Call::TimerDescriptor) && self.timer.is_none() {
            // SAFETY: takes no pointers.
            let fd = unsafe { libc::timerfd_create(libc::CLOCK_MONOTONIC, libc::TFD_CLOEXEC) };
            if fd >= 0 {
                // SAFETY: the descriptor is new, so nothing else owns it.
                self.timer = Some(unsafe { OwnedFd::from_raw_fd(fd) });
            } else if primitive == Primitive::Timerfd {
                let cause = io::Error::last_os_error();
                return Err(Unavailable::new(format!("timerfd_create failed: {cause}")));
            }
        }
        Ok(())
    }

    /// Sleeps with a primitive that has been opened. A signal does not shorten the sleep.
    pub fn sleep_until(&mut self, primitive: Primitive, deadline: Nanos) {
        self.suit_thread_to(primitive);
        // Only the precise sleep keeps the settings. Without slack, one call does the timer's job.
        if self.slack.as_ref().is_some_and(NoSlack::was_granted) {
            return sleep_absolute(deadline);
        }
        match (LINUX.call(primitive), &self.timer) {
            (Some(Call::Standard), _) => {
                std::thread::sleep(Duration::from_nanos((deadline - now()).max(0) as u64));
            }
            // A timer descriptor has no slack. Without one, the best wait is the absolute sleep.
            (Some(Call::TimerDescriptor), Some(timer)) => {
                wait_for_timer(timer, deadline);
            }
            (Some(Call::Absolute), _) => sleep_absolute(deadline),
            _ if primitive == Primitive::Precise => sleep_absolute(deadline),
            _ => unreachable!("{} was not opened", primitive.id()),
        }
    }

    /// Asks for no timer slack and, if the core is `contended`, for a short slice: once for each thread.
    /// A timerfd needs no such setting, but a wait on one was measured to cost more CPU time.
    pub fn begin_precise(&mut self, contended: bool) {
        if !self.slack.as_ref().is_some_and(NoSlack::is_this_threads) {
            self.slack = Some(NoSlack::ask());
        }
        if contended && !self.slice.as_ref().is_some_and(ShortSlice::is_this_threads) {
            self.slice = Some(ShortSlice::ask());
        }
    }

    /// Keeps the settings. Putting them back would hand the core over just before the deadline.
    #[expect(clippy::unused_self, reason = "every back end has the same methods")]
    pub fn end_precise(&mut self) {}

    /// Puts back the settings that outlast a wait.
    pub fn release_thread(&mut self) {
        (self.slack, self.slice) = (None, None);
    }

    /// The settings last only while the precise sleep is in use, so that they never flatter another.
    fn suit_thread_to(&mut self, primitive: Primitive) {
        if primitive != Primitive::Precise {
            self.release_thread();
        }
    }
}

fn sleep_absolute(deadline: Nanos) {
    let deadline = timespec(deadline);
    let (clock, flags) = (libc::CLOCK_MONOTONIC, libc::TIMER_ABSTIME);
    // SAFETY: the timespec outlives the call, and an absolute sleep writes no remainder.
    while unsafe { libc::clock_nanosleep(clock, flags, &raw const deadline, null_mut()) }
        == libc::EINTR
    {}
}

fn wait_for_timer(timer: &OwnedFd, deadline: Nanos) {
    // A zero value would disarm the timer, and the read would never end.
    let setting =
        libc::itimerspec { it_interval: timespec(0), it_value: timespec(deadline.max(1)) };
    let fd = timer.as_raw_fd();
    // SAFETY: the descriptor is open, the setting outlives the call, and the old one is not wanted.
    if unsafe { libc::timerfd_settime(fd, libc::TFD_TIMER_ABSTIME, &raw const setting, null_mut()) }
        < 0
    {
        // A program that closes every descriptor has closed this one too.
        return sleep_absolute(deadline);
    }
    let mut expirations = 0_u64;
    // SAFETY: the buffer is the eight bytes that a timerfd read fills.
    while unsafe { libc::read(fd, (&raw mut expirations).cast(), 8) } < 0
        && io::Error::last_os_error().kind() == io::ErrorKind::Interrupted
    {}
}

#[cfg(test)]
mod tests {
    use std::os::unix::thread::JoinHandleExt;

    use super::*;

    /// Holds however slow the machine is: it checks the order of two instants, not a speed.
    #[test]
    fn signals_do_not_shorten_a_sleep() {
        extern "C" fn ignore(_: libc::c_int) {}
        // SAFETY: the handler does nothing, and a zeroed sigaction asks for no restarts.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            action.sa_sigaction = ignore as *const () as usize;
            libc::sigaction(libc::SIGUSR1, &raw const action, null_mut());
        }
        let sleeper = std::thread::spawn(|| {
            let mut waits = Waits::default();
            PRIMITIVES.iter().all(|&primitive| {
                waits.open(primitive).unwrap();
                let deadline = now() + 10_000_000;
                waits.sleep_until(primitive, deadline);
                now() >= deadline
            })
        });
        while !sleeper.is_finished() {
            // SAFETY: the thread has not been joined, so its id is valid.
            unsafe { libc::pthread_kill(sleeper.as_pthread_t(), libc::SIGUSR1) };
            std::thread::sleep(Duration::from_millis(1));
        }
        assert!(sleeper.join().unwrap());
    }
}
