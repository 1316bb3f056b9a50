//! What a game asks for, and the choices that this leaves open.

use crate::base::display::Display;
use crate::library::limiter::{Method, Placement, Tuning};
use crate::library::time::Rate;
use crate::machine::measure::Work;
use crate::model::timestep::Mode;

/// A game may run this much too fast or too slow, in order to lock to the display. Nobody sees
/// 0.5%, and the pitch of resampled sound moves by under a tenth of a semitone. It covers the NES
/// (60.0988 Hz) and the Game Boy (59.7275 Hz) on displays of 59.94 and 60 Hz.
pub const UNNOTICED_SPEED: f64 = 0.005;

#[derive(Debug, Clone, Copy)]
pub struct Game {
    /// The rate that it wants.
    pub fps: Rate,
    /// Whether its speed depends on that rate, as an emulator's does.
    pub fixed_rate: bool,
    pub logic_hz: Rate,
    pub display: Display,
    pub method: Method,
    pub tuning: Tuning,
    pub placement: Placement,
    pub work: Work,
}

/// How frames are handed to the display.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Presentation {
    pub cap: Rate,
    pub vsync: bool,
}

fn is_close(one: f64, other: Rate) -> bool {
    (one / other.as_f64() - 1.0).abs() <= UNNOTICED_SPEED
}

impl Game {
    /// Whether each frame is one step of its logic, so that it has no timestep to choose.
    pub fn steps_once_a_frame(&self) -> bool {
        self.fixed_rate && is_close(self.logic_hz.as_f64(), self.fps)
    }

    /// The rate of a display that cannot follow the game. A variable one cannot, above its limit.
    pub fn rigid_hz(&self) -> Option<Rate> {
        self.display.hz.filter(|&hz| !self.display.vrr || (self.fixed_rate && self.fps > hz))
    }

    /// The preferred one first: that which neither tears nor beats against the display.
    pub fn presentations(&self) -> Vec<Presentation> {
        let synced = |cap| Presentation { cap, vsync: true };
        let unsynced = Presentation { cap: self.fps, vsync: false };
        let Some(hz) = self.rigid_hz() else {
            let cap = if self.fixed_rate { self.fps } else { self.display.cap_for(self.fps) };
            return vec![Presentation { cap, vsync: self.display.vrr }];
        };
        let divisor = Display::fixed(hz).cap_for(self.fps);
        if divisor.is_nearly(self.fps) {
            // Without vsync, the model would keep its lucky phase for ever. No real loop does.
            vec![synced(if self.fixed_rate { self.fps } else { divisor })]
        } else if !self.fixed_rate || is_close(divisor.as_f64(), self.fps) {
            vec![synced(divisor), unsynced]
        } else if self.fps < hz {
            vec![synced(self.fps), unsynced]
        } else {
            vec![unsynced]
        }
    }

    /// Whether it would give up its own fixed rate for the display's.
    pub fn would_lock(&self) -> bool {
        self.fixed_rate && self.presentations()[0].cap != self.fps
    }

    /// The timesteps that keep its speed and the length of its logic step at this cap, the
    /// preferred one first. The last suits any cap. The exports can write them all.
    ///
    /// `delta` is left out because its step has no fixed length, `extrapolated` because it draws
    /// states that never happen, and `predictive` because it is interpolation at another phase.
    pub fn modes(&self, cap: Rate) -> Vec<Mode> {
        if self.steps_once_a_frame() {
            return vec![Mode::PerFrame];
        }
        let keeps_its_step = |rate: Rate| {
            let steps = (self.logic_hz.as_f64() / rate.as_f64()).round();
            is_close(steps * rate.as_f64(), self.logic_hz)
        };
        let locks = keeps_its_step(cap) && keeps_its_step(self.rigid_hz().unwrap_or(cap));
        let modes = [
            Some(Mode::Fixed),
            locks.then_some(Mode::DisplayLocked),
            is_close(cap.as_f64(), self.logic_hz).then_some(Mode::PerFrame),
            Some(Mode::Interpolated),
        ];
        modes.into_iter().flatten().collect()
    }
}
