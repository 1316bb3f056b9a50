//! `tickscope show`.

use super::args::{self, Wishes};
use super::{output, report};
use crate::benchmark;
use crate::measure::Host;
use crate::os::MeasuringGuard;
use crate::preset::{Preset, to_json};

const EXAMPLES: &str = "\
Examples:
  tickscope show mine.json
  tickscope show mine.json --goal smooth   rank the same run for another goal
  tickscope show - < issue.md              a preset pasted in a code fence";

/// Print a preset
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A preset's name, its file, or - for standard input
    #[arg(value_name = "NAME|FILE")]
    preset: String,
    #[command(flatten)]
    wishes: Wishes,
    /// Print the preset itself
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let mut preset = args::open_preset(&args.preset)?.preset;
    if args.wishes != Wishes::default() {
        anyhow::ensure!(
            benchmark::can_rank(&preset),
            "this preset lacks its intervals_ns, so it cannot be ranked again"
        );
        args.wishes.apply(&mut preset.settings)?;
        benchmark::rank(&mut preset);
    }
    if args.json {
        return output::print(&to_json(&preset));
    }
    print(&preset)
}

/// Prints a preset that was not measured just now.
pub fn print(preset: &Preset) -> anyhow::Result<()> {
    let whose = preset
        .host
        .as_ref()
        .map(|host| benchmark::whose(host, &Host::here(&MeasuringGuard::hold())));
    report::page(preset, whose).print()
}
