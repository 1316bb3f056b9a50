//! What tests and benchmarks of motion use.

pub use crate::live::{Experiment, Lab, LabSettings, Live, LiveSettings, Player, Source};
pub use crate::measure::{Measurements, Work};
pub use crate::motion::{Figures, Refresh, Scene, Setup};
pub use crate::simulate::{JudderMap, Machine, Outcome, Run, WRAP};
pub use crate::time::{Clock, MILLISECOND, Nanos, Primitive, RealClock, SECOND};
pub use crate::timestep::{Filter, Mode};

/// Every limiter method.
pub const METHODS: &[crate::Method] = crate::Method::ALL;
