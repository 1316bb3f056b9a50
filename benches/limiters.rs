//! The adaptive limiter beside its peers, on the real clock, in shuffled rounds of one run.
//! Each has a thread of its own, so that none pays the scheduler for another's spinning.
//!
//! `cargo bench --bench limiters -- [--fps 60,144] [--load 0,2] [--rounds 8] [--sdl3 LIBRARY]`
#![expect(clippy::disallowed_methods, reason = "the peers take an `Instant`")]

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use clap::Parser;
use spin_sleep::{SpinSleeper, SpinStrategy};
use tickscope::internal::{Load, PacingThread, activity, thread_cpu_time};
use tickscope::{Limiter, Method, Rate};

const TOLERANCE: Duration = Duration::from_micros(10);
const PLAIN: &str = "plain sleep";
const ROUND: Duration = Duration::from_millis(200);

#[derive(Parser)]
struct Args {
    #[arg(long, value_delimiter = ',', default_value = "60,144,240,1000")]
    fps: Vec<Rate>,
    /// Busy threads in each condition [default: none, then one a core]
    #[arg(long, value_delimiter = ',')]
    load: Vec<u32>,
    #[arg(long, default_value_t = 24)]
    rounds: usize,
    /// Besides plain sleep, run only the peers whose names contain one of these
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    /// The SDL3 shared library, to measure the real SDL_DelayPrecise
    #[arg(long)]
    sdl3: Option<PathBuf>,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

struct Peer {
    name: String,
    /// Returns when the next frame is due.
    wait: Box<dyn FnMut() + Send>,
    frames: u64,
    on_time: u64,
    wall: Duration,
    cpu_ns: i64,
    wakeups: Option<u64>,
}

impl Peer {
    fn new(name: impl Into<String>, wait: impl FnMut() + Send + 'static) -> Self {
        let (name, wait) = (name.into(), Box::new(wait));
        Self {
            name,
            wait,
            frames: 0,
            on_time: 0,
            wall: Duration::ZERO,
            cpu_ns: 0,
            wakeups: Some(0),
        }
    }

    fn ours(name: &str, rate: Rate, method: Method) -> Self {
        let mut limiter = Limiter::with_method(rate, method).expect("a portable method");
        Self::new(name, move || _ = limiter.wait())
    }

    /// Another library's wait, on the same schedule as ours.
    fn other(
        name: impl Into<String>,
        rate: Rate,
        wait_for: impl Fn(Duration) + Send + 'static,
    ) -> Self {
        let (period, mut slot) = (rate.period(), Instant::now());
        Self::new(name, move || {
            slot += period;
            wait_for(slot.saturating_duration_since(Instant::now()));
            if slot.elapsed() >= period {
                slot = Instant::now();
            }
        })
    }

    fn round(mut self, period: Duration) -> Self {
        // The first wait restarts the schedule, and the second warms up.
        (self.wait)();
        let before = (voluntary_switches(), thread_cpu_time());
        (self.wait)();
        let start = Instant::now();
        let (mut last, cpu) = (start, before.1);
        while last - start < ROUND {
            (self.wait)();
            let now = Instant::now();
            self.frames += 1;
            self.on_time += u64::from((now - last).abs_diff(period) <= TOLERANCE);
            last = now;
        }
        self.cpu_ns += thread_cpu_time() - cpu;
        // Both totals cover the warm-up frame too.
        self.wall += last - start + period;
        self.wakeups = (|| Some(self.wakeups? + voluntary_switches()? - before.0?))();
        self
    }

    fn cpu_percent(&self) -> f64 {
        self.cpu_ns as f64 / self.wall.as_nanos() as f64 * 100.0
    }
}

fn peers(rate: Rate, sdl3: Option<&Arc<libloading::Library>>) -> Vec<Peer> {
    let mut peers = vec![
        Peer::ours(PLAIN, rate, Method::SleepDeadline),
        Peer::ours("pure spin", rate, Method::Spin),
        Peer::ours("adaptive", rate, Method::Adaptive),
        Peer::other("spin_sleep, defaults", rate, spin_sleep::sleep),
    ];
    for margin_us in [100, 150, 250] {
        let sleeper =
            SpinSleeper::new(margin_us * 1_000).with_spin_strategy(SpinStrategy::SpinLoopHint);
        peers.push(Peer::other(format!("spin_sleep, {margin_us} µs, pause"), rate, move |left| {
            sleeper.sleep(left);
        }));
    }
    peers.push(match sdl3 {
        Some(library) => Peer::other("SDL3", rate, delay_precise(Arc::clone(library))),
        None => Peer::ours("sliced (SDL3 not named)", rate, Method::Sliced),
    });
    peers
}

#[expect(unsafe_code, reason = "calls a C library")]
fn delay_precise(library: Arc<libloading::Library>) -> impl Fn(Duration) {
    // SAFETY: SDL3 declares `void SDL_DelayPrecise(Uint64 ns)`.
    let delay = *unsafe { library.get::<extern "C" fn(u64)>("SDL_DelayPrecise") }
        .expect("SDL 3.2 or later");
    move |left| {
        let _keep_loaded = &library;
        delay(left.as_nanos() as u64);
    }
}

fn main() {
    let args = Args::parse();
    #[expect(unsafe_code, reason = "loads a C library")]
    // SAFETY: loading SDL3 runs no code with preconditions.
    let sdl3 = args
        .sdl3
        .map(|path| Arc::new(unsafe { libloading::Library::new(path) }.expect("SDL3 loads")));
    let loads = if args.load.is_empty() { vec![0, Load::every_core()] } else { args.load };
    let mut rng = fastrand::Rng::with_seed(1);
    for &threads in &loads {
        for &rate in &args.fps {
            let _load = Load::start(threads).expect("threads start");
            let mut peers = peers(rate, sdl3.as_ref());
            peers.retain(|peer| {
                args.only.is_empty()
                    || peer.name == PLAIN
                    || args.only.iter().any(|part| peer.name.contains(part))
            });
            let seats: Vec<PacingThread> =
                peers.iter().map(|_| PacingThread::new().expect("a thread starts")).collect();
            let mut order: Vec<usize> = (0..peers.len()).collect();
            let (start, before) = (Instant::now(), activity());
            for _ in 0..args.rounds {
                rng.shuffle(&mut order);
                for &place in &order {
                    let peer = peers.remove(place);
                    let round = seats[place].run(move || peer.round(rate.period()));
                    peers.insert(place, round.expect("the round ends"));
                }
            }
            let stolen =
                activity().stolen.zip(before.stolen).map(|(after, before)| (after - before) as f64);
            let steal = stolen.map_or("-".to_owned(), |ns| {
                format!("{:.2}%", ns / start.elapsed().as_secs_f64() / 1e7)
            });
            println!(
                "\n{rate} fps, {threads} busy threads, {} frames each, steal {steal}",
                peers[0].frames
            );
            println!(
                "{:28}{:>14}{:>8}{:>10}{:>10}",
                "", "within 10 µs", "CPU %", "x plain", "wake-ups"
            );
            for peer in &peers {
                let share = peer.on_time as f64 * 100.0 / peer.frames as f64;
                let frames = (peer.frames + args.rounds as u64) as f64;
                let wakeups = peer
                    .wakeups
                    .map_or("-".to_owned(), |count| format!("{:.1}", count as f64 / frames));
                let (cpu, plain) = (peer.cpu_percent(), peers[0].cpu_percent());
                println!(
                    "{:28}{share:>13.1}%{cpu:>8.2}{:>10.1}{wakeups:>10}",
                    peer.name,
                    cpu / plain
                );
            }
        }
    }
}

/// The times that this thread has slept, as Linux counts them, which covers the peers' sleeps too.
fn voluntary_switches() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/thread-self/status").ok()?;
    status
        .lines()
        .find_map(|line| line.strip_prefix("voluntary_ctxt_switches:"))?
        .trim()
        .parse()
        .ok()
}
