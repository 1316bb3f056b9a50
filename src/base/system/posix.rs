//! What Linux and macOS say of their POSIX clocks.

use crate::base::system::SystemClock;
use crate::library::os::Nanos;
use crate::library::os::posix::{SECOND, query, read};

/// Describes one clock.
pub fn clock<const ID: libc::clockid_t>(name: &'static str) -> SystemClock {
    SystemClock {
        name,
        read: || read(ID) as u64,
        tick_ns: 1.0,
        claimed_resolution_ns: query(libc::clock_getres, ID) as f64,
        bits: 63,
    }
}

/// The unit in which the system counts the CPU time of the whole machine.
pub fn statistics_tick() -> Nanos {
    // SAFETY: takes no pointers.
    SECOND / unsafe { libc::sysconf(libc::_SC_CLK_TCK) }.max(1) as Nanos
}
