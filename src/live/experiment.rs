//! Ready-made settings for the lab, each of which shows one technique breaking.

use super::LabSettings;
use crate::limiter::Method;
use crate::measure::Work;
use crate::motion::{Refresh, Scene};
use crate::simulate::WRAP;
use crate::time::{MILLISECOND, Rate, SECOND};
use crate::timestep::Mode::{
    self, Delta, DisplayLocked, Extrapolated, Fixed, FixedSingle, Interpolated, PerFrame,
    Predictive, Threaded,
};

pub struct Experiment {
    pub name: &'static str,
    /// The cap and the display's rate.
    fps: u64,
    modes: &'static [Mode],
    scene: Scene,
    change: fn(&mut LabSettings),
}

impl Experiment {
    pub const ALL: [Self; 11] = [
        Self::new(
            "60 Hz logic on 144 Hz",
            144,
            &[Fixed, Interpolated, Extrapolated, Predictive],
            Scene::Steady,
            |_| {},
        ),
        Self::new(
            "A game tied to its frames",
            120,
            &[PerFrame, Delta, DisplayLocked],
            Scene::Steady,
            |_| {},
        ),
        Self::new(
            "61 Hz logic on 60 Hz",
            60,
            &[Fixed, FixedSingle, Interpolated],
            Scene::Steady,
            |lab| lab.setup.logic = Rate::whole(61),
        ),
        Self::new(
            "Noisy frame times",
            144,
            &[Delta, Interpolated, DisplayLocked, Predictive],
            Scene::Steady,
            |lab| lab.setup.knobs.jitter = 7 * MILLISECOND / 10,
        ),
        Self::new(
            "Logic too slow to keep up",
            60,
            &[Fixed, FixedSingle, Threaded],
            Scene::Steady,
            |lab| lab.setup.knobs.logic_cost = 20 * MILLISECOND,
        ),
        Self::new(
            "Overshooting a bounce",
            144,
            &[Interpolated, Extrapolated, Predictive],
            Scene::Bounce,
            |lab| lab.setup.logic = Rate::whole(30),
        ),
        Self::new("A spring blows up", 60, &[Delta, Interpolated], Scene::Spring, |lab| {
            lab.slow_frames(200);
        }),
        Self::new("Through the wall", 60, &[Delta, Interpolated], Scene::Wall, |lab| {
            lab.slow_frames(100);
        }),
        Self::new("The world stutters", 144, &[Fixed, Interpolated], Scene::Camera, |_| {}),
        Self::new("A sprite runs fast", 144, &[PerFrame, Interpolated], Scene::Sprite, |_| {}),
        Self::new("The 49-day wrap", 60, &[Delta], Scene::Steady, LabSettings::near_the_wrap),
    ];

    const fn new(
        name: &'static str,
        fps: u64,
        modes: &'static [Mode],
        scene: Scene,
        change: fn(&mut LabSettings),
    ) -> Self {
        Self { name, fps, modes, scene, change }
    }

    /// Whether `lab` is set up as this, however it is being played.
    pub fn is(&self, lab: &LabSettings) -> bool {
        let own = self.settings();
        (&own.machine, &own.setup) == (&lab.machine, &lab.setup)
    }

    pub fn settings(&self) -> LabSettings {
        let mut lab = LabSettings::default();
        let (setup, fps) = (&mut lab.setup, Rate::whole(self.fps));
        (setup.fps, setup.display.hz, setup.modes, setup.scene) =
            (fps, fps, self.modes.to_vec(), self.scene);
        (self.change)(&mut lab);
        lab
    }
}

impl LabSettings {
    /// One cell of a judder map, beside an interpolated lane.
    pub fn of_map_cell(mode: Mode, logic_hz: u64, display_hz: u64) -> Self {
        let mut lab = Self::default();
        let (setup, display) = (&mut lab.setup, Rate::whole(display_hz));
        (setup.fps, setup.display.hz, setup.logic) = (display, display, Rate::whole(logic_hz));
        setup.modes =
            Mode::ALL.into_iter().filter(|one| [mode, Interpolated].contains(one)).collect();
        lab
    }

    fn slow_frames(&mut self, longest_ms: i64) {
        self.setup.knobs.work = Work::between(0, longest_ms * MILLISECOND);
    }

    fn near_the_wrap(&mut self) {
        (self.setup.method, self.setup.naive_wrap) = (Method::MsPattern, true);
        // Vsync would hold the naive loop back, and hide its race.
        self.setup.display.refresh = Refresh::Free;
        if let Some(machine) = &mut self.machine {
            machine.uptime = WRAP - 3 * SECOND;
        }
    }
}
