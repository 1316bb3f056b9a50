//! `tickscope export`.

use std::path::PathBuf;

use super::args::{AdviceOptions, open_preset};
use super::output::{self, Usage};
use crate::base::text;
use crate::preset::file::{Destination, Origin};
use crate::report::export::{Group, Target};

const EXAMPLES: &str = "\
Examples:
  tickscope export mine.json --to mangohud >> ~/.config/MangoHud/MangoHud.conf
  tickscope export vrr-144 --to godot -o override.cfg
  tickscope export mine.json --to c -o tickscope_loop.h
  tickscope export theirs.json --to reply --fixed-rate
  tickscope export mine.json --to html -o report.html";

/// Turn a preset into an engine's settings, code or a report
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A preset's name or file, or - for standard input
    #[arg(value_name = "NAME|FILE")]
    preset: String,
    #[arg(long, value_name = "TARGET", value_parser = target, help = targets_help())]
    to: &'static Target,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    advice_options: AdviceOptions,
}

fn ids() -> Vec<&'static str> {
    Target::ALL.iter().map(|target| target.id).collect()
}

fn targets_help() -> String {
    let lines: Vec<_> = ids().chunks(8).map(|ids| ids.join(", ")).collect();
    format!("One of: {}", lines.join(",\n"))
}

fn target(id: &str) -> Result<&'static Target, String> {
    Target::from_id(id.trim()).ok_or_else(|| text::unknown("target", id, &ids()))
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let destination = args.output.as_deref().map(Destination::check).transpose()?;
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
    let export = args.to.export(&opened.preset)?;
    match &destination {
        Some(destination) => destination.write(export.text.as_bytes())?,
        None => output::print(&export.text)?,
    }
    export.warnings.iter().for_each(|warning| output::warn(warning));
    if args.to.group != Group::Report {
        export.evidence.iter().for_each(|note| output::note(note));
        output::note(args.to.place);
    }
    Ok(())
}
