//! Values and flags that several subcommands take.

use super::output;
use crate::base::display::Display;
use crate::library::time::{Nanos, Rate};
use crate::machine::ranking::Goal;
use crate::preset::benchmark;
use crate::preset::file::{self, Opened, Preset, Settings};

pub use crate::base::text::parse_id as id;

pub fn method(text: &str) -> Result<crate::Method, String> {
    id(text)
}

/// Opens a preset by name or path, and prints its warnings.
pub fn open_preset(name_or_file: &str) -> anyhow::Result<Opened> {
    let opened = file::open(name_or_file)?;
    opened.warnings.iter().for_each(|warning| output::warn(warning));
    Ok(opened)
}

/// The display. Every command that asks about one takes these flags.
#[derive(Default, PartialEq, clap::Args)]
pub struct DisplayOptions {
    /// The display's refresh rate; with --vrr, its highest rate
    #[arg(long, value_name = "RATE", allow_negative_numbers = true)]
    display_hz: Option<Rate>,
    /// The display has variable refresh (G-SYNC, FreeSync) turned on. Without --display-hz, the
    /// frame rate is taken to be inside its range
    #[arg(long)]
    vrr: bool,
}

impl DisplayOptions {
    pub fn display(&self) -> Display {
        Display { hz: self.display_hz, vrr: self.vrr }
    }
}

/// What the advice is for.
#[derive(Default, PartialEq, clap::Args)]
pub struct AdviceOptions {
    /// How exact frames must be: smooth (to 50 µs), balanced (250 µs, the default) or battery
    /// (1 ms)
    #[arg(long, value_parser = id::<Goal>)]
    goal: Option<Goal>,
    /// How much too long or short an on-time frame may be, such as 500us [default: set by --goal]
    #[arg(long, value_name = "TIME", value_parser = crate::preset::benchmark::parse_tolerance, allow_hyphen_values = true)]
    tolerance: Option<Nanos>,
    #[command(flatten)]
    display: DisplayOptions,
    /// The program must run at exactly its rate, as an emulator must. The cap then stays
    /// within 0.5% of that rate
    #[arg(long)]
    fixed_rate: bool,
    /// How many times a second the game's logic runs, for advice on the timestep [default: 60]
    #[arg(long, value_name = "RATE", allow_negative_numbers = true)]
    logic_hz: Option<Rate>,
}

impl AdviceOptions {
    /// Ranks a stored run again, if any of these was given.
    pub fn rank(&self, preset: &mut Preset) -> anyhow::Result<()> {
        if *self != Self::default() {
            anyhow::ensure!(
                benchmark::can_rank(preset),
                "this preset has no frame times (`intervals_ns`), so its methods cannot be ranked \
                 again; measure it with `tickscope bench --preset`"
            );
            benchmark::rank_with(preset, |settings| self.apply(settings));
        }
        Ok(())
    }

    pub fn apply(&self, settings: &mut Settings) {
        if let Some(goal) = self.goal {
            (settings.goal, settings.tolerance_us) = (Some(goal.id().to_owned()), None);
        }
        if let Some(tolerance) = self.tolerance {
            settings.tolerance_us = Some(tolerance as f64 / 1e3);
        }
        if self.display.display().is_known() {
            settings.set_display(self.display.display().or(settings.display()));
        }
        settings.fixed_rate |= self.fixed_rate;
        settings.timestep.logic_hz = self.logic_hz.unwrap_or(settings.timestep.logic_hz);
    }
}
