//! What a log says about the hardware while its frames ran.

use strum::EnumCount;

/// Loads are in percent, clocks in MHz, and temperatures in °C.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumCount)]
pub enum Sensor {
    GpuLoad,
    GpuClock,
    GpuTemperature,
    CpuLoad,
    CpuClock,
    CpuTemperature,
}

/// The sensors' values at one frame.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SensorReading {
    pub place: u32,
    values: [f32; Sensor::COUNT],
}

impl SensorReading {
    /// Tools read their sensors a few times a second and repeat the values, so the rows between
    /// every so many frames add nothing.
    pub const EVERY: usize = 16;

    pub fn new(place: usize, given: impl Iterator<Item = (Sensor, f64)>) -> Self {
        let mut values = [0.0; Sensor::COUNT];
        given.for_each(|(sensor, value)| values[sensor as usize] = value as f32);
        Self { place: place as u32, values }
    }

    /// Tools write 0 for a sensor that they cannot read.
    pub fn get(&self, sensor: Sensor) -> Option<f64> {
        Some(f64::from(self.values[sensor as usize])).filter(|value| value.is_normal())
    }
}
