//! `tickscope export`.

use std::path::{Path, PathBuf};

use anyhow::Context;

use super::args::{AdviceOptions, open_preset};
use super::output::{self, Usage};
use crate::base::text;
use crate::game::capture::{ColumnChoice, Selection};
use crate::game::verdict::Outcome;
use crate::preset::file::{Destination, Origin};
use crate::report::export::{Group, Target};
use crate::report::trace;

const TRACE: &str = "trace";

const EXAMPLES: &str = "\
Examples:
  tickscope export mine.json --to mangohud >> ~/.config/MangoHud/MangoHud.conf
  tickscope export vrr-144 --to godot -o override.cfg
  tickscope export mine.json --to c -o tickscope_loop.h
  tickscope export theirs.json --to reply --fixed-rate
  tickscope export mine.json --to html -o report.html
  tickscope export recording.csv --to trace -o trace.json";

/// Turn a preset into an engine's settings, code or a report, or a recording into a trace
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A preset's name or file, or - for standard input; for `trace`, a recording or a log
    #[arg(value_name = "NAME|FILE")]
    preset: String,
    #[arg(long, value_name = "TARGET", value_parser = target, help = targets_help())]
    to: To,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    advice_options: AdviceOptions,
}

#[derive(Clone, Copy)]
enum To {
    Target(&'static Target),
    Trace,
}

fn ids() -> Vec<&'static str> {
    Target::ALL.iter().map(|target| target.id).chain([TRACE]).collect()
}

fn targets_help() -> String {
    let lines: Vec<_> = ids().chunks(8).map(|ids| ids.join(", ")).collect();
    format!("One of: {}", lines.join(",\n"))
}

fn target(id: &str) -> Result<To, String> {
    let trace = id.trim().eq_ignore_ascii_case(TRACE).then_some(To::Trace);
    trace
        .or(Target::from_id(id.trim()).map(To::Target))
        .ok_or_else(|| text::unknown("target", id, &ids()))
}

fn deliver(text: &str, destination: Option<&Destination>) -> anyhow::Result<()> {
    match destination {
        Some(destination) => Ok(destination.write(text.as_bytes())?),
        None => output::print(text),
    }
}

fn export_trace(file: &Path, destination: Option<&Destination>) -> anyhow::Result<()> {
    if destination.is_some_and(|destination| destination.is(file)) {
        let why =
            "the trace would overwrite the recording that it is made from; give -o another file";
        return Err(Usage(why.into()).into());
    }
    let entry = super::analyze::open(file, ColumnChoice::default())?;
    let capture = entry.capture().with_context(|| {
        format!(
            "{} is a preset, and a trace needs a recording; make one with `record -o`",
            file.display()
        )
    })?;
    anyhow::ensure!(
        capture.sampling.is_none(),
        "{} misses most frames, so it makes no trace",
        file.display()
    );
    let outcome = Outcome::of(capture, Selection::default()).map_err(anyhow::Error::msg)?;
    deliver(&trace::of(capture, &outcome.with_every_stream(capture).streams), destination)?;
    output::note("Open the trace in Perfetto (ui.perfetto.dev) or in chrome://tracing.");
    Ok(())
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let destination = args.output.as_deref().map(Destination::check).transpose()?;
    let To::Target(target) = args.to else {
        return export_trace(Path::new(&args.preset), destination.as_ref());
    };
    let mut opened = open_preset(&args.preset)?;
    args.advice_options.rank(&mut opened.preset)?;
    if let (Some(destination), Origin::File(source)) = (&destination, &opened.origin)
        && destination.is(source)
    {
        return Err(Usage(
            "the export would overwrite the preset that it is made from; give -o another file"
                .into(),
        )
        .into());
    }
    let export = target.export(&opened.preset)?;
    deliver(&export.text, destination.as_ref())?;
    export.warnings.iter().for_each(|warning| output::warn(warning));
    if target.group != Group::Report {
        export.evidence.iter().for_each(|note| output::note(note));
        output::note(target.place);
    }
    Ok(())
}
