//! A model of the display: when a finished frame is seen.

use crate::time::{Nanos, Rate, SECOND, Steps};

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
            Self::Free => "Each refresh shows the newest finished frame, and the loop never waits.",
            Self::Vsync => "Each frame waits for the next refresh, and holds the loop until then.",
            Self::Vrr => "Each frame is shown as it is finished, up to the display's highest rate.",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct DisplayModel {
    /// The refresh rate; with VRR, the highest.
    pub hz: Rate,
    pub refresh: Refresh,
}

/// A running display. Times count from the loop's first frame.
#[derive(Debug, Clone)]
pub struct Screen {
    display: DisplayModel,
    shortest: Steps,
    /// With VRR, the earliest that the next frame can be shown.
    ready: Nanos,
}

impl Screen {
    pub fn new(display: DisplayModel) -> Self {
        Self { display, shortest: Steps::new(display.hz, SECOND as u64), ready: 0 }
    }

    /// When a frame that is finished at `finished` is shown, unless a newer one overtakes it.
    pub fn present(&mut self, finished: Nanos) -> Nanos {
        match self.display.refresh {
            // Half a refresh out of step with the first frame: the phase that favours no limiter.
            Refresh::Free => {
                let phase = self.display.hz.period_ns() / 2;
                self.refresh_after(finished + phase) - phase
            }
            Refresh::Vsync => self.refresh_after(finished),
            Refresh::Vrr => {
                let shown = finished.max(self.ready);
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
    use crate::time::MILLISECOND;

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
