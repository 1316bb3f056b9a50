//! The choice, against everything else that `simulate` can be asked for.

use super::game::Presentation;
use super::*;
use crate::base::display::Display;
use crate::library::limiter::{Method, Placement, Tuning};
use crate::library::time::{MICROSECOND, Rate, SECOND};
use crate::machine::measure::BenchmarkPlan;
use crate::machine::measure::testing::{measure, plan};
use crate::model::motion::{DisplayModel, Scene, Setup};
use crate::model::simulate::{Machine, Scenario};
use crate::model::timestep::Mode;

fn rate(text: &str) -> Rate {
    text.parse().unwrap()
}

fn game(fps: &str, logic_hz: &str, display: Display) -> Game {
    Game {
        fps: rate(fps),
        fixed_rate: false,
        logic_hz: rate(logic_hz),
        display,
        method: Method::SleepDeadline,
        tuning: Tuning::default(),
        placement: Placement::AfterPresent,
        work: "1ms".parse().unwrap(),
    }
}

fn emulator(fps: &str, display: Display) -> Game {
    Game { fixed_rate: true, ..game(fps, fps, display) }
}

/// The replay of a run whose sleeps ended up to 0.2 ms late.
fn measured() -> Machine {
    let plan = BenchmarkPlan { methods: vec![Method::SleepDeadline], seconds: 5.0, ..plan(60) };
    let run = measure(&plan, |_, _, rng| rng.i64(0..200 * MICROSECOND));
    Machine::replay("measured", Some(&run), None).unwrap()
}

#[test]
fn an_emulator_locks_to_a_display_that_is_close_to_its_rate() {
    let machine = measured();
    for (fps, hz, cap) in [
        ("60.0988", "60", "60"),
        ("59.7275", "60", "60"),
        ("60", "59.94", "59.94"),
        ("60.0988", "120", "60"),
        ("59.94", "144", "59.94"),
        ("50", "60", "50"),
    ] {
        let chosen = choose(&emulator(fps, Display::fixed(rate(hz))), &machine).unwrap();
        assert_eq!((chosen.presentation.cap, chosen.mode), (rate(cap), Mode::PerFrame), "{fps}");
        assert!((chosen.motion.speed - 1.0).abs() < 0.005, "{fps} on {hz}: {chosen:?}");
        if cap != fps {
            let unlocked = chosen.other_presentation.unwrap().1;
            assert!(chosen.presentation.vsync, "{fps} on {hz}");
            assert!(4.0 * chosen.motion.error_ms < unlocked.error_ms, "{fps} on {hz}: {chosen:?}");
        }
    }
    let too_fast = choose(&emulator("75", Display::fixed(rate("60"))), &machine).unwrap();
    assert_eq!(too_fast.presentation, Presentation { cap: rate("75"), vsync: false });
    let followed = choose(&emulator("60.0988", Display::variable(rate("144"))), &machine).unwrap();
    assert_eq!(followed.presentation, Presentation { cap: rate("60.0988"), vsync: true });
}

#[test]
fn interpolation_is_chosen_only_where_it_is_smoother() {
    let machine = measured();
    let chosen = |fps, logic| choose(&game(fps, logic, Display::default()), &machine).unwrap();
    let matched = chosen("60", "60");
    let saved = matched.other_timestep.unwrap().latency_ms - matched.motion.latency_ms;
    assert!(matched.mode != Mode::Interpolated && saved > 15.0, "{matched:?}");
    let unmatched = chosen("144", "60");
    let gain = unmatched.other_timestep.unwrap().error_ms - unmatched.motion.error_ms;
    assert!(unmatched.mode == Mode::Interpolated && gain > 7.0, "{unmatched:?}");
}

#[test]
fn a_few_late_wake_ups_are_not_worth_a_step_of_latency() {
    let plan = BenchmarkPlan { methods: vec![Method::SleepDeadline], seconds: 20.0, ..plan(60) };
    let run = measure(&plan, |_, _, rng| if rng.u32(..60) == 0 { 2_000 } else { 60 } * MICROSECOND);
    let machine = Machine::replay("noisy", Some(&run), None).unwrap();
    for display in [Display::fixed(rate("60")), Display::variable(rate("144"))] {
        let game = Game { placement: Placement::JustInTime, ..game("60", "60", display) };
        assert_ne!(choose(&game, &machine).unwrap().mode, Mode::Interpolated, "{display:?}");
    }
}

#[test]
fn vsync_is_given_up_where_it_would_slow_an_emulator_down() {
    // Each frame misses a refresh, and at 90 Hz two refreshes are longer than its period.
    let heavy =
        Game { work: "12ms".parse().unwrap(), ..emulator("70", Display::fixed(rate("90"))) };
    let chosen = choose(&heavy, &measured()).unwrap();
    assert!(!chosen.presentation.vsync && chosen.other_presentation.unwrap().1.speed < 0.7);
}

/// What a choice costs on each count, and how much of each is a clear difference.
const CLEAR: [f64; 7] = [0.25, 1.5, 0.006, 0.02, 0.006, 0.5, 0.5];

/// Animation error, latency, error in speed, frames lost, change of the logic step, states drawn
/// that never happened, and tearing. A bouncing ball shows those states.
fn counts(game: &Game, machine: &Machine, shown: Presentation, mode: Mode) -> [f64; 7] {
    let mut setup = Setup::new(shown.cap, &[mode]);
    (setup.method, setup.logic, setup.scene) = (game.method, game.logic_hz, Scene::Bounce);
    (setup.display, setup.knobs.work) =
        (DisplayModel::of(game.display, shown.vsync, shown.cap), game.work);
    let rhythms = [game.logic_hz, game.display.fixed_hz().unwrap_or(shown.cap)];
    let beat = rhythms.iter().filter_map(|&hz| beat_period_s(hz, shown.cap)).fold(0.0, f64::max);
    let length = (1.1 * beat).clamp(4.0, 20.0) * SECOND as f64;
    let figures = Scenario::new(setup, machine.clone(), length as i64).simulate().unwrap().figures;
    let step_s = length / 1e9 * figures.speed_ratio / figures.updates as f64;
    [
        figures.animation_error_ms.unwrap().rms,
        figures.input_to_display_ms.unwrap().mean,
        (figures.speed_ratio - 1.0).abs(),
        (1.0 - figures.achieved_fps / game.fps.as_f64()).max(0.0),
        if mode == Mode::Delta { 1.0 } else { (step_s * game.logic_hz.as_f64() - 1.0).abs() },
        f64::from(figures.faults > 0),
        f64::from(!shown.vsync && game.display.is_known()),
    ]
}

#[test]
fn over_a_grid_no_other_choice_is_clearly_better_on_one_count_and_as_good_on_the_rest() {
    let machine = measured();
    let fixed = ["59.94", "60", "120", "144"].map(|hz| Display::fixed(rate(hz)));
    let displays = fixed.into_iter().chain([Display::default(), Display::variable(rate("144"))]);
    let mut faults = Vec::new();
    for display in displays {
        let games = [("30", "60"), ("60", "60"), ("60", "50"), ("60", "120"), ("144", "60")]
            .map(|(fps, logic)| game(fps, logic, display));
        let emulators = ["50", "59.7275", "60.0988"].map(|fps| emulator(fps, display));
        for game in games.iter().chain(&emulators) {
            let chosen = choose(game, &machine).unwrap();
            let own = counts(game, &machine, chosen.presentation, chosen.mode);
            let mut others = vec![chosen.presentation];
            let offered = [true, false].map(|vsync| Presentation { cap: game.fps, vsync });
            others.extend(offered.iter().filter(|_| display.fixed_hz().is_some()));
            others.dedup();
            // An emulator can neither blend its states nor split its frames.
            let mut modes = if game.fixed_rate { vec![Mode::PerFrame] } else { Mode::ALL.into() };
            // It is interpolation at another phase of the logic's steps. That moves the latency by
            // a few milliseconds either way, until the first hitch gives both a new phase.
            modes.retain(|&mode| mode != Mode::Predictive);
            for (&shown, &mode) in others.iter().flat_map(|one| modes.iter().map(move |m| (one, m)))
            {
                let other = counts(game, &machine, shown, mode);
                let gains = || (0..CLEAR.len()).map(|at| (own[at] - other[at]) / CLEAR[at]);
                if gains().any(|gain| gain > 1.0) && gains().all(|gain| gain > -0.4) {
                    faults.push(format!(
                        "{} fps, logic {}, {display:?}: {shown:?} {mode:?} {other:.3?} beats {:?} {:?} {own:.3?}",
                        game.fps, game.logic_hz, chosen.presentation, chosen.mode
                    ));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
