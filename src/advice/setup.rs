//! Advice on the rest of the loop: a limiter with no dependency, the timestep, and where to wait.

use super::{HybridAdvice, PresentAdvice, TimestepAdvice};
use crate::limiter::Method;
use crate::measure::{Extra, Measurements, Pacing, Standing, Work, margin_from_curve};
use crate::time::{Nanos, Rate, Spin, format_duration};

pub fn hybrid(
    measurements: &Measurements,
    rate: Rate,
    ranked: &[Standing],
) -> Option<HybridAdvice> {
    let standing = ranked.iter().find(|standing| standing.method == Method::Hybrid.id());
    let row = standing.map(|standing| standing.cells[0].row);
    let from_curve = || Some(margin_from_curve(measurements, rate)? as f64 / 1e3);
    let margin_us = row.and_then(|row| row.margin_us).or_else(from_curve)?;
    let spin = row.and_then(|row| row.spin.clone()).unwrap_or_else(|| Spin::Pause.id().to_owned());
    let evidence = match standing {
        Some(standing) => format!(
            "Measured over {} frames: {:.1}% on time, for {:.1}% of a core.",
            standing.cells.iter().map(|cell| cell.row.frames).fold(0, u64::saturating_add),
            standing.worst_on_time(),
            standing.cpu.value
        ),
        None => "The margin comes from the sleep curve; this run did not pace with it.".to_owned(),
    };
    let margin = format_duration(margin_us * 1e3);
    let reason =
        format!("Sleep until {margin} before the deadline, then spin with {spin}. {evidence}");
    Some(HybridAdvice { margin_us, spin, reason, extra: Extra::new() })
}

/// Advice for logic at `logic_hz` drawn at `fps`.
pub fn timestep(logic_hz: Rate, fps: Rate, vsync: bool) -> TimestepAdvice {
    let (slow, fast) = (logic_hz.min(fps).as_f64(), logic_hz.max(fps).as_f64());
    let beat_hz = (fast - (fast / slow).round() * slow).abs();
    let beat_period_s = (beat_hz > 1e-6).then(|| 1.0 / beat_hz);
    let (mode, reason) = match beat_period_s {
        Some(period) => (
            "interpolated",
            format!(
                "Run logic at {logic_hz} Hz and interpolate. Without that, motion at {fps} fps would jerk every {}.",
                format_duration(period * 1e9)
            ),
        ),
        None if logic_hz < fps => (
            "interpolated",
            format!(
                "Run logic at {logic_hz} Hz and interpolate, or the extra frames of {fps} fps only repeat."
            ),
        ),
        None if vsync => (
            "display-locked",
            format!(
                "Logic at {logic_hz} Hz is an exact multiple of {fps} fps, so it can step with the display and add no lag."
            ),
        ),
        None => (
            "interpolated",
            format!(
                "Run logic at {logic_hz} Hz and interpolate. It has no beat with {fps} fps, but timing noise would \
                 still give some frames a step too many or too few."
            ),
        ),
    };
    TimestepAdvice { mode: mode.to_owned(), logic_hz, beat_period_s, reason, extra: Extra::new() }
}

/// Which side of presenting to wait on. It only matters when the work varies.
pub fn present(
    measurements: &Measurements,
    row: &Pacing,
    tolerance: Nanos,
) -> Option<PresentAdvice> {
    let presenting =
        row.presenting.as_ref().filter(|_| measurements.work.is_some_and(Work::varies))?;
    let added_latency_ms =
        (presenting.wait_before_latency_ms - presenting.wait_after_latency_ms).max(0.0);
    let (after, before) = (presenting.wait_after_error_us.p50 * 1e3, row.error_us.p50 * 1e3);
    let figures = format!(
        "Presents are typically {} off when the wait comes after them, and {} off when it comes before, which adds \
         {added_latency_ms:.1} ms of latency.",
        format_duration(after),
        format_duration(before),
    );
    let (wait, instruction) = if after > before.max(tolerance as f64) {
        ("before", "Wait before presenting, unless latency matters more than even frames.")
    } else {
        ("after", "Wait after presenting.")
    };
    Some(PresentAdvice {
        wait: wait.to_owned(),
        added_latency_ms,
        reason: format!("{instruction} {figures}"),
        extra: Extra::new(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::measure::BenchmarkPlan;
    use crate::measure::testing::{FINE, measure, plan};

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
        assert_eq!(timestep(Rate::whole(120), Rate::whole(60), true).mode, "display-locked");
    }

    #[test]
    fn widely_varying_work_waits_before_presenting() {
        let side = |work: &str| {
            let run = measure(
                &BenchmarkPlan {
                    work: work.parse().unwrap(),
                    methods: vec![Method::Spin],
                    ..plan(100)
                },
                FINE,
            );
            present(&run, &run.pacing[0], 250_000)
                .map(|advice| (advice.wait, advice.added_latency_ms.round() as i64))
        };
        assert_eq!(side("2ms..6ms"), Some(("before".to_owned(), 6)));
        assert_eq!(side("4ms..4.1ms"), Some(("after".to_owned(), 6)));
        assert_eq!(side("4ms"), None);
    }
}
