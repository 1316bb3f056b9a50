//! `tickscope bench`.

use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::{Context, bail};
use indicatif::{ProgressBar, ProgressStyle};

use super::args::{self, AdviceOptions};
use super::output::{self, Usage};
use super::saved_display;
use crate::base::duration::parse_seconds;
use crate::library::limiter::Method;
use crate::library::time::{Clock, Rate, RealClock, SECOND};
use crate::machine::advice::{Recommendation, disturbances};
use crate::machine::measure::{
    BenchmarkPlan, BusyProgram, Event, Host, Measurements, Work, Worker,
};
use crate::preset::benchmark::{self, RunChoices};
use crate::preset::file::{Destination, Opened, Origin, Preset, Settings, Store, to_json};
use crate::report::preset::{Reader, report};

const EXAMPLES: &str = "\
Examples:
  tickscope bench --fps 60 -o mine.json
  tickscope bench --display-hz 144 --vrr
  tickscope bench --fps 144 --work 3-5ms
  tickscope bench --fps 59.94 --fixed-rate --display-hz 144
  tickscope bench --fps 60,144 --methods adaptive,spin-sleep --load 0

Ctrl-C, SIGTERM and SIGHUP stop the run and keep what was measured.";

/// Measure this machine and recommend a limiter
#[derive(Default, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The frame rates to test, such as 60, 59.94 or 60000/1001 [default: the best one for the
    /// display, or 60]
    #[arg(long, value_name = "RATES", value_parser = rates, allow_negative_numbers = true)]
    fps: Vec<Rates>,
    /// The limiter methods to test, with commas between them [default: all that this system has]
    #[arg(long, value_delimiter = ',', value_parser = args::method)]
    methods: Vec<Method>,
    /// The length of the whole run, such as 90 or 2m [default: until the answer is clear, at most
    /// a minute]
    #[arg(long, value_name = "TOTAL", value_parser = parse_seconds, allow_negative_numbers = true)]
    seconds: Option<f64>,
    /// CPU work to do in each frame, as your game would, such as 4ms or 3-5ms
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    work: Option<Work>,
    /// How many other threads keep the CPU busy [default: test with none, and with one per core]
    #[arg(long, value_name = "THREADS", allow_negative_numbers = true)]
    load: Option<u32>,
    #[command(flatten)]
    advice_options: AdviceOptions,
    /// Start from a preset's settings
    #[arg(long, value_name = "NAME|FILE")]
    preset: Option<String>,
    /// Write the run to a preset file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Store the names of busy programs in the preset too
    #[arg(long)]
    names: bool,
    /// Print all the evidence too, not only the answer
    #[arg(long)]
    full: bool,
    /// Print the preset as JSON instead of the report
    #[arg(long)]
    json: bool,
}

#[derive(Clone)]
struct Rates(Vec<Rate>);

fn rates(text: &str) -> Result<Rates, String> {
    benchmark::parse_rates(text).map(Rates)
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let opened = args.preset.as_deref().map(args::open_preset).transpose()?;
    let rates: Vec<Rate> = args.fps.iter().flat_map(|rates| &rates.0).copied().collect();
    let (start, store) = (opened.as_ref().map(|opened| &opened.preset), Store::user().ok());
    let settings = settings(args, start, rates.first().copied(), store.as_ref());
    let methods = Some(args.methods.clone()).filter(|methods| !methods.is_empty());
    let choices =
        RunChoices { more_rates: rates, methods, load_threads: args.load, seconds: args.seconds };
    let plan = benchmark::plan(&settings, &choices);
    plan.check().map_err(Usage)?;
    let mut destination = args.output.as_deref().map(Destination::check).transpose()?;
    if cfg!(debug_assertions) {
        output::warn(
            "this is a debug build, which is slow and makes every figure worse; build with \
             --release",
        );
    }

    let (results, busy) = measure(plan)?;
    let existing = args
        .output
        .as_ref()
        .and_then(|path| path.canonicalize().ok())
        .filter(|path| path.is_file());
    let is_replaced = |opened: &&Opened| matches!(&opened.origin, Origin::File(path) if existing.is_some() && path.canonicalize().ok() == existing);
    let earlier = opened.as_ref().filter(is_replaced).map(|opened| &opened.preset);
    let is_complete = results.1.is_whole() && args.methods.is_empty() && args.load.is_none();
    if let Some(store) = store.filter(|_| is_complete) {
        remember(&store, &settings, results.clone());
    }
    let nameless = benchmark::preset(&settings, results, earlier);
    let mut preset = nameless.clone();
    benchmark::name_programs(&mut preset, &busy);
    if existing.is_some() && preset.recommendations.is_empty() {
        output::warn("no method was measured, so the existing file was not changed");
        destination = None;
    }
    if preset.measurements.as_ref().is_some_and(|run| run.partial) {
        output::warn("the run was stopped early; its results are marked partial");
    }
    for finding in preset.measurements.iter().filter(|_| args.json).flat_map(disturbances) {
        output::warn(&finding.message);
    }
    // The run is printed even when the file cannot be written, and the other way round.
    let json = to_json(if args.names { &preset } else { &nameless });
    let saved = destination.map(|destination| destination.write(json.as_bytes())).transpose();
    if args.json {
        output::print(&json)
    } else {
        output::answer(&report(&preset, Reader::default()), args.full)
    }?;
    if let Some(((), path)) = saved?.zip(args.output.as_ref()) {
        output::note(&format!("wrote {}", path.display()));
    }
    Ok(())
}

fn settings(
    args: &Args,
    start: Option<&Preset>,
    fps: Option<Rate>,
    store: Option<&Store>,
) -> Settings {
    let mut settings = start.map(|preset| preset.settings.clone()).unwrap_or_default();
    args.advice_options.apply(&mut settings);
    if start.is_none() {
        settings.set_display(saved_display::or_saved(settings.display(), store));
    }
    let chosen = start.filter(|preset| !preset.settings.fps_follows_display).map(|preset| {
        // The cap of a program that is locked to a display is not its own rate.
        let is_locked = |advice: &&Recommendation| {
            advice.cap() == preset.cap()
                && advice.display.as_ref().is_some_and(|it| it.resample_sound)
        };
        preset.recommendation().filter(is_locked).map_or(preset.cap(), |advice| advice.target_fps)
    });
    benchmark::aim(&mut settings, fps.or(chosen));
    settings.work = args.work.or(settings.work).filter(|work| !work.is_none());
    settings
}

/// Keeps the run as this machine's last one, for the window and for `record`. What a person added
/// to the one before stays.
fn remember(store: &Store, settings: &Settings, results: (Host, Measurements)) {
    let (earlier, damaged) = store.recall_benchmark();
    if let Some(warning) = damaged {
        output::warn(&warning);
    }
    let preset = benchmark::preset(settings, results, earlier.as_ref());
    if let Err(error) = store.remember_benchmark(&preset) {
        output::warn(&format!("the run was not kept as this machine's last benchmark: {error}"));
    }
}

/// Waits for the run. The bar is drawn only when an event comes, which is between rounds.
fn measure(plan: BenchmarkPlan) -> anyhow::Result<((Host, Measurements), Vec<BusyProgram>)> {
    let bound = if plan.stops_when_decided { "at most " } else { "" };
    if !std::io::stderr().is_terminal() {
        output::note(&format!(
            "measuring for {bound}{} s; do not use the machine until it ends",
            plan.seconds
        ));
    }
    let worker = Worker::start(plan, None).context("cannot start the measuring thread")?;
    let (cancel, mut first) = (worker.cancel.clone(), None);
    let handler = ctrlc::set_handler(move || {
        // A second Ctrl-C gives up at once, but one signal may arrive twice, as from `timeout`.
        let now = RealClock::new().now();
        if now - *first.get_or_insert(now) > SECOND {
            std::process::exit(1);
        }
        cancel.set();
    });
    if let Err(error) = handler {
        output::warn(&format!("Ctrl-C will not keep the results: {error}"));
    }
    let bar = ProgressBar::new(1_000).with_style(ProgressStyle::with_template("{bar:30} {msg}")?);
    let mut busy = Vec::new();
    for event in &worker.events {
        match event {
            Event::Progress(progress) => {
                bar.set_position((progress.done * 1e3) as u64);
                bar.set_message(format!(
                    "{bound}{:>2.0} s left  {}",
                    progress.seconds_left, progress.phase
                ));
            }
            Event::Results(_) => {}
            Event::Busy(programs) => busy = programs,
            Event::Finished(outcome) => {
                bar.finish_and_clear();
                return Ok((*outcome.context("the run failed")?, busy));
            }
        }
    }
    bail!("the measuring thread ended without a result")
}
