//! What the checks of each system share.

use crate::base::finding::Finding;
use crate::library::time::Primitive;
use crate::machine::measure::{Host, Measurements, SleepPoint};

/// Looks for one finding.
pub type Check = fn(&Host, &Measurements) -> Option<Finding>;

/// The point of an idle sleep curve whose request is nearest to `requested_us`, if one is within a
/// factor of two.
pub fn point_near(
    run: &Measurements,
    primitive: Primitive,
    requested_us: f64,
) -> Option<&SleepPoint> {
    let distance = |point: &&SleepPoint| (point.requested_us / requested_us).log2().abs();
    let near = run.curve(primitive.id(), 0).into_iter().filter(|point| distance(point) <= 1.0);
    near.min_by(|a, b| distance(a).total_cmp(&distance(b)))
}
