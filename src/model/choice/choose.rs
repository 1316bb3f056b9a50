//! The rule that picks among the simulated choices.

use super::game::{Game, Presentation, UNNOTICED_SPEED};
use super::trial::{Motion, beat_period_s, simulate};
use crate::library::limiter::Placement;
use crate::model::simulate::Machine;
use crate::model::timestep::Mode;

/// Animation errors that differ by less than this look alike. It is a fifth of a pixel for
/// something that crosses a 1,920-pixel screen in a second.
const UNSEEN_ERROR_MS: f64 = 0.1;

/// Where frames miss refreshes, a few of them make all the error, under any timestep. So the error
/// without interpolation may be larger by this share, which one more such frame can explain.
const CHANCE_ERROR: f64 = 0.5;

/// Where the rates fit each other, interpolation hides only the noise of the waits. It must then
/// remove this much error for each millisecond of latency that it adds: 0.8 ms at 60 Hz, which is a
/// twentieth of a frame's movement.
const ERROR_WORTH_LATENCY: f64 = 0.05;

/// Tearing is worth it only if it halves the animation error, and lowers it by this much.
const ERROR_WORTH_TEARING_MS: f64 = 1.0;

/// What to use, and how the choices that were passed over did.
#[derive(Debug, Clone, PartialEq)]
pub struct Chosen {
    pub presentation: Presentation,
    pub mode: Mode,
    pub motion: Motion,
    /// With the same presentation: `fixed` if interpolation was chosen, and otherwise interpolation.
    pub other_timestep: Option<Motion>,
    /// The other presentation, with its own best timestep.
    pub other_presentation: Option<(Presentation, Motion)>,
}

/// One timestep under the game's own placement of the wait, and under `after-present`. Most loops
/// wait there whatever they are advised, and only there does a timestep meet the noise of the waits.
type Placed = [Motion; 2];

/// None if the machine cannot run the game's limiter, or if no frame reaches the display.
pub fn choose(game: &Game, machine: &Machine) -> Option<Chosen> {
    let mut all = game.presentations().into_iter().map(|one| best_timestep(game, machine, one));
    let preferred = all.next()??;
    let Some(other) = all.next().flatten() else { return Some(preferred.0) };
    let is_much_better = other.1.iter().zip(&preferred.1).all(|(other, preferred)| {
        let gain = preferred.error_ms - other.error_ms;
        let slowness = |motion: &Motion| (motion.speed - 1.0).abs();
        gain > other.error_ms.max(ERROR_WORTH_TEARING_MS)
            || slowness(preferred) > slowness(other) + 2.0 * UNNOTICED_SPEED
    });
    let (chosen, loser) =
        if is_much_better { (other.0, preferred.0) } else { (preferred.0, other.0) };
    Some(Chosen { other_presentation: Some((loser.presentation, loser.motion)), ..chosen })
}

/// Interpolation is smooth at any rate, but shows input later. So it is chosen only where no
/// timestep without it is as smooth.
fn best_timestep(
    game: &Game,
    machine: &Machine,
    presentation: Presentation,
) -> Option<(Chosen, Placed)> {
    let modes = game.modes(presentation.cap);
    let under = |placement| simulate(game, machine, presentation, placement, &modes);
    let own = under(game.placement)?;
    let usual = match game.placement {
        Placement::AfterPresent => own.clone(),
        _ => under(Placement::AfterPresent)?,
    };
    let all: Vec<Placed> = own.into_iter().zip(usual).map(Placed::from).collect();
    let last = all.last()?;
    let is_as_good = |(&mode, placed): (&Mode, &Placed)| {
        let beats = mode == Mode::Fixed && beat_period_s(game.logic_hz, presentation.cap).is_some();
        placed.iter().zip(last).all(|(one, last)| {
            let price = if beats { 0.0 } else { last.latency_ms - one.latency_ms };
            let allowed =
                UNSEEN_ERROR_MS.max(last.error_ms * CHANCE_ERROR).max(price * ERROR_WORTH_LATENCY);
            one.error_ms <= last.error_ms + allowed
                && (one.speed - last.speed).abs() <= UNNOTICED_SPEED
        })
    };
    let place = modes.iter().zip(&all).position(is_as_good)?;
    let (mode, motion) = (modes[place], all[place][0]);
    // `fixed` is shown where it did worst, since that is why it lost.
    let worst = |[own, usual]: Placed| Motion { error_ms: own.error_ms.max(usual.error_ms), ..own };
    let other = if mode == Mode::Interpolated { worst(all[0]) } else { last[0] };
    let other_timestep = (modes.len() > 1).then_some(other);
    Some((
        Chosen { presentation, mode, motion, other_timestep, other_presentation: None },
        all[place],
    ))
}
