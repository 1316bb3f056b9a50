//! `tickscope analyze`.

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, anyhow, bail};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use super::output::{self, Page, Usage, or_dash};
use crate::advice::capture::Analysis;
use crate::capture::{Capture, Excerpt, Progress, Range, Selection, Series};
use crate::compare::{Beside, Entry, Quantity};
use crate::frames::{Distribution, Lows, Timeline};
use crate::preset::{self, Destination};
use crate::text::decode;
use crate::time::format_duration;

const EXAMPLES: &str = "\
Examples:
  tickscope analyze capture.csv                       the game's figures and findings
  tickscope analyze capture.csv --range 20s..         leave out a loading screen
  tickscope analyze capture.csv --stream 2 --displayed
  tickscope analyze capture.csv --beside mine.json    against what a machine can hold
  tickscope analyze capture.csv --add-to mine.json    put its summary in a bug report";

/// Say why a game's capture stutters
#[derive(Default, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A log from PresentMon, OCAT, FrameView, CapFrameX, MangoHud or FRAPS, or a column of frame
    /// times; - is standard input
    capture: PathBuf,
    /// The stream's number, process id or name [default: the game]
    #[arg(long)]
    stream: Option<String>,
    #[command(flatten)]
    frames: Frames,
    /// Set the game beside the machine that this preset measured
    #[arg(long, value_name = "NAME|FILE")]
    beside: Option<String>,
    /// Add the summary to this preset file
    #[arg(long, value_name = "FILE")]
    add_to: Option<PathBuf>,
    /// Print JSON, with the chosen stream first
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn of(capture: PathBuf) -> Self {
        Self { capture, ..Self::default() }
    }
}

/// Which of a stream's frames count.
#[derive(Default, clap::Args)]
pub struct Frames {
    /// Use the intervals at the screen, not those at which the game presented
    #[arg(long)]
    displayed: bool,
    /// Use only this stretch of a capture, such as 10s..60s or 10s..
    #[arg(long, value_name = "FROM..TO")]
    range: Option<Range>,
}

impl Frames {
    pub fn of(&self, stream: usize) -> Selection {
        let series = if self.displayed { Series::Displayed } else { Series::Presented };
        Selection { stream, series, range: self.range.unwrap_or_default() }
    }
}

/// Opens a preset or a capture, with a bar if that takes long, and passes on its warnings.
pub fn open(path: &Path) -> anyhow::Result<Entry> {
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
        Entry::open(path, progress)
    })?;
    entry.warnings.iter().for_each(|warning| output::warn(warning));
    Ok(entry)
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let machine = args.beside.as_deref().map(super::args::open_preset).transpose()?;
    let file = args.capture.display();
    if args.capture != Path::new("-") {
        std::fs::metadata(&args.capture).with_context(|| format!("cannot read {file}"))?;
    }
    let entry = open(&args.capture)?;
    let capture = entry
        .capture()
        .with_context(|| format!("{file} is a preset, not a capture; use `show` or `compare`"))?;
    let stream =
        args.stream.as_deref().map_or(Ok(0), |name| capture.find_stream(name).map_err(Usage))?;
    let selection = args.frames.of(stream);
    let chosen = Analysis::of(capture, selection).map_err(|why| anyhow!("{file}: {why}"))?;
    let beside = machine.map(|opened| Beside::of(&entry, selection, &opened.preset));
    let beside = beside.transpose().map_err(anyhow::Error::msg)?;
    if let Some(path) = &args.add_to {
        add_summary(path, capture, &chosen)?;
    }
    let others = (0..capture.streams.len()).filter(|&other| other != stream);
    let others = others.filter_map(|other| Analysis::of(capture, args.frames.of(other)).ok());
    let streams: Vec<Analysis> = std::iter::once(chosen).chain(others).collect();
    if !args.json {
        return page(&entry.name, capture, &streams, beside.as_ref()).print();
    }
    let document = json!({
        "format": capture.format.id(),
        "per_frame": capture.sampling.is_none(),
        "simulated": capture.simulated,
        "column": capture.column,
        "skipped_rows": capture.skipped_rows,
        "warnings": capture.warnings.iter().cloned().chain(capture.sampling_notice()).collect::<Vec<_>>(),
        "streams": streams,
        "beside": beside,
    });
    output::print(&format!("{document:#}\n"))
}

fn add_summary(path: &Path, capture: &Capture, analysis: &Analysis) -> anyhow::Result<()> {
    let summary = analysis.summary(capture).map_err(anyhow::Error::msg)?;
    let mut preset = preset::open_path(path)?.preset;
    if serde_json::from_str::<serde::de::IgnoredAny>(&decode::text(&std::fs::read(path)?).0)
        .is_err()
    {
        bail!(
            "{0} holds comments or other text, which saving it would lose; make a plain copy with \
             `tickscope show {0} --json`",
            path.display()
        );
    }
    summary.add_to(&mut preset.captures);
    Destination::check(path)?.write(preset::to_json(&preset).as_bytes())?;
    output::note(&format!("the summary is in {}", path.display()));
    Ok(())
}

fn page(name: &str, capture: &Capture, streams: &[Analysis], beside: Option<&Beside>) -> Page {
    let (chosen, mut page) = (&streams[0], Page::default());
    let per_frame = capture.sampling.is_none();
    page.heading(name);
    let mut fields = vec![
        ("Source", capture.origin()),
        ("Stream", chosen.label.clone()),
        ("Frames", chosen.extent()),
    ];
    let range = Some(chosen.selection.range).filter(|range| *range != Range::default());
    fields.extend(range.map(|range| ("Range", range.to_string())));
    let skipped = Some(capture.skipped_rows).filter(|&rows| rows > 0);
    fields.extend(skipped.map(|rows| ("Rows skipped", rows.to_string())));
    fields.extend(capture.system.iter().cloned());
    page.fields(&fields);
    page.heading(if per_frame { "Figures" } else { "Figures of the samples alone" });
    let rows = chosen
        .rows()
        .map(|(label, value, meaning)| (label, format!("{:>11}  {meaning}", or_dash(value))));
    page.fields(&rows);
    if let Some(excerpt) = capture.excerpt(chosen.selection).ok().filter(|_| per_frame) {
        lows(&mut page, chosen);
        plots(&mut page, &excerpt);
    }
    if streams.len() > 1 {
        stream_table(&mut page, streams);
    }
    if let Some(beside) = beside {
        page.heading(&format!("Beside {}", beside.machine));
        let header = [""].into_iter().chain(Beside::COLUMNS.map(Quantity::label));
        let row = |(label, cells): (&str, [_; 4])| {
            [label.to_owned()].into_iter().chain(cells.map(or_dash)).collect()
        };
        page.table(&header.collect::<Vec<_>>(), 1, beside.cells().map(row));
        page.paragraph(&format!(
            "On time is within {}.",
            format_duration(beside.tolerance_us * 1e3)
        ));
        page.paragraph(&beside.verdict);
    }
    page.heading("Verdict");
    page.findings(&chosen.findings);
    if chosen.findings.is_empty() {
        page.paragraph(&chosen.verdict);
    }
    page
}

fn lows(page: &mut Page, analysis: &Analysis) {
    let row = |(label, lows): (&str, Option<Lows>)| {
        Some(
            [label.to_owned()]
                .into_iter()
                .chain(lows?.rates().map(|fps| format!("{fps:.1}")))
                .collect(),
        )
    };
    let figures = &analysis.figures;
    if figures.low_1_percent.is_some() {
        page.heading("Lows by each definition, in fps");
        let rows = [("1%", figures.low_1_percent), ("0.1%", figures.low_0_1_percent)];
        let header = [&[""][..], &Lows::NAMES].concat();
        page.table(&header, 1, rows.into_iter().filter_map(row));
    }
}

fn plots(page: &mut Page, excerpt: &Excerpt<'_>) {
    const COLUMNS: usize = 72;
    const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let Timeline { span: [from, to], peaks } = excerpt.timeline(COLUMNS);
    let shape = Distribution::of(excerpt.intervals(), 8);
    let worst = peaks.iter().map(|peak| peak.longest).max().unwrap_or(1) as f64;
    // A frame longer than a column fills the columns that it covers.
    let mut bars = [BARS[0]; COLUMNS];
    for peak in peaks {
        let column =
            (((peak.at_s - from) / (to - from) * COLUMNS as f64) as usize).min(COLUMNS - 1);
        bars[column..].fill(BARS[(peak.longest as f64 / worst * 7.0).round() as usize]);
    }
    page.heading(&format!(
        "Timeline: each column's worst frame, from 0 to {}",
        format_duration(worst)
    ));
    page.paragraph(&String::from_iter(bars));
    page.heading("Histogram");
    page.histogram(&shape.histogram);
    page.heading("Percentiles, in ms");
    let column = |(percent, us): (f64, f64)| (format!("p{percent}"), format!("{:.2}", us / 1e3));
    let (header, cells): (Vec<_>, Vec<_>) = shape.landmarks.into_iter().map(column).unzip();
    page.table(&header.iter().map(String::as_str).collect::<Vec<_>>(), 0, [cells]);
}

fn stream_table(page: &mut Page, streams: &[Analysis]) {
    const LISTED: usize = 60;
    page.heading("Streams (choose one with --stream)");
    let mut listed: Vec<&Analysis> = streams.iter().take(LISTED).collect();
    listed.sort_by_key(|stream| stream.number);
    let row = |stream: &Analysis| {
        let ids: Vec<&str> = stream.findings.iter().map(|finding| finding.id.as_str()).collect();
        vec![
            stream.number.to_string(),
            stream.label.split(", swap chain").next().unwrap_or_default().to_owned(),
            ids.join(", "),
            stream.figures.frames.to_string(),
            or_dash(stream.figures.average_fps.map(|fps| format!("{fps:.1}"))),
            format!("{:.2}", stream.figures.p99_ms),
        ]
    };
    page.table(
        &["", "Stream", "Findings", "Frames", "fps", "p99 ms"],
        3,
        listed.into_iter().map(row),
    );
    if streams.len() > LISTED {
        page.paragraph(&format!("--json lists all {}.", streams.len()));
    }
}
