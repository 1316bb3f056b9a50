//! What every kind of plot has: named series, and round steps for its axes.

#[derive(Debug, Clone, PartialEq)]
pub struct Series<T> {
    pub name: String,
    /// Its place among the four colours. A higher one repeats them.
    pub colour: usize,
    pub data: T,
}

impl<T> Series<T> {
    pub fn new(name: &str, colour: usize, data: T) -> Self {
        Self { name: crate::base::text::one_line(name).chars().take(40).collect(), colour, data }
    }
}

/// The first of 1, 2 or 5 times a power of ten that is at least `least`.
pub fn round_step(least: f64) -> f64 {
    let power = 10_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].into_iter().find(|digit| digit * power >= least).unwrap_or(10.0) * power
}
