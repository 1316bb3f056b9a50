//! The step of a CPU time that moves only at clock ticks, as on Windows.

use crate::library::os::Nanos;

/// The smallest of the next few steps of a coarse CPU time, or none if it stands for a second.
pub fn coarse_step(
    mut now: impl FnMut() -> Nanos,
    mut cpu_time: impl FnMut() -> Nanos,
) -> Option<Nanos> {
    let (give_up, mut last) = (now() + 1_000_000_000, cpu_time());
    let readings = std::iter::from_fn(|| (now() < give_up).then(&mut cpu_time));
    readings.map(|time| time - std::mem::replace(&mut last, time)).filter(|&s| s > 0).take(3).min()
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn a_coarse_source_shows_its_step_and_a_dead_one_none() {
        let wall = Cell::new(0);
        let now = || {
            wall.update(|wall| wall + 100_000);
            wall.get()
        };
        assert_eq!(coarse_step(now, || wall.get() / 15_625_000 * 15_625_000), Some(15_625_000));
        assert_eq!(coarse_step(now, || 0), None);
    }
}
