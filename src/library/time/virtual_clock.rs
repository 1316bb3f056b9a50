//! A clock that jumps instead of waiting, on a host that is only a model.

use super::{Clock, MICROSECOND, MILLISECOND, Nanos, Primitive, SECOND, Spin, Unavailable, Usage};

/// How a modelled machine sleeps. A closure `(now, deadline) -> wake-up` is one too.
pub trait HostModel {
    /// When a sleep that starts at `now` and asks for `deadline` really ends.
    fn wake(&mut self, primitive: Primitive, now: Nanos, deadline: Nanos) -> Nanos;

    /// When a busy-wait from `now` notices that `deadline` has come.
    fn spin_end(&mut self, _spin: Spin, _now: Nanos, deadline: Nanos) -> Nanos {
        deadline
    }

    /// Whether the machine has this sleep.
    fn offers(&self, _primitive: Primitive) -> bool {
        true
    }

    /// See [`Clock::best_wait`].
    fn best_wait(&self) -> Primitive {
        Primitive::Deadline
    }

    /// The time that one reading of a clock takes.
    fn read_cost(&self) -> Nanos {
        0
    }

    /// The CPU time that one sleep and its wake-up are charged.
    fn wake_cost(&self) -> Nanos {
        0
    }

    /// See [`Clock::begin_precise`].
    fn begin_precise(&mut self, _contended: bool) {}

    /// The time that [`Clock::end_precise`] takes.
    fn restore_time(&self) -> Nanos {
        0
    }

    /// The margin and spin style of the `spin_sleep` crate on this system.
    fn spin_sleep_defaults(&self) -> (Nanos, Spin) {
        (125 * MICROSECOND, Spin::Yield)
    }
}

impl<F: FnMut(Nanos, Nanos) -> Nanos> HostModel for F {
    fn wake(&mut self, _: Primitive, now: Nanos, deadline: Nanos) -> Nanos {
        self(now, deadline)
    }
}

/// A host on which every wait ends exactly on time.
#[derive(Debug, Clone, Copy)]
pub struct Ideal;

impl HostModel for Ideal {
    fn wake(&mut self, _: Primitive, _: Nanos, deadline: Nanos) -> Nanos {
        deadline
    }
}

/// The virtual clock. Its time is the modelled machine's uptime.
#[derive(Debug, Clone)]
pub struct VirtualClock<H> {
    host: H,
    now: Nanos,
    counter_hz: u64,
    cpu: Nanos,
    usage: Usage,
}

impl<H: HostModel> VirtualClock<H> {
    /// A machine that has just started.
    pub fn new(host: H) -> Self {
        Self { host, now: 0, counter_hz: SECOND as u64, cpu: 0, usage: Usage::default() }
    }

    /// Makes it a machine that started this long ago.
    pub fn with_uptime(self, uptime: Nanos) -> Self {
        Self { now: uptime, ..self }
    }

    /// Gives the machine a performance counter of this frequency.
    pub fn with_counter_hz(self, counter_hz: u64) -> Self {
        Self { counter_hz: counter_hz.max(1), ..self }
    }

    /// Lets time pass without this thread running, as in a stall or a suspend.
    #[cfg(feature = "cli")]
    pub fn stall(&mut self, span: Nanos) {
        self.now += span.max(0);
    }

    fn ticks_at(&self, time: Nanos) -> u64 {
        (time as u128 * u128::from(self.counter_hz) / SECOND as u128) as u64
    }
}

impl<H: HostModel> Clock for VirtualClock<H> {
    fn now(&mut self) -> Nanos {
        self.work(self.host.read_cost());
        self.now
    }

    fn millis(&mut self) -> u32 {
        (self.now() / MILLISECOND) as u32
    }

    fn counter(&mut self) -> u64 {
        let now = self.now();
        self.ticks_at(now)
    }

    fn counter_hz(&self) -> u64 {
        self.counter_hz
    }

    fn best_wait(&self) -> Primitive {
        self.host.best_wait()
    }

    fn open(&mut self, primitive: Primitive) -> Result<(), Unavailable> {
        if self.host.offers(primitive) { Ok(()) } else { Err(primitive.missing()) }
    }

    fn sleep_until(&mut self, primitive: Primitive, deadline: Nanos) {
        self.now = self.host.wake(primitive, self.now, deadline.max(self.now)).max(self.now);
        self.cpu += self.host.wake_cost();
        self.usage.wakeups += 1;
    }

    fn begin_precise(&mut self, contended: bool) {
        self.host.begin_precise(contended);
    }

    fn end_precise(&mut self) {
        self.work(self.host.restore_time());
    }

    fn spin_until(&mut self, deadline: Nanos, spin: Spin) -> Nanos {
        if deadline > self.now {
            let end = self.host.spin_end(spin, self.now, deadline).max(deadline);
            self.cpu += deadline - self.now;
            self.usage.spun += end - self.now;
            self.now = end;
        }
        self.now
    }

    fn poll_millis(&mut self, since: u32, span: u32) -> u32 {
        let missing = span.saturating_sub(self.millis().wrapping_sub(since));
        let deadline = (self.now / MILLISECOND + Nanos::from(missing)) * MILLISECOND;
        (self.spin_until(deadline, Spin::Pause) / MILLISECOND) as u32
    }

    fn poll_counter(&mut self, target: u64) -> u64 {
        let deadline = (u128::from(target) * SECOND as u128).div_ceil(u128::from(self.counter_hz));
        let now = self.spin_until(deadline as Nanos, Spin::Pause);
        self.ticks_at(now)
    }

    fn spin_sleep_until(&mut self, deadline: Nanos) {
        let (margin, spin) = self.host.spin_sleep_defaults();
        if deadline - self.now > margin {
            self.sleep_until(Primitive::Sleep, deadline - margin);
        }
        self.spin_until(deadline, spin);
    }

    fn work(&mut self, amount: Nanos) {
        self.now += amount.max(0);
        self.cpu += amount.max(0);
    }

    fn cpu_time(&mut self) -> Nanos {
        self.cpu
    }

    fn usage(&self) -> Usage {
        self.usage
    }
}
