//! `tickscope show`.

use super::args::{self, AdviceOptions};
use super::output;

use crate::base::system::MeasuringGuard;
use crate::machine::measure::Host;
use crate::preset::file::{Preset, to_json};
use crate::report::preset::{Reader, report};

const EXAMPLES: &str = "\
Examples:
  tickscope show mine.json
  tickscope show mine.json --goal smooth   rank the same run for another goal
  tickscope show - < issue.md              a preset pasted in a code fence";

/// Print a preset's advice, results and settings
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A preset's name, its file, or - for standard input
    #[arg(value_name = "NAME|FILE")]
    preset: String,
    #[command(flatten)]
    advice_options: AdviceOptions,
    /// Print all the evidence too, not only the answer
    #[arg(long)]
    full: bool,
    /// Print the preset as JSON instead of the report
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let mut preset = args::open_preset(&args.preset)?.preset;
    args.advice_options.rank(&mut preset)?;
    if args.json {
        return output::print(&to_json(&preset));
    }
    print(&preset, args.full)
}

/// Prints a preset that was not measured just now.
pub fn print(preset: &Preset, full: bool) -> anyhow::Result<()> {
    let here = preset.host.is_some().then(|| Host::here(&MeasuringGuard::hold()));
    output::answer(&report(preset, Reader { here: here.as_ref(), rate: None }), full)
}
