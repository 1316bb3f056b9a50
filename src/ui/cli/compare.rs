//! `tickscope compare`.

use std::path::PathBuf;

use anyhow::bail;

use super::analyze::{Column, Frames, open};
use super::args::DisplayOptions;
use super::judging::intent;
use super::output::{self, PoorPacing, Usage};
use crate::base::duration::parse_duration;
use crate::game::verdict::Smoothness;
use crate::library::time::{Nanos, Rate};
use crate::preset::compare::{Comparison, Entry, Options, Terms};
use crate::report;

const EXAMPLES: &str = "\
Examples:
  tickscope compare mine.json theirs.json             two machines
  tickscope compare mine.json theirs.json --method sleep --loaded
  tickscope compare before.csv after.csv              two captures of a game
  tickscope compare main.csv branch.csv --check       pass or fail, for a game's CI
  tickscope compare mine.json theirs.json game.csv --json";

/// Say whether a change helped, by comparing presets or captures
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Presets, by name or file, and captures. Each is compared with the first
    #[arg(value_name = "NAME|FILE", num_args = 2.., required = true)]
    files: Vec<PathBuf>,
    /// The games' target rate, and the rate at which presets are compared [default: one that all presets have measured]
    #[arg(long, value_name = "RATE")]
    fps: Option<Rate>,
    /// The limiter method to compare [default: the one named in each preset's settings]
    #[arg(long)]
    method: Option<String>,
    /// Compare the presets' results with busy cores, not those on the idle machine
    #[arg(long)]
    loaded: bool,
    /// How far from its target a frame may be and still count as on time [default: the first run's, or 1ms]
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    tolerance: Option<Nanos>,
    /// A stream's number, process id or name: once for all captures, or once for each
    #[arg(long)]
    stream: Vec<String>,
    #[command(flatten)]
    frames: Frames,
    #[command(flatten)]
    display: DisplayOptions,
    #[command(flatten)]
    column: Column,
    /// Exit with code 3 if a later file is rougher than the first, and with code 1 if that cannot
    /// be judged. What the machine did to a recorded game does not count
    #[arg(long)]
    check: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    // A long log fills much memory, so each is read only when its turn comes.
    let read = |path| open(path, args.column.choice());
    let early = args.files.iter().map(|path| (!Entry::is_capture_file(path)).then(|| read(path)));
    let early = early.map(Option::transpose).collect::<anyhow::Result<Vec<_>>>()?;
    let known: Vec<&Entry> = early.iter().flatten().collect();
    let captures = args.files.len() - known.iter().filter(|it| it.preset().is_some()).count();
    if ![0, captures.min(1), captures].contains(&args.stream.len()) {
        return Err(Usage(format!(
            "give --stream once, or once for each of the {captures} captures"
        ))
        .into());
    }
    if let Some(method) = &args.method {
        let rows = known.iter().filter_map(|it| it.measurements()).flat_map(|run| &run.pacing);
        let mut known = crate::base::stats::sorted(rows.map(|row| row.method.as_str()));
        known.dedup();
        if !known.contains(&method.as_str()) {
            return Err(Usage(crate::base::text::unknown("measured method", method, &known)).into());
        }
    }
    let Args { fps, loaded, tolerance, .. } = *args;
    let terms =
        Terms::among(&known, &Options { fps, method: args.method.clone(), loaded, tolerance });
    let (mut wanted, mut files, mut sides) = (args.stream.iter().cycle(), Vec::new(), Vec::new());
    for (path, entry) in args.files.iter().zip(early) {
        let entry = entry.map_or_else(|| read(path), Ok)?;
        let found = entry.capture().and_then(|capture| Some(capture.find_stream(wanted.next()?)));
        let stream =
            found.unwrap_or(Ok(0)).map_err(|why| Usage(format!("{}: {why}", entry.name)))?;
        sides.push(terms.side(&entry, args.frames.of(stream, intent(fps, &args.display))));
        files.push(entry.without_frames());
    }
    let comparison = Comparison::of_sides(&files.iter().collect::<Vec<_>>(), sides, &terms, 7);
    if args.json {
        output::print(&format!("{:#}\n", serde_json::to_value(&comparison)?))?;
    } else {
        output::report(&report::comparison::report(&comparison, false))?;
    }
    if args.check { check(&comparison) } else { Ok(()) }
}

/// A gain in one way does not excuse a loss in another, so `mixed` fails too.
fn check(comparison: &Comparison) -> anyhow::Result<()> {
    let first = |words: &[Smoothness]| {
        let mut sides = comparison.smoothness.iter().zip(&comparison.answers);
        sides.find(|side| words.contains(side.0)).map(|side| side.1)
    };
    let unknown = first(&[Smoothness::Unknown]);
    let has_baseline = comparison.smoothness[0] == Smoothness::Baseline;
    if let Some(worse) = first(&[Smoothness::Rougher, Smoothness::Mixed]).filter(|_| has_baseline) {
        return Err(PoorPacing(worse.headline.clone()).into());
    }
    if let Some(unknown) = unknown {
        bail!("the check could not be made. {} {}", unknown.headline, unknown.rest);
    }
    Ok(())
}
