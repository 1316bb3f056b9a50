//! `tickscope compare`.

use std::path::PathBuf;

use super::analyze::{Frames, open};
use super::output::{self, Page, Usage, or_dash};
use crate::compare::{Comparison, Entry, Fact, Figure, Options, Reading, Side};
use crate::time::{Nanos, Rate, format_duration, parse_duration};

const EXAMPLES: &str = "\
Examples:
  tickscope compare mine.json theirs.json             two machines
  tickscope compare mine.json theirs.json --method sleep --loaded
  tickscope compare before.csv after.csv --range 5s.. two captures of a game
  tickscope compare mine.json theirs.json game.csv --json";

/// Set presets and captures side by side
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Presets, by name or file, and captures. Each is compared with the first
    #[arg(value_name = "NAME|FILE", num_args = 2.., required = true)]
    files: Vec<PathBuf>,
    /// The presets' rate to compare [default: one that all have measured]
    #[arg(long, value_name = "RATE")]
    fps: Option<Rate>,
    /// The presets' method to compare [default: each one's own]
    #[arg(long)]
    method: Option<String>,
    /// Compare the presets under load, not idle
    #[arg(long)]
    loaded: bool,
    /// How near its target a frame is on time [default: the first run's, or 1ms]
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    tolerance: Option<Nanos>,
    /// A stream's number, process id or name: once for all captures, or once for each
    #[arg(long)]
    stream: Vec<String>,
    #[command(flatten)]
    frames: Frames,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let entries = args.files.iter().map(|path| open(path)).collect::<anyhow::Result<Vec<_>>>()?;
    let captures = entries.iter().filter_map(Entry::capture).count();
    if ![0, captures.min(1), captures].contains(&args.stream.len()) {
        return Err(Usage(format!(
            "give --stream once, or once for each of the {captures} captures"
        ))
        .into());
    }
    if let Some(method) = &args.method {
        let rows = entries.iter().filter_map(Entry::measurements).flat_map(|run| &run.pacing);
        let mut known = crate::stats::sorted(rows.map(|row| row.method.as_str()));
        known.dedup();
        if !known.contains(&method.as_str()) {
            return Err(Usage(crate::text::unknown("measured method", method, &known)).into());
        }
    }
    let mut wanted = args.stream.iter().cycle();
    let mut chosen = Vec::new();
    for entry in &entries {
        let found = entry.capture().and_then(|capture| Some(capture.find_stream(wanted.next()?)));
        let stream =
            found.unwrap_or(Ok(0)).map_err(|why| Usage(format!("{}: {why}", entry.name)))?;
        chosen.push((entry, args.frames.of(stream)));
    }
    let Args { fps, loaded, tolerance, .. } = *args;
    let options = Options { fps, method: args.method.clone(), loaded, tolerance };
    let comparison = Comparison::of(&chosen, &options, 7);
    if args.json {
        return output::print(&format!("{:#}\n", serde_json::to_value(&comparison)?));
    }
    page(&comparison).print()
}

/// A table with a column for each side.
fn by_side(
    page: &mut Page,
    sides: &[Side],
    text: bool,
    rows: impl IntoIterator<Item = (String, Vec<String>)>,
) {
    let header: Vec<&str> =
        [""].into_iter().chain(sides.iter().map(|side| &*side.letter)).collect();
    let rows = rows.into_iter().map(|(label, cells)| [vec![label], cells].concat());
    page.table(&header, if text { header.len() } else { 1 }, rows);
}

fn cells(figure: &Figure) -> Vec<String> {
    let cell = |reading: Reading| reading.marked(figure.quantity);
    figure.values.iter().map(|value| or_dash(value.map(cell))).collect()
}

fn page(comparison: &Comparison) -> Page {
    let (sides, mut page) = (&comparison.sides[..], Page::default());
    page.heading("Compared");
    let legend = sides.iter().map(|side| (&side.letter, format!("{}: {}", side.name, side.shows)));
    page.fields(&legend.collect::<Vec<_>>());
    facts(&mut page, "Machines", sides, &comparison.host);
    facts(&mut page, "Settings", sides, &comparison.settings);
    if !comparison.figures.is_empty() {
        page.heading("Figures");
        let rows = comparison.figures.iter().map(|f| (f.quantity.label().to_owned(), cells(f)));
        by_side(&mut page, sides, false, rows);
        page.paragraph(&comparison.key());
    }
    distributions(&mut page, sides);
    let differing = comparison.methods.iter().filter(|row| row.differs()).flat_map(|row| {
        let figures = row.figures.iter().filter(|figure| figure.differs());
        figures
            .map(|figure| (format!("{}: {}", row.label(), figure.quantity.label()), cells(figure)))
    });
    let differing: Vec<_> = differing.collect();
    if !differing.is_empty() {
        page.heading("Methods that differ beyond the noise");
        by_side(&mut page, sides, false, differing);
    }
    for side in sides.iter().filter(|side| !side.findings.is_empty()) {
        page.heading(&format!("Findings of {}", side.letter));
        page.findings(&side.findings);
    }
    page.heading("Verdict");
    comparison.cautions.iter().for_each(|caution| page.caution(caution));
    page.paragraph(&comparison.verdict);
    page
}

fn facts(page: &mut Page, title: &str, sides: &[Side], facts: &[Fact]) {
    let row =
        |fact: &Fact| (fact.label.clone(), fact.values.iter().cloned().map(or_dash).collect());
    if facts.iter().any(|fact| fact.differs) {
        page.heading(&format!("{title}: what differs"));
        by_side(page, sides, true, facts.iter().filter(|fact| fact.differs).map(row));
    } else if facts.iter().any(Fact::is_shared) {
        page.heading(title);
        page.paragraph("Nothing that the files say differs.");
    }
}

fn distributions(page: &mut Page, sides: &[Side]) {
    let Some(bins) = sides.iter().find_map(|side| side.histogram.as_ref()) else { return };
    let width = (60 / sides.len()).saturating_sub(10).min(20);
    let row = |label: String, count: &dyn Fn(&crate::stats::Histogram) -> u64| {
        let counts: Vec<_> = sides.iter().map(|side| side.histogram.as_ref().map(count)).collect();
        let bar = |(count, side): (&Option<u64>, &Side)| {
            let share = (*count)? as f64 / side.frames.max(1) as f64;
            Some(format!(
                "{:>5.1}% {}",
                share * 100.0,
                "█".repeat((share.min(1.0) * width as f64).ceil() as usize)
            ))
        };
        let cells = counts.iter().zip(sides).map(|pair| or_dash(bar(pair))).collect();
        (counts.iter().flatten().any(|&count| count > 0), (format!("{label:>9}"), cells))
    };
    let mut rows = vec![row("shorter".to_owned(), &|histogram| histogram.below)];
    let middles = bins.bins().map(|(middle, _)| format_duration(middle as f64)).enumerate();
    rows.extend(middles.map(|(bin, label)| row(label, &|histogram| histogram.counts[bin])));
    rows.push(row("longer".to_owned(), &|histogram| histogram.above));
    rows.truncate(rows.iter().rposition(|row| row.0).map_or(0, |last| last + 1));
    page.heading("Histogram of the error");
    by_side(page, sides, true, rows.into_iter().skip_while(|row| !row.0).map(|row| row.1));
    page.heading("Percentiles of the absolute error");
    let row = |(at, percent): (usize, f64)| {
        let cell =
            |side: &Side| side.error_percentiles.get(at).map(|&(_, us)| format_duration(us * 1e3));
        (format!("p{percent}"), sides.iter().map(|side| or_dash(cell(side))).collect())
    };
    let listed = sides.iter().map(|side| &side.error_percentiles).find(|list| !list.is_empty());
    by_side(page, sides, false, listed.into_iter().flatten().map(|at| at.0).enumerate().map(row));
}
