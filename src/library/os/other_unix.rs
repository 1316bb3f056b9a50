//! Any other Unix system. Every wait is the standard library's sleep, and no setting is changed.

use std::time::Duration;

pub use super::monotonic::{counter, counter_hz, millis, now};
pub use super::posix::thread_cpu_time;
use super::{Nanos, Primitive, Unavailable};

/// The sleeps that this system has.
pub const PRIMITIVES: &[Primitive] = &[Primitive::Sleep, Primitive::Deadline, Primitive::Precise];

pub const BEST_WAIT: Primitive = Primitive::Deadline;

#[derive(Debug, Default)]
pub struct Waits(());

#[expect(clippy::unused_self, reason = "every back end has the same methods")]
impl Waits {
    pub fn open(&mut self, primitive: Primitive) -> Result<(), Unavailable> {
        if PRIMITIVES.contains(&primitive) { Ok(()) } else { Err(primitive.missing()) }
    }

    pub fn sleep_until(&mut self, _: Primitive, deadline: Nanos) {
        std::thread::sleep(Duration::from_nanos((deadline - now()).max(0) as u64));
    }

    pub fn begin_precise(&mut self, _contended: bool) {}

    pub fn end_precise(&mut self) {}

    pub fn release_thread(&mut self) {}
}
