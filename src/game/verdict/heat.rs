//! A chip that slows itself down because it is hot.

use serde_json::json;

use super::lengths::typical;
use super::play::Play;
use crate::base::finding::{Finding, Kind};
use crate::base::frames::{Sensor, SensorReading};
use crate::base::stats::float_median;

/// Each chip's name, clock and temperature, and the lowest temperature at which such chips throttle.
const CHIPS: [(&str, Sensor, Sensor, f64); 2] = [
    ("GPU", Sensor::GpuClock, Sensor::GpuTemperature, 78.0),
    ("CPU", Sensor::CpuClock, Sensor::CpuTemperature, 88.0),
];
/// A heavy scene costs a few percent of the clock through the power limit. Heat costs more.
const FALLEN: f64 = 0.88;

/// `throttling`: the clock falls while the chip is hot, and the rate falls with it.
pub fn throttling(play: &Play<'_>) -> Option<Finding> {
    CHIPS.into_iter().find_map(|(chip, clock, temperature, hot)| {
        // An idle GPU lowers its clock to save power.
        let is_busy = |it: &&SensorReading| {
            clock != Sensor::GpuClock || it.get(Sensor::GpuLoad).is_none_or(|load| load >= 85.0)
        };
        let (mut top, mut slowed) = (0.0_f64, Vec::<&SensorReading>::new());
        let all: Vec<_> = play.readings().filter(|it| it.get(clock).is_some()).collect();
        for five in all.chunks(5) {
            let now = usual(five, clock)?;
            let is_slowed = now < FALLEN * top && usual(five, temperature)? >= hot;
            slowed.extend(five.iter().copied().filter(|_| is_slowed).filter(is_busy));
            top = top.max(now);
        }
        let from = slowed.first()?.place;
        let is_fresh = |it: &&SensorReading| it.place < from && it.get(clock) >= Some(0.95 * top);
        let fresh: Vec<_> = all.iter().copied().filter(is_fresh).collect();
        let [before, after] = [rate(&fresh, play)?, rate(&slowed, play)?];
        let clocks = [usual(&fresh, clock)?, usual(&slowed, clock)?];
        let [at_s, last_s] = [from, slowed.last()?.place].map(|at| play.starts.seconds(at as usize));
        // The clock must explain a good part of the fall. The rest may be a heavier scene.
        let (fall, explained) = ((before / after).ln(), (clocks[0] / clocks[1]).ln());
        let figures = json!({
            "chip": chip, "from_mhz": clocks[0], "to_mhz": clocks[1], "at_seconds": at_s.round(),
            "celsius": usual(&slowed, temperature), "from_fps": before.round(), "to_fps": after.round(),
            "length_s": last_s - at_s,
        });
        (last_s - at_s >= 3.0 && fall >= 0.08 && explained >= 0.4 * fall).then(|| {
            Finding::of(
                Kind::Throttling,
                figures,
                "The {chip} overheats. From about {at_seconds} s it runs at {celsius} °C, and its \
                 clock falls from {from_mhz} to {to_mhz} MHz. The rate falls with it, from \
                 {from_fps} to {to_fps} fps.",
                "This is not the game's doing. Improve the cooling.",
            )
        })
    })
}

fn usual(readings: &[&SensorReading], sensor: Sensor) -> Option<f64> {
    float_median(readings.iter().filter_map(|reading| reading.get(sensor)).collect())
}

/// The usual rate of the frames at these readings.
fn rate(readings: &[&SensorReading], play: &Play<'_>) -> Option<f64> {
    let all = play.frames.intervals();
    let from = |it: &&SensorReading| &all[it.place as usize..all.len().min(it.place as usize + 8)];
    float_median(readings.iter().map(|it| 1e9 / typical(from(it))).collect())
}
