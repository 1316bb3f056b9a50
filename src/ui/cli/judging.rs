//! The flags that say what a game's frames are judged against, and the exit code of `--check`.

use anyhow::bail;

use super::args::DisplayOptions;
use super::output::{self, PoorPacing};
use crate::game::capture::{Capture, Intent};
use crate::game::verdict::{Judgement, Outcome, Verdict};
use crate::library::time::Rate;

pub fn intent(fps: Option<Rate>, display: &DisplayOptions) -> Intent {
    Intent { fps, display: display.display() }
}

#[derive(Default, clap::Args)]
pub struct Judging {
    /// The game's target rate, such as 60 or 59.94
    #[arg(long, value_name = "RATE")]
    fps: Option<Rate>,
    #[command(flatten)]
    display: DisplayOptions,
    /// Exit with code 3 if the pacing is poor, and with code 1 if it cannot be judged. What the
    /// machine did to a recorded game does not count
    #[arg(long)]
    check: bool,
}

impl Judging {
    pub fn intent(&self) -> Intent {
        intent(self.fps, &self.display)
    }

    /// The verdict that decides the exit code, if `--check` was given.
    pub fn check(&self, capture: &Capture, outcome: &Outcome) -> Check {
        let checked = self.check.then(|| outcome.checked(capture));
        let is_cleared = checked.as_ref().is_some_and(|it| it.pacing == Verdict::Good);
        if is_cleared && outcome.best().judgement.pacing == Verdict::Poor {
            output::note("the check passes, because the faults were the machine's doing");
        }
        Check(checked)
    }
}

pub struct Check(Option<Judgement>);

impl Check {
    /// What the command ends with, once its results are printed.
    pub fn end(self) -> anyhow::Result<()> {
        match self.0.map(|it| (it.pacing, it)) {
            Some((Verdict::Poor, it)) => Err(PoorPacing(it.headline).into()),
            Some((Verdict::Unknown, it)) => bail!("the check could not be made. {}", it.verdict),
            _ => Ok(()),
        }
    }
}
