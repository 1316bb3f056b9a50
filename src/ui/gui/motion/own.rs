//! A person's own settings, as lanes.

use crate::model::live::LabSettings;
use crate::model::motion::DisplayModel;
use crate::model::simulate::Machine;
use crate::model::timestep::{Filter, Mode};
use crate::preset::file::{Preset, Settings};

pub struct Own {
    /// What it was made from.
    pub settings: Settings,
    pub lab: LabSettings,
    pub mode: Mode,
    /// Names from a later release, for which a default stands in.
    pub unknown: Vec<String>,
}

impl Own {
    /// `settings` beside `fixed` and `interpolated`, on the machine that `preset` measured.
    pub fn new(settings: Settings, preset: &Preset) -> Self {
        let (mut lab, mut unknown) = (LabSettings::default(), Vec::new());
        let setup = &mut lab.setup;
        let Settings { fps, limiter, timestep, .. } = &settings;
        let mode = known(&timestep.mode, &mut unknown).unwrap_or(Mode::Interpolated);
        setup.modes = Mode::ALL.into();
        setup.modes.retain(|one| [mode, Mode::Fixed, Mode::Interpolated].contains(one));
        setup.method = known(&limiter.method, &mut unknown).unwrap_or(setup.method);
        let placement = settings.placement.as_ref();
        let placement = placement.and_then(|id| known(id, &mut unknown));
        setup.placement = placement.unwrap_or(preset.placement());
        let filter = timestep.filter.as_ref();
        setup.filter = filter.and_then(|id| known(id, &mut unknown)).unwrap_or_default();
        (setup.fps, setup.logic) = (*fps, timestep.logic_hz);
        (setup.knobs.work, setup.knobs.tuning) =
            (settings.work.unwrap_or_default(), limiter.tuning());
        // That filter is for games with vsync, and works only there.
        let vsync = preset.vsync_at(*fps) == Some(true) || setup.filter == Filter::Buffer;
        setup.display = DisplayModel::of(settings.display(), vsync, *fps);
        let replay = Machine::replay(&preset.name, preset.measurements.as_ref(), None).ok();
        let replay = replay.filter(|machine| machine.admits(setup.method).is_ok());
        lab.machine = replay.or(lab.machine);
        Self { settings, lab, mode, unknown }
    }

    /// What to look for.
    pub fn look_for(&self) -> String {
        let (setup, mode) = (&self.lab.setup, self.mode.id());
        format!(
            "Your settings are `{}`, `{}` and the `{mode}` lane. Compare it with the others: less \
             error is smoother, and less input to display feels more direct.",
            setup.method, setup.placement
        )
    }
}

fn known<T: std::str::FromStr>(id: &str, unknown: &mut Vec<String>) -> Option<T> {
    let parsed = id.parse().ok();
    unknown.extend(parsed.is_none().then(|| id.to_owned()));
    parsed
}
