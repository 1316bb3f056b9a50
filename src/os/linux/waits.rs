//! Sleeping, and the thread settings that make a wake-up prompt.

use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::ptr::null_mut;
use std::time::Duration;

use super::now;
use crate::os::posix::timespec;
use crate::os::{Nanos, Primitive, Unavailable};

/// The sleeps that this system has.
pub const PRIMITIVES: &[Primitive] =
    &[Primitive::Sleep, Primitive::Deadline, Primitive::Precise, Primitive::Timerfd];

/// The most accurate wait that needs no thread settings.
pub const BEST_WAIT: Primitive = Primitive::Deadline;

/// The shortest slice that the scheduler grants. From Linux 6.12, a thread with a shorter slice
/// than the running one may take the core as it wakes; older kernels ignore the request.
const SHORT_SLICE: u64 = 100_000;

/// The handles that sleeps need, and the settings to restore after a precise wait.
#[derive(Debug, Default)]
pub struct Waits {
    timer: Option<OwnedFd>,
    saved_slack: Option<libc::c_ulong>,
    saved_schedule: Option<SchedAttr>,
}

impl Waits {
    /// Gets ready to sleep with `primitive`, until this value is dropped.
    pub fn open(&mut self, primitive: Primitive) -> Result<(), Unavailable> {
        if !PRIMITIVES.contains(&primitive) {
            return Err(primitive.missing());
        }
        if primitive == Primitive::Timerfd && self.timer.is_none() {
            // SAFETY: takes no pointers.
            let fd = unsafe { libc::timerfd_create(libc::CLOCK_MONOTONIC, libc::TFD_CLOEXEC) };
            if fd < 0 {
                let cause = io::Error::last_os_error();
                return Err(Unavailable::new(format!("timerfd_create failed: {cause}")));
            }
            // SAFETY: the descriptor is new, so nothing else owns it.
            self.timer = Some(unsafe { OwnedFd::from_raw_fd(fd) });
        }
        Ok(())
    }

    /// Sleeps with a primitive that has been opened. A signal does not shorten the sleep.
    pub fn sleep_until(&mut self, primitive: Primitive, deadline: Nanos) {
        match (primitive, &self.timer) {
            (Primitive::Sleep, _) => {
                std::thread::sleep(Duration::from_nanos((deadline - now()).max(0) as u64));
            }
            (Primitive::Deadline | Primitive::Precise, _) => sleep_absolute(deadline),
            (Primitive::Timerfd, Some(timer)) => wait_for_timer(timer, deadline),
            _ => unreachable!("{} was not opened", primitive.id()),
        }
    }

    /// Removes the calling thread's timer slack and, if the core is `contended`, asks for a short
    /// slice, which costs as much CPU as a wake-up.
    pub fn begin_precise(&mut self, contended: bool) {
        self.saved_slack = timer_slack().filter(|&slack| slack > 1);
        if self.saved_slack.is_some() {
            set_timer_slack(1);
        }
        if contended {
            self.saved_schedule = SchedAttr::current()
                .filter(|attr| {
                    attr.policy == libc::SCHED_OTHER as u32 && attr.runtime > SHORT_SLICE
                })
                .filter(|&attr| SchedAttr { runtime: SHORT_SLICE, ..attr }.apply());
        }
    }

    /// Puts back what `begin_precise` changed.
    pub fn end_precise(&mut self) {
        if let Some(attr) = self.saved_schedule.take() {
            attr.apply();
        }
        if let Some(slack) = self.saved_slack.take() {
            set_timer_slack(slack);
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
        return;
    }
    let mut expirations = 0_u64;
    // SAFETY: the buffer is the eight bytes that a timerfd read fills.
    while unsafe { libc::read(fd, (&raw mut expirations).cast(), 8) } < 0
        && io::Error::last_os_error().kind() == io::ErrorKind::Interrupted
    {}
}

/// The calling thread's timer slack, in nanoseconds.
pub fn timer_slack() -> Option<libc::c_ulong> {
    // SAFETY: this request takes no pointers.
    libc::c_ulong::try_from(unsafe { libc::prctl(libc::PR_GET_TIMERSLACK) }).ok()
}

fn set_timer_slack(slack: libc::c_ulong) {
    // SAFETY: this request takes no pointers.
    unsafe { libc::prctl(libc::PR_SET_TIMERSLACK, slack) };
}

/// The first version of the kernel's `sched_attr`.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq)]
struct SchedAttr {
    size: u32,
    policy: u32,
    flags: u64,
    nice: i32,
    priority: u32,
    runtime: u64,
    deadline: u64,
    period: u64,
}

impl SchedAttr {
    fn current() -> Option<Self> {
        let mut attr = Self::default();
        // SAFETY: the kernel writes at most the given size into the struct.
        let status = unsafe {
            libc::syscall(libc::SYS_sched_getattr, 0, &raw mut attr, size_of::<Self>(), 0)
        };
        (status == 0).then_some(attr)
    }

    fn apply(self) -> bool {
        // SAFETY: the kernel reads `size` bytes, which `current` had it set to this struct's size.
        unsafe { libc::syscall(libc::SYS_sched_setattr, 0, &raw const self, 0) == 0 }
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::thread::JoinHandleExt;

    use super::*;

    #[test]
    fn a_precise_wait_leaves_the_thread_as_it_found_it() {
        set_timer_slack(70_000);
        let (mut waits, schedule) = (Waits::default(), SchedAttr::current());
        waits.begin_precise(true);
        assert_eq!(timer_slack(), Some(1));
        waits.end_precise();
        assert_eq!((timer_slack(), SchedAttr::current()), (Some(70_000), schedule));
    }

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
