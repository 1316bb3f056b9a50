//! The flags that say what a game's frames are judged against, and the exit code of `--check`.

use anyhow::bail;

use super::output::PoorPacing;
use crate::game::capture::Intent;
use crate::game::verdict::{Judgement, Verdict};
use crate::library::time::Rate;

/// The display that the game ran on.
#[derive(Default, clap::Args)]
pub struct Screen {
    /// The display's refresh rate
    #[arg(long, value_name = "RATE")]
    display_hz: Option<Rate>,
    /// The display has variable refresh turned on
    #[arg(long)]
    vrr: bool,
}

impl Screen {
    pub fn intent(&self, fps: Option<Rate>) -> Intent {
        Intent { fps, display_hz: self.display_hz, vrr: self.vrr }
    }
}

#[derive(Default, clap::Args)]
pub struct Judging {
    /// The game's target rate, such as 60 or 59.94
    #[arg(long, value_name = "RATE")]
    fps: Option<Rate>,
    #[command(flatten)]
    screen: Screen,
    /// Exit with code 3 if the pacing is poor, and with code 1 if it cannot be judged
    #[arg(long)]
    check: bool,
}

impl Judging {
    pub fn intent(&self) -> Intent {
        self.screen.intent(self.fps)
    }

    /// What the command ends with, once its results are printed.
    pub fn outcome(&self, judgement: &Judgement) -> anyhow::Result<()> {
        match judgement.pacing {
            Verdict::Poor if self.check => Err(PoorPacing.into()),
            Verdict::Unknown if self.check => {
                bail!("the check could not be made. {}", judgement.verdict)
            }
            _ => Ok(()),
        }
    }
}
