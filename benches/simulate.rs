//! What simulating costs, and what the Live page's view model costs.
//!
//! Run it with `cargo bench --bench simulate`. It fails if a simulated hour takes a second.

use std::hint::black_box;
use std::process::ExitCode;
use std::time::Duration;

use sysinfo::{Process, ProcessesToUpdate, System};
use tickscope::internal::motion::{
    Clock, FrameSource, Live, LiveSettings, METHODS, MILLISECOND, Machine, Mode, Nanos, RealClock,
    SECOND, Scenario, Setup,
};
use tickscope::{Method, Rate};

const HOUR: Nanos = 3_600 * SECOND;

fn rate(per_second: u64) -> Rate {
    Rate::new(per_second, 1).expect("the rates here are in range")
}

/// What `job` returns, and the milliseconds that it took.
fn timed<T>(job: impl FnOnce() -> T) -> (T, f64) {
    let mut clock = RealClock::new();
    let start = clock.now();
    let result = black_box(job());
    (result, (clock.now() - start) as f64 / 1e6)
}

/// The milliseconds that an hour at 144 fps takes, if the host has the method.
fn hour(method: Method, mode: Mode, machine: Machine) -> Option<f64> {
    let run = Scenario::new(Setup { method, ..Setup::new(rate(144), &[mode]) }, machine, HOUR);
    let (outcome, millis) = timed(|| run.simulate());
    outcome.ok().map(|_| millis)
}

/// Prints each method's and each mode's hour, and returns the slowest.
fn hours() -> f64 {
    let peer = hour(Method::SleepDeadline, Mode::Delta, Machine::ideal()).expect("it is portable");
    println!("A simulated hour at 144 fps. The peer is sleep-deadline with delta: {peer:.0} ms");
    println!("{:16} {:>9} {:>7} {:>12}", "", "ideal, ms", "ratio", "slowest host");
    let mut slowest = 0.0_f64;
    let methods = METHODS.iter().map(|&method| (method.to_string(), method, Mode::Interpolated));
    let modes = Mode::ALL.map(|mode| (mode.id().to_owned(), Method::SleepDeadline, mode));
    for (name, method, mode) in methods.chain(modes) {
        let times = Machine::models().map(|machine| hour(method, mode, machine));
        let ideal = times[0].expect("the ideal host has every method");
        let worst = times.into_iter().flatten().fold(0.0, f64::max);
        println!("{name:16} {ideal:>9.0} {:>7.1} {worst:>12.0}", ideal / peer);
        slowest = slowest.max(worst);
    }
    slowest
}

fn this_process<T>(read: impl FnOnce(&Process) -> T) -> T {
    let pid = sysinfo::get_current_pid().expect("this process has an id");
    let mut system = System::new().expect("the system can be read");
    let _ = system.refresh_processes(ProcessesToUpdate::Some(&[pid]), false);
    read(system.process(pid).expect("this process is running"))
}

/// Threads besides the main one, where the system tells.
fn other_threads() -> String {
    this_process(|process| process.tasks().map_or("-".to_owned(), |tasks| tasks.len().to_string()))
}

/// The mean and the 99th percentile of a repaint's view, in microseconds.
fn view_cost(live: &mut Live) -> (f64, f64) {
    let mut costs: Vec<f64> = Vec::new();
    for _ in 0..2_000 {
        let ((), millis) = timed(|| {
            live.update(SECOND / 60);
            let marks = (0..2).flat_map(|lane| live.main().marks(lane).take(64));
            black_box((
                marks.collect::<Vec<_>>(),
                live.main().intervals().collect::<Vec<_>>(),
                live.beat(),
            ));
        });
        costs.push(millis * 1e3);
    }
    costs.sort_by(f64::total_cmp);
    (costs.iter().sum::<f64>() / costs.len() as f64, costs[costs.len() * 99 / 100])
}

fn live_view() {
    let source = FrameSource::Simulated(Machine::ideal());
    let mut live = Live::new(LiveSettings { source, ..LiveSettings::new(rate(1_000)) });
    println!("The Live page's view at 1000 fps, with the simulating of its frames");
    for (when, seconds) in [("at first", 5), ("after an hour", 3_600)] {
        for _ in 0..seconds {
            live.update(SECOND);
        }
        let (mean, p99) = view_cost(&mut live);
        println!(
            "{when:16} mean {mean:.0} µs, p99 {p99:.0} µs, process {:.1} MB",
            this_process(Process::memory) as f64 / 1e6
        );
    }
}

/// Times a real loop at 1 fps from a change of method to its first frame, and then its ending.
fn switching() {
    let mut live = Live::new(LiveSettings::new(rate(1)));
    let mut slowest = 0.0_f64;
    for &method in METHODS {
        live.settings.method = method;
        let ((), millis) = timed(|| {
            live.update(0);
            while live.main().marks(0).next().is_none() && live.main().unavailable().is_none() {
                live.update(0);
            }
        });
        slowest = slowest.max(millis);
        // The loop is well into its wait by the next change.
        RealClock::new().work(20 * MILLISECOND);
    }
    live.settings.method = Method::Spin;
    live.update(0);
    RealClock::new().work(20 * MILLISECOND);
    let ((), ending) = timed(|| drop(live));
    println!(
        "\nA real loop at 1 fps: slowest change of method {slowest:.1} ms, ending {ending:.1} ms"
    );
}

/// Switches a real loop's method a thousand times, and then pauses it while it spins.
fn leftovers() {
    let mut live = Live::new(LiveSettings::new(rate(1_000)));
    for &method in METHODS.iter().cycle().take(1_000).chain(&[Method::Spin]) {
        live.settings.method = method;
        live.update(0);
        std::thread::park_timeout(Duration::from_millis(1));
    }
    live.settings.paused = true;
    live.update(0);
    let before = this_process(Process::accumulated_cpu_time);
    std::thread::park_timeout(Duration::from_secs(2));
    let (paused, threads) = (this_process(Process::accumulated_cpu_time) - before, other_threads());
    drop(live);
    println!("Threads after 1000 changes: {threads}, and after its end: {}", other_threads());
    println!("CPU in 2 s of pause: {paused} ms");
}

fn main() -> ExitCode {
    live_view();
    switching();
    leftovers();
    println!();
    if hours() < 1_000.0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
