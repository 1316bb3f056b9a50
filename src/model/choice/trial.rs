//! One presentation, simulated with every timestep that suits it.

use super::game::{Game, Presentation};
use crate::base::display::Display;
use crate::library::limiter::Placement;
use crate::library::time::Rate;
use crate::model::motion::{DisplayModel, Knobs, MotionTotals, Setup};
use crate::model::simulate::{Machine, Simulation};
use crate::model::timestep::Mode;

/// Enough for a late wake-up that comes once in a hundred to show a few times.
const LEAST_FRAMES: f64 = 300.0;

/// A beat that is longer than this hitches less than once a minute at 60 fps.
const MOST_FRAMES: f64 = 4_000.0;

/// Some limiters wake every millisecond, so a very low rate gets fewer frames.
const LONGEST_S: f64 = 150.0;

/// How a game moved in a simulation.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Motion {
    /// The animation error, as a root mean square.
    pub error_ms: f64,
    /// The mean time from reading input until the display shows it.
    pub latency_ms: f64,
    /// The game's time over real time.
    pub speed: f64,
}

/// The time from one frame too many or too few to the next, where two rates do not fit each other.
pub fn beat_period_s(one: Rate, other: Rate) -> Option<f64> {
    let (slow, fast) = (one.min(other).as_f64(), one.max(other).as_f64());
    let beat_hz = (fast - (fast / slow).round() * slow).abs();
    // 59.94 and 60000/1001 differ by a frame in five hours.
    (beat_hz > 1e-3).then(|| 1.0 / beat_hz)
}

/// The motion under each of `modes`, all with the same frames. None if the machine cannot run the
/// game's limiter.
pub fn simulate(
    game: &Game,
    machine: &Machine,
    Presentation { cap, vsync }: Presentation,
    placement: Placement,
    modes: &[Mode],
) -> Option<Vec<Motion>> {
    let display = game.rigid_hz().map_or(game.display, Display::fixed);
    let setup = Setup {
        method: game.method,
        placement,
        display: DisplayModel::of(display, vsync, cap),
        logic: game.logic_hz,
        knobs: Knobs { tuning: game.tuning, work: game.work, ..Knobs::default() },
        ..Setup::new(cap, modes)
    };
    let mut simulation = Simulation::new(&setup, machine, 0.0).ok()?;
    // The frames in which the pacer learns the work are not typical of it.
    let first = std::iter::repeat_with(|| simulation.frame()).find(|frame| !frame.retimed)?;
    let mut lanes: Vec<_> = (0..modes.len()).map(|lane| MotionTotals::new(&first, lane)).collect();
    // A run that ends before a beat has come round would call it smooth.
    let rhythms = [Some(game.logic_hz), game.rigid_hz()].into_iter().flatten();
    let beat = rhythms.filter_map(|rate| beat_period_s(rate, cap)).fold(0.0, f64::max);
    let frames = (1.05 * beat * cap.as_f64()).clamp(LEAST_FRAMES, MOST_FRAMES);
    for _ in 0..frames.min(LONGEST_S * cap.as_f64()).max(4.0) as u32 {
        let frame = simulation.frame();
        for lane in &mut lanes {
            lane.add(&frame);
        }
    }
    let motion = |lane: &MotionTotals| {
        let figures = lane.figures()?;
        Some(Motion {
            error_ms: figures.animation_error_ms?.rms,
            latency_ms: figures.input_to_display_ms?.mean,
            speed: figures.speed_ratio,
        })
    };
    lanes.iter().map(motion).collect()
}
