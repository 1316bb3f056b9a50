//! Recommendations and findings: pure functions of measurements.

pub mod capture;
pub mod describe;
mod display;
mod finding;
mod finding_kinds;
mod goal;
mod machine;
mod mangohud;
mod pick;
mod player;
mod rank;
mod record;
mod run_findings;
mod setup;
pub mod systems;

pub use display::{Monitor, cap_for};
pub use finding::{Finding, Severity};
pub use finding_kinds::Kind;
pub use goal::Goal;
pub use mangohud::{decimal, mangohud_options};
pub use pick::{Wishes, recommend};
pub use player::for_player;
pub use rank::{Rank, rank};
pub use record::{DisplayAdvice, HybridAdvice, PresentAdvice, Recommendation, TimestepAdvice};
pub use run_findings::is_disturbance;

use crate::measure::{Host, Measurements};

/// Everything worth saying about a machine and a run on it. What spoilt the run comes first.
pub fn findings(host: &Host, measurements: &Measurements, wishes: &Wishes) -> Vec<Finding> {
    let mut findings = run_findings::findings(measurements, wishes.tolerance);
    findings.extend(systems::findings(host, measurements));
    findings.extend(machine::findings(host, measurements));
    findings
}
