//! Ready-made settings for the lab, each of which shows one technique breaking.

use super::lab::LabSettings;
use crate::library::limiter::{Method, Placement};
use crate::library::time::{MILLISECOND, Nanos, Rate, SECOND};
use crate::machine::measure::Work;
use crate::model::motion::{Fault, Refresh, Scene};
use crate::model::simulate::WRAP;
use crate::model::timestep::Mode::{
    self, Delta, DisplayLocked, Extrapolated, Fixed, FixedSingle, Interpolated, PerFrame,
    Predictive, Threaded,
};

pub struct Experiment {
    pub name: &'static str,
    /// What a person should watch, and why it happens.
    pub look_for: &'static str,
    /// The cap and the display's rate.
    fps: u64,
    modes: &'static [Mode],
    change: fn(&mut LabSettings),
}

impl Experiment {
    pub const ALL: [Self; 17] = [
        Self {
            name: "60 Hz logic on 144 Hz",
            look_for: "Look at the marks. `fixed` shows each position two or three times, so its \
                       marks are tall and far apart. The others move a little in every frame.",
            fps: 144,
            modes: &[Fixed, Interpolated, Extrapolated, Predictive],
            change: |_| {},
        },
        Self {
            name: "A game tied to its frames",
            look_for: "Look at the speed. The game was made for 60 fps, so at 120 fps `per-frame` \
                       runs twice as fast as the others.",
            fps: 120,
            modes: &[PerFrame, Delta, DisplayLocked],
            change: |_| {},
        },
        Self {
            name: "61 Hz logic on 60 Hz",
            look_for: "Look for one gap a second in the marks of `fixed`, where a frame takes two \
                       steps. `fixed-single` never takes two, so it slowly falls behind.",
            fps: 60,
            modes: &[Fixed, FixedSingle, Interpolated],
            change: |lab| lab.setup.logic = Rate::whole(61),
        },
        Self {
            name: "Noisy frame times",
            look_for: "Look at the error plots. The frames start unevenly. `delta` and \
                       `interpolated` pass that noise on to the motion, and the other two do not.",
            fps: 144,
            modes: &[Delta, Interpolated, DisplayLocked, Predictive],
            change: |lab| lab.setup.knobs.jitter = 7 * MILLISECOND / 10,
        },
        Self {
            name: "The price in latency",
            look_for: "Look at Input to display. Interpolation adds one logic step to it. Now set \
                       the place of the wait to `just-in-time`, and it falls by about 11 ms in both \
                       lanes.",
            fps: 60,
            modes: &[Fixed, Interpolated],
            change: |lab| {
                lab.setup.knobs.work = Work::between(3 * MILLISECOND, 5 * MILLISECOND);
                (lab.setup.placement, lab.setup.display.refresh) =
                    (Placement::BeforePresent, Refresh::Vrr);
                lab.setup.display.hz = Rate::whole(75);
            },
        },
        Self {
            name: "Logic too slow to keep up",
            look_for: "Look at the frame rates. Each logic step takes 20 ms, so `fixed` falls to a \
                       few frames a second. `threaded` still draws 60, because logic has its own \
                       thread.",
            fps: 60,
            modes: &[Fixed, FixedSingle, Threaded],
            change: |lab| lab.setup.knobs.logic_cost = 20 * MILLISECOND,
        },
        Self {
            name: "Overshooting a bounce",
            look_for: "Watch the walls. `extrapolated` guesses where the ball goes next, so it \
                       draws the ball inside a wall before it bounces.",
            fps: 144,
            modes: &[Interpolated, Extrapolated, Predictive],
            change: |lab| (lab.setup.scene, lab.setup.logic) = (Scene::Bounce, Rate::whole(30)),
        },
        Self {
            name: "A spring blows up",
            look_for: "Watch the springs. Frames take up to 200 ms. `delta` takes that as one step, \
                       and its spring swings out of control. Fixed steps keep the other one stable.",
            fps: 60,
            modes: &[Delta, Interpolated],
            change: |lab| lab.slow_frames(Scene::Spring, 200),
        },
        Self {
            name: "Through the wall",
            look_for: "Watch the thin wall. Frames take up to 100 ms. `delta` takes that as one \
                       step, which can carry the ball through the wall. Fixed steps always hit it.",
            fps: 60,
            modes: &[Delta, Interpolated],
            change: |lab| lab.slow_frames(Scene::Wall, 100),
        },
        Self {
            name: "The world stutters",
            look_for: "Watch the posts in the `interpolated` lane. They still stutter if the camera \
                       follows the newest logic step (top). Blend the camera too (bottom).",
            fps: 144,
            modes: &[Fixed, Interpolated],
            change: |lab| lab.setup.scene = Scene::Camera,
        },
        Self {
            name: "A sprite runs fast",
            look_for: "Watch the wheels, which should play at 12 fps. A sprite that counts frames \
                       (top) runs too fast at 144 fps. Count time instead (bottom).",
            fps: 144,
            modes: &[PerFrame, Interpolated],
            change: |lab| lab.setup.scene = Scene::Sprite,
        },
        Self {
            name: "A hitch that repeats",
            look_for: "Look for a spike in the error plots twice a second, where one frame takes \
                       25 ms longer. No timestep can hide it, so find what causes the hitch.",
            fps: 60,
            modes: &[Fixed, Interpolated],
            change: |lab| lab.hitches(25 * MILLISECOND, SECOND / 2),
        },
        Self {
            name: "Sleeping after the work",
            look_for: "Look at the frame rates. The second lane sleeps for a whole period after \
                       10 ms of work. So it gets 23 fps instead of 30, and its game runs slowly.",
            fps: 30,
            modes: &[PerFrame],
            change: |lab| {
                lab.setup.knobs.work = Work::between(10 * MILLISECOND, 10 * MILLISECOND);
                lab.setup.logic = Rate::whole(30);
                lab.faulty(Fault::SleepAfterWork, 0);
            },
        },
        Self {
            name: "Racing after a pause",
            look_for: "Both games stop for a second, every 4 seconds. Afterwards the first goes on \
                       normally. The second races to run every frame that it missed.",
            fps: 60,
            modes: &[PerFrame],
            change: |lab| {
                lab.setup.knobs.work = Work::between(5 * MILLISECOND, 5 * MILLISECOND);
                lab.hitches(SECOND, 4 * SECOND);
                lab.faulty(Fault::UnboundedCatchUp, 0);
            },
        },
        Self {
            name: "A float clock after 30 hours",
            look_for: "Look for gaps in the second lane. Its clock is a 32-bit float, which after \
                       30 hours moves in steps of 7.8 ms. So its frames last 15.6 or 23.4 ms.",
            fps: 60,
            modes: &[Delta],
            change: |lab| lab.faulty(Fault::Float32Clock, 30 * 3_600 * SECOND),
        },
        Self {
            name: "Paced by audio blocks",
            look_for: "Look at the second lane's marks. It waits for blocks of sound that last \
                       11.6 ms. So its frames last 11.6 or 23.2 ms, although 60 fps is the average.",
            fps: 60,
            modes: &[Delta],
            change: |lab| lab.faulty(Fault::AudioBlocks, 0),
        },
        Self {
            name: "The 49-day wrap",
            look_for: "Watch the millisecond counter. When it returns to 0, the second lane freezes \
                       for a moment, and the first goes on. Press Reset to see it again.",
            fps: 60,
            modes: &[Delta],
            change: |lab| {
                lab.setup.method = Method::MsPattern;
                lab.faulty(Fault::NaiveWrap, WRAP - 3 * SECOND);
            },
        },
    ];

    /// Whether `lab` is set up as this, however it is being played.
    pub fn is(&self, lab: &LabSettings) -> bool {
        self.settings().runs_as(lab)
    }

    pub fn settings(&self) -> LabSettings {
        let mut lab = LabSettings::default();
        let (setup, fps) = (&mut lab.setup, Rate::whole(self.fps));
        (setup.fps, setup.display.hz, setup.modes) = (fps, fps, self.modes.to_vec());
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

    /// Whether both run the same loops, however they are being played.
    pub fn runs_as(&self, other: &Self) -> bool {
        (&self.machine, &self.setup) == (&other.machine, &other.setup)
    }

    fn slow_frames(&mut self, scene: Scene, longest_ms: i64) {
        self.setup.scene = scene;
        self.setup.knobs.work = Work::between(0, longest_ms * MILLISECOND);
    }

    fn hitches(&mut self, length: Nanos, every: Nanos) {
        (self.setup.knobs.hitch, self.setup.knobs.hitch_every) = (length, every);
    }

    fn faulty(&mut self, fault: Fault, uptime: Nanos) {
        // Vsync would hold the faulty loop back, and hide its rhythm.
        (self.setup.fault, self.setup.display.refresh) = (Some(fault), Refresh::Free);
        if let Some(machine) = &mut self.machine {
            machine.uptime = uptime;
        }
    }
}
