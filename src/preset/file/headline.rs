//! A preset on one line, for lists.

use super::document::Preset;
use super::settings::Settings;
use crate::base::text::one_line;

impl Preset {
    /// Its main settings, and whether it holds a run.
    pub fn headline(&self) -> String {
        let (Settings { limiter, timestep, .. }, fps) = (&self.settings, self.cap());
        let run = self.measurements.as_ref();
        let run =
            run.map_or("", |run| if run.partial { ", partly measured" } else { ", measured" });
        let (method, mode, logic_hz) = (&limiter.method, &timestep.mode, timestep.logic_hz);
        one_line(&format!("{fps} fps, {method}, {mode} at {logic_hz} Hz{run}"))
    }
}
