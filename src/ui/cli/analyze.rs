//! `tickscope analyze`.

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, anyhow};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use super::judging::Judging;
use super::output::{self, Usage};
use crate::game::capture::{
    Capture, ColumnChoice, Intent, Progress, Range, Selection, Series, Unit,
};
use crate::game::result::GameResult;
use crate::game::verdict::Outcome;
use crate::preset::compare::{Beside, Entry};
use crate::preset::{bug_report, file};
use crate::report::{self, Report};

const EXAMPLES: &str = "\
Examples:
  tickscope analyze capture.csv                       the verdict, its cause and the next step
  tickscope analyze capture.csv --fps 60 --check      pass or fail, for a game's CI
  tickscope analyze capture.csv --display-hz 144      with a cap that suits the display
  tickscope analyze log.csv --column dt --unit us
  tickscope analyze capture.csv --range 20s..         judge only a part of it
  tickscope analyze capture.csv --stream 2 --displayed
  tickscope analyze capture.csv --beside mine.json    compare it with a benchmark
  tickscope analyze capture.csv --add-to report.json  make a file for a bug report";

/// Judge the frames in a game's capture, and say why they stutter
#[derive(Default, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A log from PresentMon, OCAT, FrameView, CapFrameX, MangoHud or FRAPS, or a column of frame
    /// times; - is standard input
    capture: PathBuf,
    /// Which program in the capture to judge: a stream's number, process id or name [default: the
    /// game]
    #[arg(long)]
    stream: Option<String>,
    #[command(flatten)]
    frames: Frames,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    column: Column,
    /// Compare the game with the benchmark in this preset
    #[arg(long, value_name = "NAME|FILE")]
    beside: Option<String>,
    /// Put the game's result into this preset file, or make it as a new bug report
    #[arg(long, value_name = "FILE")]
    add_to: Option<PathBuf>,
    #[command(flatten)]
    printing: Printing,
}

#[derive(Default, Clone, Copy, clap::Args)]
pub struct Printing {
    /// Print all the evidence too, not only the answer
    #[arg(long)]
    pub full: bool,
    /// Print JSON for every stream, with the chosen one first
    #[arg(long)]
    pub json: bool,
}

/// How to read a table that does not say where its frame times are.
#[derive(Default, clap::Args)]
pub struct Column {
    /// The column of frame times or timestamps [default: found by its name]
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// That column's unit [default: found from its name, or from the size of its values]
    #[arg(long, value_name = "s|ms|us|ns", value_parser = unit)]
    unit: Option<Unit>,
}

impl Column {
    pub fn choice(&self) -> ColumnChoice {
        ColumnChoice { column: self.column.clone(), unit: self.unit }
    }
}

fn unit(text: &str) -> Result<Unit, String> {
    text.parse().map_err(|_| "the unit must be s, ms, us or ns".to_owned())
}

impl Args {
    pub fn of(capture: PathBuf) -> Self {
        Self { capture, ..Self::default() }
    }
}

/// Which of a stream's frames count.
#[derive(Default, clap::Args)]
pub struct Frames {
    /// Use the times at which frames reached the screen, not the times at which the game sent them
    #[arg(long)]
    displayed: bool,
    /// Use only this part of a capture, such as 10s..60s or 10s..
    #[arg(long, value_name = "FROM..TO")]
    range: Option<Range>,
}

impl Frames {
    pub fn of(&self, stream: usize, intent: Intent) -> Selection {
        let series = if self.displayed { Series::Displayed } else { Series::Presented };
        Selection { stream, series, range: self.range.unwrap_or_default(), intent }
    }
}

/// Opens a preset or a capture, with a bar if that takes long, and passes on its warnings.
pub fn open(path: &Path, choice: ColumnChoice) -> anyhow::Result<Entry> {
    let progress = &Progress::default();
    let (done, waiting) = mpsc::channel::<()>();
    let entry = std::thread::scope(|scope| {
        scope.spawn(move || {
            let style = ProgressStyle::with_template("Reading {bar:40} {percent}%, {eta} left");
            let bar = ProgressBar::new(1_000).with_style(style.expect("the template is valid"));
            while waiting.recv_timeout(Duration::from_millis(200))
                == Err(mpsc::RecvTimeoutError::Timeout)
            {
                progress.fraction().inspect(|fraction| bar.set_position((fraction * 1e3) as u64));
            }
            bar.finish_and_clear();
        });
        let _done = done;
        Entry::open_with(path, progress, choice)
    })?;
    entry.warnings.iter().for_each(|warning| output::warn(warning));
    Ok(entry)
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let file = args.capture.display();
    if args.capture != Path::new("-") {
        std::fs::metadata(&args.capture).with_context(|| format!("cannot read {file}"))?;
    }
    let machine = args.beside.as_deref().map(super::args::open_preset).transpose()?;
    let entry = open(&args.capture, args.column.choice())?;
    run_on(&entry, machine, args)
}

/// Analyses a file that has been read already, since a pipe can be read only once.
pub fn run_on(entry: &Entry, machine: Option<file::Opened>, args: &Args) -> anyhow::Result<()> {
    let file = args.capture.display();
    let capture = entry
        .capture()
        .with_context(|| format!("{file} is a preset, not a capture; use `show` or `compare`"))?;
    let stream =
        args.stream.as_deref().map_or(Ok(0), |name| capture.find_stream(name).map_err(Usage))?;
    let selection = args.frames.of(stream, args.judging.intent());
    let outcome = Outcome::of(capture, selection).map_err(|why| anyhow!("{file}: {why}"))?;
    let beside = machine.map(|opened| Beside::of(entry, selection, &opened.preset));
    let beside = beside.transpose().map_err(anyhow::Error::msg)?;
    if let Some(path) = &args.add_to {
        add_to_report(path, &entry.name, capture, &outcome)?;
    }
    let outcome = outcome.with_every_stream(capture);
    print(&entry.name, capture, &outcome, beside.as_ref(), args.printing)?;
    args.judging.check(capture, &outcome).end()
}

/// Prints the report of the first stream, or with `json` the document of them all.
pub fn print(
    name: &str,
    capture: &Capture,
    outcome: &Outcome,
    beside: Option<&Beside>,
    Printing { full, json }: Printing,
) -> anyhow::Result<()> {
    if !json {
        let result = GameResult::of(capture, outcome, name);
        let report = report::capture::report(&result, capture, outcome, beside);
        // A log may hold several programs, so the title says which one is judged.
        let game = &outcome.best().application;
        let title = if name.contains(game) { name.to_owned() } else { format!("{game} in {name}") };
        return output::answer(&Report { title, ..report }, full);
    }
    let Outcome { streams, trials } = outcome;
    let mut document = json!({
        "format": capture.format.id(),
        "per_frame": capture.sampling.is_none(),
        "simulated": capture.simulated,
        "column": capture.column,
        "unit": capture.unit.map(|unit| unit.to_string()),
        "skipped_rows": capture.skipped_rows,
        "warnings": capture.warnings.iter().cloned().chain(capture.sampling_notice().map(|it| it.join(" "))).collect::<Vec<_>>(),
        "streams": streams,
        "beside": beside,
    });
    if let Some(notes) = &capture.recording {
        document["lost_frames"] = notes.lost_frames.into();
    }
    if let Some(trials) = trials {
        document["trials"] = json!(trials.all);
        document["best_cap_fps"] = json!(trials.best().and_then(|best| best.cap_fps));
        document["best_is_sure"] = trials.is_sure.into();
        document["trials_verdict"] = format!("{} {}", trials.headline, trials.reason).into();
    }
    output::print(&format!("{document:#}\n"))
}

fn add_to_report(
    path: &Path,
    name: &str,
    capture: &Capture,
    outcome: &Outcome,
) -> anyhow::Result<()> {
    let result = GameResult::of(capture, outcome, name);
    let report = bug_report::about(capture, outcome, &result).map_err(anyhow::Error::msg)?;
    if path.exists() {
        file::edit(path, |preset| bug_report::add_to(preset, report))?;
        output::note(&format!("the game's result was added to {}", path.display()));
    } else {
        file::Destination::check(path)?.write(file::to_json(&report).as_bytes())?;
        output::note(&format!("wrote the bug report {}", path.display()));
    }
    Ok(())
}
