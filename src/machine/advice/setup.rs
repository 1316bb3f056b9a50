//! Advice on the rest of the loop: a limiter with no dependency, and the timestep.

use super::{HybridAdvice, TimestepAdvice, pick};
use crate::base::Extra;
use crate::base::duration::format_duration;
use crate::library::limiter::Method;
use crate::library::time::{Rate, Spin};
use crate::machine::measure::{Measurements, margin_from_curve};
use crate::machine::ranking::Ranking;

pub fn hybrid(measurements: &Measurements, ranking: &Ranking) -> Option<HybridAdvice> {
    let result = ranking.methods.iter().find(|result| result.method == Method::Hybrid.id());
    let (row, rate) = (result.map(|result| result.conditions[0].row), ranking.rate);
    let from_curve = || Some(margin_from_curve(measurements, rate)? as f64 / 1e3);
    let margin_us = row.and_then(|row| row.margin_us).or_else(from_curve)?;
    let spin = row.and_then(|row| row.spin.clone()).unwrap_or_else(|| Spin::Pause.id().to_owned());
    let evidence = match result {
        Some(result) => pick::figures(result, ranking.bar),
        None => "This run did not test that. The margin comes from how late its sleeps ended."
            .to_owned(),
    };
    let margin = format_duration(margin_us * 1e3);
    let reason = format!(
        "Sleep until {margin} before the deadline, then wait in a loop with `{spin}`. This is the \
         method `hybrid`. {evidence}"
    );
    Some(HybridAdvice { margin_us, spin, reason, extra: Extra::new() })
}

/// Advice for logic at `logic_hz` drawn at `fps`. It is always a mode that the exports write.
pub fn timestep(logic_hz: Rate, fps: Rate, fixed_rate: bool) -> TimestepAdvice {
    // Unless another logic rate was asked for, a frame of such a program is one step of its logic.
    let is_own_rate =
        logic_hz == Rate::whole(60) || (logic_hz.as_f64() / fps.as_f64() - 1.0).abs() < 0.002;
    if fixed_rate && is_own_rate {
        let reason =
            "Run one logic step in each frame. The limiter then sets the game's speed.".to_owned();
        return TimestepAdvice {
            mode: "per-frame".to_owned(),
            logic_hz: fps,
            beat_period_s: None,
            reason,
            extra: Extra::new(),
        };
    }
    let (slow, fast) = (logic_hz.min(fps).as_f64(), logic_hz.max(fps).as_f64());
    let beat_hz = (fast - (fast / slow).round() * slow).abs();
    let beat_period_s = (beat_hz > 1e-6).then(|| 1.0 / beat_hz);
    let without = match beat_period_s {
        Some(period) => {
            format!("motion at {fps} fps would jerk every {}", format_duration(period * 1e9))
        }
        None if logic_hz < fps => {
            format!("the extra frames at {fps} fps would repeat the same picture")
        }
        None => "small timing errors would add or skip a step in some frames".to_owned(),
    };
    let reason = format!(
        "Run logic at {logic_hz} Hz and interpolate between its steps. Otherwise, {without}."
    );
    TimestepAdvice {
        mode: "interpolated".to_owned(),
        logic_hz,
        beat_period_s,
        reason,
        extra: Extra::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mismatch_has_its_beat_period() {
        let beat = |logic: &str, fps: &str| {
            timestep(logic.parse().unwrap(), fps.parse().unwrap(), false).beat_period_s
        };
        assert!((beat("60", "59.94").unwrap() - 16.667).abs() < 1e-3);
        assert_eq!(
            [beat("64", "60"), beat("50", "60"), beat("120", "60")],
            [Some(0.25), Some(0.1), None]
        );
        assert_eq!(timestep(Rate::whole(60), Rate::whole(50), true).mode, "per-frame");
    }
}
