//! The Motion page's view model: any timesteps side by side.

use super::history::Mark;
use super::player::{FrameSource, Player};
use crate::base::stats::Histogram;
use crate::library::time::{MILLISECOND, Nanos, Rate, SECOND};
use crate::model::motion::{Fault, Knobs, MotionFigures, Refresh, Setup};
use crate::model::simulate::Machine;
use crate::model::timestep::Mode;

/// Everything that the page lets a person change. Edit it freely: the next update takes it up.
#[derive(Debug, Clone, PartialEq)]
pub struct LabSettings {
    /// The machine to simulate. None runs a real thread on this one.
    pub machine: Option<Machine>,
    /// Its `fault` adds a lane, beside those with the sound limiter.
    pub setup: Setup,
    /// The share of real time at which it plays: 1, or less for slow motion.
    pub playback: f64,
    pub paused: bool,
}

impl Default for LabSettings {
    /// 60 Hz logic on a simulated display of 144 Hz.
    fn default() -> Self {
        let modes = [Mode::Fixed, Mode::Interpolated, Mode::Extrapolated, Mode::Predictive];
        let mut setup = Setup::new(Rate::whole(144), &modes);
        setup.display.refresh = Refresh::Vsync;
        (setup.knobs.speed, setup.knobs.hitch) = (1.0, 200 * MILLISECOND);
        Self { machine: Some(Machine::ideal()), setup, playback: 1.0, paused: false }
    }
}

/// One lane, as it is now.
#[derive(Clone, Copy)]
pub struct LaneView<'a> {
    pub mode: Mode,
    /// The mistake in its limiter, if it has one.
    pub fault: Option<Fault>,
    player: &'a Player,
    index: usize,
}

impl<'a> LaneView<'a> {
    pub const PLOTTED: Nanos = SECOND;

    /// What it drew in each frame that reached the display, from the one on show backwards.
    pub fn marks(self) -> impl Iterator<Item = Mark> + 'a {
        self.player.displayed_marks(self.index)
    }

    /// The age and the animation error of each of the last second's frames, in nanoseconds.
    pub fn errors(self) -> impl Iterator<Item = (Nanos, f64)> + 'a {
        self.player.errors(self.index).take_while(|error| error.0 <= Self::PLOTTED)
    }

    /// The figures of its recent frames.
    pub fn figures(self) -> Option<&'a MotionFigures> {
        self.player.readings()?.lanes.get(self.index)
    }

    pub fn unavailable(self) -> Option<&'a str> {
        self.player.unavailable()
    }
}

/// Simulated, each lane is a game of its own, so that one's slow logic does not hold up another.
/// On this machine they share one loop, because several would compete for its cores.
#[derive(Default)]
pub struct Lab {
    pub settings: LabSettings,
    /// What the players were made for, but for its knobs.
    made_for: Option<(Option<Machine>, Setup)>,
    players: Vec<Player>,
}

impl Lab {
    /// Takes up the settings, and moves on by `elapsed` of real time in a window that repaints at
    /// `window`.
    pub fn update(&mut self, elapsed: Nanos, window: Rate) {
        let LabSettings { machine, setup, paused, .. } = &self.settings;
        let source = machine.clone().map_or(FrameSource::Real, FrameSource::Simulated);
        let loops = self.loops();
        let wanted = Some((machine.clone(), Setup { knobs: Knobs::default(), ..setup.clone() }));
        let was_real = matches!(self.made_for, Some((None, _)));
        // Simulated lanes start again together. A real thread is kept.
        if self.made_for != wanted && !(was_real && machine.is_none()) {
            self.players = loops.iter().map(|setup| Player::new(&source, setup, *paused)).collect();
        }
        self.made_for = wanted;
        let playback = self.playback(window);
        for (player, setup) in self.players.iter_mut().zip(&loops) {
            player.playback = playback;
            player.set_paused(*paused);
            player.set(&source, setup);
            player.update(elapsed);
        }
    }

    /// The share of real time at which it plays. A display faster than the window is slowed until
    /// each of its refreshes gets a repaint.
    pub fn playback(&self, window: Rate) -> f64 {
        self.settings.playback.min(window.as_f64() / self.settings.setup.display.hz.as_f64())
    }

    /// Pauses, and moves every lane on by one frame of the first.
    pub fn step(&mut self) {
        self.settings.paused = true;
        if let [first, others @ ..] = &mut self.players[..] {
            first.set_paused(true);
            first.step();
            for player in others {
                player.skip_to(first.playhead());
            }
        }
    }

    /// Makes the next frame take `span` longer in every lane.
    pub fn hitch(&mut self, span: Nanos) {
        for player in &mut self.players {
            player.hitch(span);
        }
    }

    /// Ends its threads. The next update starts from the beginning.
    pub fn reset(&mut self) {
        (self.made_for, self.players) = (None, Vec::new());
    }

    /// Whether another update could change what is on show.
    pub fn is_moving(&self) -> bool {
        self.players.iter().any(Player::is_moving)
    }

    /// The lanes as of the last update.
    pub fn lanes(&self) -> Vec<LaneView<'_>> {
        let mut lanes = Vec::new();
        for player in &self.players {
            let Setup { modes, fault, .. } = player.setup();
            lanes.extend(modes.iter().enumerate().map(|(index, &mode)| LaneView {
                mode,
                fault: *fault,
                player,
                index,
            }));
        }
        lanes
    }

    /// A round number of nanoseconds that holds every lane's errors, so that their plots share it.
    pub fn error_scale(&self) -> Nanos {
        let errors = self.lanes().into_iter().flat_map(LaneView::errors);
        let worst = errors.map(|error| error.1.abs() as Nanos).max().unwrap_or(0);
        Histogram::centred(0, worst.max(MILLISECOND), 1).bin_width
    }

    /// The 32-bit millisecond counter of a simulated machine, while a lane fails at its wrap.
    pub fn millisecond_counter(&self) -> Option<u32> {
        let wraps = self.settings.setup.fault == Some(Fault::NaiveWrap);
        let uptime = self.settings.machine.as_ref().filter(|_| wraps)?.uptime
            + self.players.first()?.playhead();
        Some((uptime / MILLISECOND) as u32)
    }

    fn loops(&self) -> Vec<Setup> {
        let setup = &self.settings.setup;
        let with = |modes: &[Mode], fault| Setup { modes: modes.to_vec(), fault, ..setup.clone() };
        if self.settings.machine.is_none() {
            return vec![with(&setup.modes, None)];
        }
        let sound = setup.modes.chunks(1).map(|mode| with(mode, None));
        let first = setup.modes.get(..1).filter(|_| setup.fault.is_some());
        sound.chain(first.map(|mode| with(mode, setup.fault))).collect()
    }
}
