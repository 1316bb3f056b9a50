//! Recommendations and findings: pure functions of measurements.

pub mod describe;
mod hybrid;
mod machine;
mod mangohud;
mod pick;
mod placement;
mod player;
mod recommendation;
mod run_findings;
pub mod stalls;
pub mod systems;

pub use mangohud::{decimal, mangohud_options};
pub use pick::recommend;
pub use player::for_player;
pub use recommendation::{
    DisplayAdvice, HybridAdvice, PresentAdvice, Recommendation, Simulated, TimestepAdvice,
};
pub use run_findings::disturbances;

use crate::base::display::Display;
use crate::base::finding::Finding;
use crate::machine::measure::{Host, Measurements};
use crate::machine::ranking::Ranking;

/// Everything worth saying about a machine and a run on it. What spoilt the run comes first.
pub fn findings(
    host: &Host,
    measurements: &Measurements,
    rankings: &[Ranking],
    display: Display,
) -> Vec<Finding> {
    let mut findings = run_findings::findings(measurements, rankings, display);
    findings.extend(systems::findings(host, measurements));
    findings.extend(machine::findings(host, measurements));
    findings
}
