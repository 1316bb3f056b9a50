//! A model of the display: when a finished frame is seen.

use crate::base::display::Display;
use crate::library::time::{Nanos, Rate, SECOND, Steps};

/// How frames reach the display.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Refresh {
    #[default]
    Free,
    Vsync,
    Vrr,
}

impl Refresh {
    pub const ALL: [Self; 3] = [Self::Free, Self::Vsync, Self::Vrr];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Free => "no sync",
            Self::Vsync => "vsync",
            Self::Vrr => "VRR",
        }
    }

    /// What it does, in a sentence.
    pub const fn summary(self) -> &'static str {
        match self {
            Self::Free => {
                "Each refresh shows the newest frame. The game never waits for the display."
            }
            Self::Vsync => "Each frame is shown at the next refresh. The game waits until then.",
            Self::Vrr => {
                "Variable refresh: each frame is shown at once, up to the display's highest rate."
            }
        }
    }
}

/// A display as a loop meets it: with a definite rate, and with the game's choice of vsync.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct DisplayModel {
    /// The refresh rate; with VRR, the highest.
    pub hz: Rate,
    pub refresh: Refresh,
}

impl DisplayModel {
    /// A display whose rate is not known runs at the loop's own rate, `fps`.
    pub fn of(display: Display, vsync: bool, fps: Rate) -> Self {
        let refresh = match (display.vrr, vsync) {
            (true, _) => Refresh::Vrr,
            (false, true) => Refresh::Vsync,
            (false, false) => Refresh::Free,
        };
        Self { hz: display.hz.unwrap_or(fps), refresh }
    }
}

/// A running display. Times count from the loop's first frame.
#[derive(Debug, Clone)]
pub struct Screen {
    display: DisplayModel,
    shortest: Steps,
    /// Without sync, how long after its slot a frame is usually presented.
    pub usual_delay: Nanos,
    /// With VRR, the earliest that the next frame can be shown.
    ready: Nanos,
}

impl Screen {
    pub fn new(display: DisplayModel) -> Self {
        Self { display, shortest: Steps::new(display.hz, SECOND as u64), usual_delay: 0, ready: 0 }
    }

    /// When a frame that is presented at `time` is shown, unless a newer one overtakes it.
    pub fn present(&mut self, time: Nanos) -> Nanos {
        match self.display.refresh {
            // Half a refresh after the usual present: the phase that favours no limiter or placement.
            Refresh::Free => {
                let period = self.display.hz.period_ns();
                let phase = (period / 2 - self.usual_delay).rem_euclid(period);
                self.refresh_after(time + phase) - phase
            }
            Refresh::Vsync => self.refresh_after(time),
            Refresh::Vrr => {
                let shown = time.max(self.ready);
                self.ready = shown + self.shortest.step() as Nanos;
                shown
            }
        }
    }

    /// Whether the loop must wait until its frame is shown.
    pub fn holds_the_loop(&self) -> bool {
        self.display.refresh != Refresh::Free
    }

    fn refresh_after(&self, time: Nanos) -> Nanos {
        let (numerator, denominator) = self.display.hz.fraction();
        let (per, length) = (u128::from(numerator), SECOND as u128 * u128::from(denominator));
        (((time as u128 + 1) * per).div_ceil(length) * length / per) as Nanos
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::time::MILLISECOND;

    #[test]
    fn each_kind_of_display_shows_a_frame_at_its_own_time() {
        for (refresh, expected) in [
            (Refresh::Free, [5, 5, 15, 35]),
            (Refresh::Vsync, [10, 10, 20, 40]),
            (Refresh::Vrr, [0, 10, 20, 33]),
        ] {
            let mut screen = Screen::new(DisplayModel { hz: Rate::whole(100), refresh });
            let shown = [0, 4, 10, 33].map(|time| screen.present(time * MILLISECOND) / MILLISECOND);
            assert_eq!(shown, expected, "{refresh:?}");
        }
    }
}
