//! The waits that are compared, and what each one does in its rounds.

use std::path::Path;
use std::time::{Duration, Instant};

use spin_sleep::{SpinSleeper, SpinStrategy};
use tickscope::internal::thread_cpu_time;
use tickscope::{Limiter, Method, Rate};

use crate::series::{Counts, Role};

/// An interval counts as within these distances of the period.
const TOLERANCES: [Duration; 2] = [Duration::from_micros(250), Duration::from_micros(10)];

/// The real `SDL_DelayPrecise`.
#[derive(Clone, Copy)]
pub struct Sdl3(extern "C" fn(u64));

impl Sdl3 {
    #[expect(unsafe_code, reason = "loads a C library")]
    pub fn load(path: &Path) -> Result<Self, libloading::Error> {
        // SAFETY: loading SDL3 runs no code with preconditions.
        let library = Box::leak(Box::new(unsafe { libloading::Library::new(path) }?));
        // SAFETY: SDL3 declares `void SDL_DelayPrecise(Uint64 ns)`, and it is never unloaded.
        Ok(Self(*unsafe { library.get("SDL_DelayPrecise") }?))
    }
}

pub struct Peer {
    pub counts: Counts,
    /// Returns when the next frame is due.
    wait: Box<dyn FnMut() + Send>,
}

impl Peer {
    /// Ours first. With no SDL3, the `sliced` method stands in for it, under its own name.
    pub fn all(rate: Rate, sdl3: Option<Sdl3>, margins_us: &[u32]) -> Vec<Self> {
        let mut peers = vec![
            Self::method("`adaptive`", Role::Ours, rate, Method::Adaptive),
            match sdl3 {
                Some(Sdl3(delay)) => {
                    Self::other("SDL3", Role::Sdl3, rate, move |left| delay(left.as_nanos() as u64))
                }
                None => Self::method("`sliced`, for SDL3", Role::Sdl3, rate, Method::Sliced),
            },
            Self::method("plain sleep", Role::PlainSleep, rate, Method::SleepDeadline),
        ];
        peers.extend(margins_us.iter().map(|&margin| {
            let (name, sleeper) = match margin {
                0 => ("spin_sleep, defaults".to_owned(), SpinSleeper::default()),
                _ => (
                    format!("spin_sleep, {margin} µs"),
                    SpinSleeper::new(margin * 1_000).with_spin_strategy(SpinStrategy::SpinLoopHint),
                ),
            };
            Self::other(&name, Role::SpinSleep, rate, move |left| sleeper.sleep(left))
        }));
        peers
    }

    fn new(name: &str, role: Role, wait: impl FnMut() + Send + 'static) -> Self {
        Self { counts: Counts::new(name, role), wait: Box::new(wait) }
    }

    fn method(name: &str, role: Role, rate: Rate, method: Method) -> Self {
        let mut limiter = Limiter::with_method(rate, method).expect("a portable method");
        Self::new(name, role, move || _ = limiter.wait())
    }

    /// Another library's wait, on the same schedule as ours.
    fn other(
        name: &str,
        role: Role,
        rate: Rate,
        wait_for: impl Fn(Duration) + Send + 'static,
    ) -> Self {
        let (period, mut slot) = (rate.period(), Instant::now());
        Self::new(name, role, move || {
            slot += period;
            wait_for(slot.saturating_duration_since(Instant::now()));
            if slot.elapsed() >= period {
                slot = Instant::now();
            }
        })
    }

    pub fn round(mut self, period: Duration, frames: u32) -> Self {
        let counts = &mut self.counts;
        // The first wait restarts the schedule. CPU, time and wake-ups also cover the second, a warm-up.
        (self.wait)();
        let (switches, cpu, start) = (voluntary_switches(), thread_cpu_time(), Instant::now());
        (self.wait)();
        let mut last = Instant::now();
        for _ in 0..frames {
            (self.wait)();
            let now = Instant::now();
            let error = (now - last).abs_diff(period);
            for (count, tolerance) in counts.within.iter_mut().zip(TOLERANCES) {
                *count += u32::from(error <= tolerance);
            }
            last = now;
        }
        counts.cpu_ns += thread_cpu_time() - cpu;
        counts.wall += last - start;
        counts.wakeups = (|| Some(counts.wakeups? + voluntary_switches()? - switches?))();
        counts.frames += frames;
        self
    }
}

/// The times that this thread has slept, as Linux counts them, which covers the peers' sleeps too.
fn voluntary_switches() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/thread-self/status").ok()?;
    let count = status.lines().find_map(|line| line.strip_prefix("voluntary_ctxt_switches:"))?;
    count.trim().parse().ok()
}
