//! The choice of a limiter: the cheapest that holds the rate and is level with the best.

use super::{Monitor, Recommendation, display, setup};
use crate::measure::{Extra, Measurements, Standing, standings};
use crate::time::{Nanos, Rate, format_duration};

/// What the advice is for.
#[derive(Debug, Clone, Copy)]
pub struct Wishes {
    pub tolerance: Nanos,
    pub display: Option<Monitor>,
    pub logic_hz: Rate,
}

/// The recommendation for `rate`, if anything was measured at it.
pub fn recommend(
    measurements: &Measurements,
    rate: Rate,
    wishes: &Wishes,
) -> Option<Recommendation> {
    let ranked = standings(measurements, rate, wishes.tolerance);
    let (pick, others) = ranked.split_first()?;
    let is_tie =
        |other: &&Standing| pick.qualifies() && other.qualifies() && pick.costs_the_same(other);
    let ties: Vec<String> = others.iter().filter(is_tie).map(|tie| tie.method.to_owned()).collect();
    let could_win = |other: &Standing| {
        let cheaper = other.cpu.value < pick.cpu.value && !pick.costs_the_same(other);
        !other.surely_fails() && (cheaper || !pick.qualifies())
    };
    let settled = if pick.qualifies() { pick.surely_qualifies() } else { pick.surely_fails() };
    let display = wishes.display.map(|screen| display::advise(screen, rate, pick.cells[0].row));
    let vsynced = display.as_ref().is_some_and(|advice| advice.vsync && advice.cap_fps == rate)
        && wishes.display.is_some_and(|screen| !screen.vrr);
    Some(Recommendation {
        target_fps: rate,
        method: pick.method.to_owned(),
        reason: reason(pick, rate, wishes.tolerance),
        ties,
        tolerance_us: Some(wishes.tolerance as f64 / 1e3),
        nearest_only: !pick.qualifies(),
        provisional: measurements.partial || !settled || others.iter().any(could_win),
        hybrid: setup::hybrid(measurements, rate, &ranked),
        timestep: Some(setup::timestep(wishes.logic_hz, rate, vsynced)),
        present: setup::present(measurements, pick.cells[0].row, wishes.tolerance),
        display,
        extra: Extra::new(),
    })
}

fn reason(pick: &Standing, rate: Rate, tolerance: Nanos) -> String {
    let when = match (&pick.cells[..], pick.cells[0].row.load_threads) {
        ([_, _, ..], _) => "whether the machine was idle or busy",
        (_, 0) => "on an idle machine",
        _ => "on a busy machine",
    };
    let figures = format!(
        "{:.1}% of frames within {} of their time {when}, for {:.1}% of one CPU core",
        pick.worst_on_time(),
        format_duration(tolerance as f64),
        pick.cpu.value
    );
    if pick.qualifies() {
        return format!(
            "It held {rate} fps with {figures}, and no method that held it as steadily used less."
        );
    }
    let off = |fps: &f64| (fps - rate.as_f64()).abs();
    let worst = pick
        .cells
        .iter()
        .map(|cell| cell.row.achieved_fps)
        .max_by(|a, b| off(a).total_cmp(&off(b)));
    format!(
        "No method both held {rate} fps and kept level with the steadiest. This came nearest: {:.2} fps, with {figures}.",
        worst.unwrap_or_default()
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::measure::BenchmarkPlan;
    use crate::measure::testing::{FINE, Oversleep, measure, measure_on_fair_cores, plan};
    use crate::time::{MICROSECOND as US, MILLISECOND as MS, Primitive};

    fn advise(run: &Measurements, tolerance: Nanos) -> Recommendation {
        recommend(
            run,
            run.rates()[0],
            &Wishes { tolerance, display: None, logic_hz: Rate::whole(60) },
        )
        .unwrap()
    }

    fn winners(advice: &Recommendation) -> Vec<&str> {
        crate::stats::sorted(advice.ties.iter().chain([&advice.method]).map(String::as_str))
    }

    /// Only the timer descriptor is prompt.
    const TIMERFD_ONLY: Oversleep = |primitive, _, rng| {
        rng.i64(0..if primitive == Primitive::Timerfd { 20 * US } else { 900 * US })
    };

    #[test]
    fn the_one_prompt_sleep_is_found() {
        let advice =
            advise(&measure(&BenchmarkPlan { seconds: 300.0, ..plan(60) }, TIMERFD_ONLY), 250 * US);
        assert_eq!(winners(&advice), ["timerfd"]);
        assert!(!advice.provisional && !advice.nearest_only);
    }

    #[test]
    fn the_timestep_is_for_the_rate_that_was_measured() {
        let (fps, sixty) = ("59.94".parse().unwrap(), Rate::whole(60));
        let run = measure(&BenchmarkPlan { rates: vec![fps], seconds: 2.0, ..plan(60) }, FINE);
        let wishes = Wishes {
            tolerance: MS,
            display: Some(Monitor { hz: sixty, vrr: false }),
            logic_hz: sixty,
        };
        let timestep = recommend(&run, fps, &wishes).unwrap().timestep.unwrap();
        assert_eq!(
            (timestep.mode.as_str(), timestep.beat_period_s.map(f64::round)),
            ("interpolated", Some(17.0))
        );
    }

    #[test]
    fn a_cheap_sleep_that_is_sometimes_held_up_under_load_does_not_win_by_luck() {
        let host: Oversleep = |primitive, load, rng| {
            let held_up = load > 0 && primitive != Primitive::Precise && rng.u8(..25) == 0;
            if held_up { 3 * MS } else { rng.i64(0..20 * US) }
        };
        let run = measure(&plan(60), host);
        assert_eq!(winners(&advise(&run, 250 * US)), ["adaptive"]);
        let frames = |load| run.row("adaptive", Rate::whole(60), load).unwrap().frames;
        assert!(frames(4) > 250 && frames(4) > frames(0));
    }

    #[test]
    fn the_pick_repeats_on_either_side_of_the_limit() {
        // A plain sleep is 2.5 points behind the best on the first host, and 8 on the second.
        for (sleep_charge, best) in [(40 * US, "sleep-deadline"), (130 * US, "adaptive")] {
            let wins = (0..20).filter(|&seed| {
                let run = measure_on_fair_cores(&plan(60), sleep_charge, seed);
                winners(&advise(&run, 250 * US)).contains(&best)
            });
            let wins = wins.count();
            assert!(wins >= 18, "{best} won {wins} of 20");
        }
    }

    #[test]
    fn equal_methods_tie() {
        let advice = advise(&measure(&plan(60), FINE), 250 * US);
        for method in ["sleep-carry", "sleep-deadline", "timerfd"] {
            assert!(winners(&advice).contains(&method), "{advice:?}");
        }
        assert!(!winners(&advice).contains(&"sliced"));
    }

    #[test]
    fn what_only_works_idle_is_not_recommended() {
        let host: Oversleep = |primitive, load, rng| {
            rng.i64(0..if load > 0 && primitive != Primitive::Precise { 3 * MS } else { 20 * US })
        };
        assert_eq!(winners(&advise(&measure(&plan(60), host), 250 * US)), ["adaptive"]);
    }

    #[test]
    fn another_goal_ranks_the_same_run_anew() {
        let run = measure(&plan(60), |_, _, rng| rng.i64(0..200 * US));
        assert!(winners(&advise(&run, MS)).contains(&"sleep-deadline"));
        let smooth = advise(&run, 50 * US);
        assert!(
            winners(&smooth).iter().all(|method| ["adaptive", "hybrid", "sliced"].contains(method)),
            "{smooth:?}"
        );
    }

    #[test]
    fn thin_data_gives_a_provisional_pick_and_no_tie_with_a_spin() {
        let advice = advise(
            &measure(&BenchmarkPlan { seconds: 2.0, loads: vec![0], ..plan(60) }, FINE),
            250 * US,
        );
        assert!(advice.provisional);
        assert!(!winners(&advice).contains(&"spin"));
    }

    #[test]
    fn when_nothing_holds_the_rate_the_nearest_is_named_as_such() {
        let advice = advise(
            &measure(&BenchmarkPlan { work: "20ms".parse().unwrap(), ..plan(60) }, FINE),
            250 * US,
        );
        assert!(advice.nearest_only && advice.ties.is_empty());
        assert!(advice.reason.contains("50.00 fps"), "{}", advice.reason);
    }
}
