//! Keeping a thread on one core, and learning what kept it from running there.

use std::fs::File;
use std::os::unix::fs::FileExt;

use crate::base::system::ThreadCounts;

fn no_cores() -> libc::cpu_set_t {
    // SAFETY: the set is an array of integers, and zero is the empty set.
    unsafe { std::mem::zeroed() }
}

/// The cores that the calling thread may use.
pub fn usable_cores() -> Vec<usize> {
    let mut set = no_cores();
    // SAFETY: the kernel writes at most the given size into the set.
    unsafe { libc::sched_getaffinity(0, size_of_val(&set), &raw mut set) };
    // SAFETY: each number is within the set.
    (0..libc::CPU_SETSIZE as usize).filter(|&core| unsafe { libc::CPU_ISSET(core, &set) }).collect()
}

/// Keeps the calling thread on one of the `usable_cores`, and says whether the system agreed.
pub fn stay_on_core(core: usize) -> bool {
    let mut set = no_cores();
    // SAFETY: `CPU_SET` checks its index, and the kernel reads only the given size.
    unsafe {
        libc::CPU_SET(core, &mut set);
        libc::sched_setaffinity(0, size_of_val(&set), &raw const set) == 0
    }
}

/// Reads the counts of the thread that opened it, without allocating.
pub struct ThreadCounter(Option<File>);

impl ThreadCounter {
    pub fn open() -> Self {
        Self(File::open("/proc/thread-self/schedstat").ok())
    }

    pub fn read(&self) -> ThreadCounts {
        // SAFETY: a `rusage` is integers, and it outlives the call that fills it.
        let usage = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            libc::getrusage(libc::RUSAGE_THREAD, &raw mut usage);
            usage
        };
        ThreadCounts {
            run_delay: self.0.as_ref().and_then(|file| number_in(file, 1)),
            switches: usage.ru_nvcsw as u64,
            major_faults: usage.ru_majflt as u64,
        }
    }
}

/// The number at this place in a file of one short line, which is read afresh.
pub(super) fn number_in<T: std::str::FromStr>(file: &File, place: usize) -> Option<T> {
    let mut line = [0; 96];
    let length = file.read_at(&mut line, 0).ok()?;
    str::from_utf8(&line[..length]).ok()?.split_ascii_whitespace().nth(place)?.parse().ok()
}
