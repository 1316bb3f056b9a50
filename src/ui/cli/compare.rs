//! `tickscope compare`.

use std::path::PathBuf;

use super::analyze::{Column, Frames, open};
use super::judging::Screen;
use super::output::{self, Usage};

use crate::base::duration::parse_duration;
use crate::library::time::{Nanos, Rate};
use crate::preset::compare::{Comparison, Entry, Options};
use crate::report;

const EXAMPLES: &str = "\
Examples:
  tickscope compare mine.json theirs.json             two machines
  tickscope compare mine.json theirs.json --method sleep --loaded
  tickscope compare before.csv after.csv --range 5s.. two captures of a game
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
    screen: Screen,
    #[command(flatten)]
    column: Column,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let entries = args
        .files
        .iter()
        .map(|path| open(path, args.column.choice()))
        .collect::<anyhow::Result<Vec<_>>>()?;
    let captures = entries.iter().filter_map(Entry::capture).count();
    if ![0, captures.min(1), captures].contains(&args.stream.len()) {
        return Err(Usage(format!(
            "give --stream once, or once for each of the {captures} captures"
        ))
        .into());
    }
    if let Some(method) = &args.method {
        let rows = entries.iter().filter_map(Entry::measurements).flat_map(|run| &run.pacing);
        let mut known = crate::base::stats::sorted(rows.map(|row| row.method.as_str()));
        known.dedup();
        if !known.contains(&method.as_str()) {
            return Err(Usage(crate::base::text::unknown("measured method", method, &known)).into());
        }
    }
    let mut wanted = args.stream.iter().cycle();
    let mut chosen = Vec::new();
    for entry in &entries {
        let found = entry.capture().and_then(|capture| Some(capture.find_stream(wanted.next()?)));
        let stream =
            found.unwrap_or(Ok(0)).map_err(|why| Usage(format!("{}: {why}", entry.name)))?;
        chosen.push((entry, args.frames.of(stream, args.screen.intent(args.fps))));
    }
    let Args { fps, loaded, tolerance, .. } = *args;
    let options = Options { fps, method: args.method.clone(), loaded, tolerance };
    let comparison = Comparison::of(&chosen, &options, 7);
    if args.json {
        return output::print(&format!("{:#}\n", serde_json::to_value(&comparison)?));
    }
    output::report(&report::comparison::report(&comparison, false))
}
