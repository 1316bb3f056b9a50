//! The pacer beside gamescope's rule on traces of work, simulated, and then its three placements
//! measured on the real clock. It prints Markdown.
//!
//! `cargo bench --bench pacer -- [--capture PRESENTMON.csv --application NAME] [--frames 1200]`

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::Parser;
use tickscope::internal::{Clock, Ideal, Nanos, PacerCore, RealClock, Tuning, VirtualClock};
use tickscope::internal::{Load, PacingThread};
use tickscope::{Method, Pacer, Placement, Rate};

const RATE: Rate = Rate::whole(60);
const TRACE_FRAMES: usize = 24_000;
const ROUND_FRAMES: u32 = 60;
const MS: f64 = 1e6;

#[derive(Parser)]
struct Args {
    /// A `PresentMon` log, whose `MsCPUBusy` column is one more trace
    #[arg(long, requires = "application")]
    capture: Option<PathBuf>,
    /// The program in that log
    #[arg(long)]
    application: Option<String>,
    /// Frames of each placement on the real clock; 0 leaves that part out
    #[arg(long, default_value_t = 1_200)]
    frames: u32,
    /// Busy threads during that part
    #[arg(long, default_value_t = 0)]
    load: u32,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

/// Each trace's name, and its frames' work in milliseconds.
fn made_up_traces() -> Vec<(String, Vec<f64>)> {
    let trace = |name: &str, work: fn(usize, &mut fastrand::Rng) -> f64| {
        let mut rng = fastrand::Rng::with_seed(1);
        (name.to_owned(), (0..TRACE_FRAMES).map(|frame| work(frame, &mut rng)).collect())
    };
    vec![
        trace("4 ms, with a standard deviation of 0.2", |_, rng| 4.0 + noise(rng)),
        trace("2 to 6 ms, evenly spread", |_, rng| 2.0 + 4.0 * rng.f64()),
        trace("4 ms, with 6 more in every 250th frame", |frame, rng| {
            noise(rng) + if frame % 250 == 249 { 10.0 } else { 4.0 }
        }),
        trace("The same, in one frame of 250 at random", |_, rng| {
            noise(rng) + if rng.u8(..250) == 0 { 10.0 } else { 4.0 }
        }),
        trace("Scenes of 3, 9, 5 and 12 ms, 600 frames each", |frame, rng| {
            [3.0, 9.0, 5.0, 12.0][frame / 600 % 4] + noise(rng)
        }),
    ]
}

/// Nearly normal, with a standard deviation of 0.2.
fn noise(rng: &mut fastrand::Rng) -> f64 {
    0.2 * ((0..12).map(|_| rng.f64()).sum::<f64>() - 6.0)
}

fn real_trace(path: &Path, application: &str) -> anyhow::Result<(String, Vec<f64>)> {
    #[derive(serde::Deserialize)]
    struct Row {
        #[serde(rename = "Application")]
        application: String,
        #[serde(rename = "MsCPUBusy", deserialize_with = "csv::invalid_option")]
        busy: Option<f64>,
    }

    let rows = csv::Reader::from_path(path)?.deserialize().collect::<Result<Vec<Row>, _>>()?;
    let own = rows.iter().filter(|row| row.application == application);
    let work: Vec<f64> = own.filter_map(|row| row.busy).collect();
    ensure!(!work.is_empty(), "it has no frames of {application}");
    Ok((format!("Real: {application}, {} frames", work.len()), work))
}

/// The mean input age in milliseconds, and the percent of presents missed.
fn summary(frames: impl ExactSizeIterator<Item = (f64, bool)>) -> (f64, f64) {
    let count = frames.len() as f64;
    let add = |(ages, misses), (age, missed)| (ages + age, misses + u32::from(missed));
    let (ages, misses) = frames.fold((0.0, 0), add);
    (ages / count, f64::from(misses) * 100.0 / count)
}

fn ours(trace: &[f64]) -> (f64, f64) {
    let (mut clock, tuning) = (VirtualClock::new(Ideal), Tuning::default());
    let mut pacer = PacerCore::start(Method::Adaptive, Placement::JustInTime, RATE, &mut clock)
        .expect("the ideal host has every method");
    summary(trace.iter().map(|work| {
        pacer.begin_frame(&mut clock, &tuning);
        clock.work((work * MS) as Nanos);
        let present = pacer.before_present(&mut clock, &tuning);
        (present.input_age() as f64 / MS, present.missed)
    }))
}

/// A model of gamescope's rule: start a fixed margin before an estimate of the work, which jumps up
/// to a much slower frame and otherwise moves by 2%.
fn gamescope(trace: &[f64]) -> (f64, f64) {
    const MARGIN: f64 = 1.65;
    let mut estimate = 3.0;
    summary(trace.iter().map(|&work| {
        let lead = estimate + MARGIN;
        let step = if work > estimate + MARGIN / 2.0 { 1.0 } else { 0.02 };
        estimate = (estimate + step * (work - estimate)).min(1e3 / RATE.as_f64() - MARGIN);
        (work.max(lead), work > lead)
    }))
}

fn verdict(met: bool) -> &'static str {
    if met { "met" } else { "**not met**" }
}

fn simulate(traces: &[(String, Vec<f64>)]) {
    println!("Simulated at {RATE} fps, as mean input age in ms · percent of presents missed:\n");
    println!("| Work | `Pacer` | gamescope's rule | Lower age, within 1% |\n|---|--:|--:|---|");
    for (name, trace) in traces {
        let ((age, missed), (its_age, its_missed)) = (ours(trace), gamescope(trace));
        let verdict = verdict(age < its_age && missed <= 1.0);
        println!(
            "| {name} | {age:.2} · {missed:.2} | {its_age:.2} · {its_missed:.2} | {verdict} |"
        );
    }
}

/// One placement on the real clock.
struct Trial {
    pacer: Pacer,
    rng: fastrand::Rng,
    /// For each frame: its input age in milliseconds, whether it missed, and whether it was on time.
    frames: Vec<(f64, bool, bool)>,
}

impl Trial {
    fn round(mut self) -> Self {
        let (mut clock, mut last) = (RealClock::new(), 0);
        // The first two frames restart the schedule after the other placements' rounds.
        for frame in 0..ROUND_FRAMES + 2 {
            self.pacer.reset_stats();
            self.pacer.begin_frame();
            clock.work(self.rng.i64(3_000_000..=5_000_000));
            self.pacer.before_present();
            let (now, stats) = (clock.now(), self.pacer.stats());
            let on_time = (now - last).abs_diff(RATE.period().as_nanos() as Nanos) <= 250_000;
            if frame >= 2 {
                let age = stats.last_input_age.as_secs_f64() * 1e3;
                self.frames.push((age, stats.missed_frames > 0, on_time));
            }
            last = now;
        }
        self
    }
}

fn measure(frames: u32, load: u32) -> anyhow::Result<()> {
    let _load = Load::start(load)?;
    let mut trials = Vec::new();
    for &placement in Placement::ALL {
        let mut pacer = Pacer::new(RATE);
        pacer.set_placement(placement);
        let trial = Trial { pacer, rng: fastrand::Rng::with_seed(1), frames: Vec::new() };
        trials.push((placement, PacingThread::new()?, trial));
    }
    for _ in 0..frames.div_ceil(ROUND_FRAMES) {
        fastrand::shuffle(&mut trials);
        for _ in 0..trials.len() {
            let (placement, thread, trial) = trials.remove(0);
            let trial = thread.run(move || trial.round())?;
            trials.push((placement, thread, trial));
        }
    }
    trials.sort_by_key(|(placement, ..)| *placement as usize);

    println!("\nMeasured at {RATE} fps with 3 to 5 ms of work and {load} busy threads:\n");
    println!("| Placement | Presents within 250 µs | Mean input age | Missed |\n|---|--:|--:|--:|");
    let figures = trials.iter().map(|(placement, _, Trial { frames, .. })| {
        let (age, missed) = summary(frames.iter().map(|&(age, missed, _)| (age, missed)));
        let on_time =
            frames.iter().filter(|frame| frame.2).count() as f64 * 100.0 / frames.len() as f64;
        println!("| `{placement}` | {on_time:.1}% | {age:.2} ms | {missed:.2}% |");
        (on_time, age)
    });
    if let [_, (before, _), (on_time, age)] = figures.collect::<Vec<_>>()[..] {
        let verdict = verdict(on_time >= before - 3.0 && age < 7.0);
        println!("\nWithin 3 points of `before-present`, with an input age under 7 ms: {verdict}.");
    }
    Ok(())
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    let mut traces = made_up_traces();
    if let Some((path, application)) = args.capture.zip(args.application) {
        let trace = real_trace(&path, &application);
        traces.push(trace.with_context(|| format!("could not read {}", path.display()))?);
    }
    simulate(&traces);
    if args.frames > 0 { measure(args.frames, args.load) } else { Ok(()) }
}
