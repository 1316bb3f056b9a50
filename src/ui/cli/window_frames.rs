//! `tickscope window-frames`.

use anyhow::{Context, ensure};

use super::output::{self, Usage};
use crate::base::system::{self, MeasuringGuard};
use crate::library::limiter::Tuning;
use crate::library::time::{Nanos, Rate, RealClock, SECOND};
use crate::machine::measure::window::{Recorder, WindowPace};

const EXAMPLES: &str = "\
Examples:
  tickscope window-frames                 does vsync work, and at what rate?
  tickscope window-frames --pace adaptive --fps 120";

/// Time the frames of a real window
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// What sets the window's rate: `vsync`, `uncapped`, or a limiter method such as `adaptive`
    #[arg(long, default_value = "vsync", value_parser = pace)]
    pace: WindowPace,
    /// The frame rate, if --pace is a limiter method
    #[arg(long, value_name = "RATE", default_value = "60", allow_negative_numbers = true)]
    fps: Rate,
    /// How long before each deadline the method `hybrid` wakes
    #[arg(long, value_name = "TIME", default_value = "250us", value_parser = crate::base::duration::parse_duration)]
    margin: Nanos,
    /// How long to record, from 1 to 60
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(i64).range(1..=60))]
    seconds: i64,
    /// Print the frames as JSON
    #[arg(long)]
    json: bool,
}

fn pace(id: &str) -> Result<WindowPace, String> {
    id.parse().or_else(|_| super::args::id(id).map(WindowPace::Limiter))
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    ensure!(args.fps >= Rate::whole(1), Usage("--fps must be 1 or more for a window".to_owned()));
    ensure!(system::has_display(), "there is no display to open a window on");
    let _guard = MeasuringGuard::hold();
    let tuning = Tuning { margin: args.margin, ..Tuning::default() };
    let recorder =
        Recorder::new(RealClock::new(), args.pace, args.fps, tuning, args.seconds * SECOND)
            .with_context(|| format!("{} is unavailable", args.pace))?;
    let frames = crate::ui::gui::measure_frames(recorder, args.pace)?;
    if args.json {
        return output::print(&(serde_json::to_string(&frames)? + "\n"));
    }
    output::report(&crate::report::window_frames::report(&frames))
}
