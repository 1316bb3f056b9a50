//! Advice on a limiter that needs no library: one sleep, then a spin.

use super::HybridAdvice;
use crate::base::Extra;
use crate::base::duration::format_duration;
use crate::library::limiter::Method;
use crate::library::time::Spin;
use crate::machine::measure::{Measurements, margin_from_curve};
use crate::machine::ranking::Ranking;

pub fn advise(measurements: &Measurements, ranking: &Ranking) -> Option<HybridAdvice> {
    let result = ranking.methods.iter().find(|result| result.method == Method::Hybrid.id());
    let (row, rate) = (result.map(|result| result.conditions[0].row), ranking.rate);
    let from_curve = || Some(margin_from_curve(measurements, rate)? as f64 / 1e3);
    let margin_us = row.and_then(|row| row.margin_us).or_else(from_curve)?;
    let spin = row.and_then(|row| row.spin.clone()).unwrap_or_else(|| Spin::Pause.id().to_owned());
    let evidence = match result {
        Some(result) => result.describe(ranking.bar),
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
