//! A short scheduler slice for the paced thread.
//!
//! From Linux 6.12, a thread with a shorter slice than the running one may take the core as it
//! wakes. Its share of the CPU stays the same, and asking needs no privilege. On busy cores, a loop
//! with 2 ms of work in each frame had a sixth as many wake-ups held up with it.

/// The shortest slice that the scheduler grants.
const SHORT_SLICE: u64 = 100_000;

/// `SCHED_FLAG_RESET_ON_FORK`: new threads and programs get the usual slice, not ours. Putting the
/// slice back after each wait would do the same, but hands the core over just before the deadline.
const RESET_ON_FORK: u64 = 0x01;

/// The request of one thread. Dropping it on that thread puts the old slice back.
///
/// The call that sets a slice also sets the nice value, so each change reads the settings afresh.
/// Nothing that was read earlier is written, except the old slice in place of ours.
#[derive(Debug)]
pub struct ShortSlice {
    thread: usize,
    /// The settings before, if ours were granted.
    replaced: Option<SchedAttr>,
}

impl ShortSlice {
    /// Asks once. A real-time thread, and a kernel that has no slices, are left alone. So is a
    /// thread with a negative nice value, since the flag would take that from its children too.
    pub fn ask() -> Self {
        let replaced = SchedAttr::of_ordinary_thread()
            .filter(|attr| attr.runtime > SHORT_SLICE && attr.nice >= 0)
            .filter(|attr| attr.set(SHORT_SLICE, attr.flags | RESET_ON_FORK));
        Self { thread: this_thread(), replaced }
    }

    /// Whether it was asked for by the calling thread. This makes no system call.
    pub fn is_this_threads(&self) -> bool {
        self.thread == this_thread()
    }
}

impl Drop for ShortSlice {
    fn drop(&mut self) {
        if let Some(old) = self.replaced.filter(|_| self.is_this_threads())
            && let Some(attr) = SchedAttr::of_ordinary_thread()
            && attr.runtime == SHORT_SLICE
        {
            // Only a privileged thread may clear the flag.
            let _ = attr.set(old.runtime, old.flags) || attr.set(old.runtime, attr.flags);
        }
    }
}

pub fn this_thread() -> usize {
    // SAFETY: takes no pointers.
    unsafe { libc::pthread_self() as usize }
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
    fn of_ordinary_thread() -> Option<Self> {
        let mut attr = Self::default();
        // SAFETY: the kernel writes at most the given size into the struct.
        let status = unsafe {
            libc::syscall(libc::SYS_sched_getattr, 0, &raw mut attr, size_of::<Self>(), 0)
        };
        (status == 0 && attr.policy == libc::SCHED_OTHER as u32).then_some(attr)
    }

    fn set(self, runtime: u64, flags: u64) -> bool {
        let attr = Self { flags, runtime, ..self };
        // SAFETY: the kernel reads `size` bytes, which it set to this struct's size.
        unsafe { libc::syscall(libc::SYS_sched_setattr, 0, &raw const attr, 0) == 0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::os::Waits;

    /// The thread's settings, without the flag that only a privileged test could clear.
    fn settings() -> Option<SchedAttr> {
        SchedAttr::of_ordinary_thread().map(|attr| SchedAttr { flags: 0, ..attr })
    }

    /// Runs `change` in the middle of a contended wait, on a thread of its own. Returns the settings
    /// before the wait, just after the change, and once there has been another wait and all is dropped.
    fn around(change: fn(&mut Waits)) -> [Option<SchedAttr>; 3] {
        let thread = std::thread::spawn(move || {
            let (mut waits, before) = (Waits::default(), settings());
            waits.begin_precise(true);
            change(&mut waits);
            let changed = settings();
            waits.end_precise();
            waits.begin_precise(true);
            waits.end_precise();
            drop(waits);
            [before, changed, settings()]
        });
        thread.join().unwrap()
    }

    #[test]
    fn the_slice_is_short_until_the_waits_are_dropped() {
        let [before, during, after] = around(|_| {});
        // A kernel without slices reports zero.
        let short = before.map(|attr| SchedAttr { runtime: attr.runtime.min(SHORT_SLICE), ..attr });
        assert_eq!((during, after), (short, before));
    }

    #[test]
    fn a_new_thread_does_not_inherit_the_slice() {
        let game = std::thread::spawn(|| {
            let (before, _slice) = (settings(), ShortSlice::ask());
            (before, std::thread::spawn(settings).join().unwrap())
        });
        let (before, child) = game.join().unwrap();
        assert_eq!(child, before);
    }

    #[test]
    fn releasing_the_thread_puts_the_slice_back_at_once() {
        let [before, released, after] = around(Waits::release_thread);
        assert_eq!((released, after), (before, before));
    }

    #[test]
    fn a_renice_is_not_undone() {
        let [before, _, after] = around(|_| {
            // SAFETY: takes no pointers. On Linux, the nice value is the calling thread's own.
            unsafe { libc::setpriority(libc::PRIO_PROCESS, 0, 19) };
        });
        assert_eq!(after, before.map(|attr| SchedAttr { nice: 19, ..attr }));
    }

    #[test]
    fn a_change_of_policy_is_not_undone() {
        let [_, changed, after] = around(|_| {
            // SAFETY: zero is a valid `sched_param`, and it outlives the call.
            unsafe {
                let param: libc::sched_param = std::mem::zeroed();
                libc::pthread_setschedparam(
                    libc::pthread_self(),
                    libc::SCHED_BATCH | libc::SCHED_RESET_ON_FORK,
                    &raw const param,
                );
            }
        });
        assert_eq!((changed, after), (None, None));
    }

    #[test]
    fn a_slice_that_someone_else_set_is_not_undone() {
        let [_, changed, after] = around(|_| {
            SchedAttr::of_ordinary_thread().map(|attr| attr.set(9_000_000, attr.flags));
        });
        assert_eq!(after, changed);
    }
}
