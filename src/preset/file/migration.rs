//! All that it takes to open a file of an earlier release. It only adds: every value that was
//! stored stays as it is, its advice included.

use super::document::Preset;
use crate::base::finding::Finding;
use crate::library::limiter::Placement;
use crate::library::time::Rate;
use crate::machine::advice::Recommendation;

/// Fills in the keys that the first release did not write.
pub fn complete(preset: &mut Preset) {
    let of_captures = preset.captures.iter_mut().flat_map(|capture| &mut capture.findings);
    preset.findings.iter_mut().chain(of_captures).for_each(Finding::complete);
    // It kept the place of the wait in its advice alone, and knew only two places.
    let advised = preset.recommendation().and_then(|advice| advice.present.as_ref());
    let placement = advised.filter(|advice| advice.placement.is_none()).map(|advice| {
        if advice.wait == "after" { Placement::AfterPresent } else { Placement::BeforePresent }
    });
    if preset.settings.placement.is_none() {
        preset.settings.placement = placement.map(|placement| placement.id().to_owned());
    }
}

impl Preset {
    /// The cap to export. The first release, which stored no `bar_percent`, left the measured rate
    /// in the settings and kept its cap in the advice. A rate that a person has edited stands.
    pub fn cap(&self) -> Rate {
        let is_unedited = |advice: &&Recommendation| {
            advice.bar_percent.is_none() && advice.target_fps == self.settings.fps
        };
        self.recommendation().filter(is_unedited).map_or(self.settings.fps, Recommendation::cap)
    }
}
