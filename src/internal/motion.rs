//! What tests and benchmarks of motion use.

pub use crate::live::{Experiment, FrameSource, Lab, LabSettings, Live, LiveSettings, Player};
pub use crate::measure::{Measurements, Work};
pub use crate::motion::{Fault, MotionFigures, Refresh, Scene, Setup};
pub use crate::simulate::{JudderMap, Machine, Outcome, Scenario, WRAP};
pub use crate::time::{Clock, MILLISECOND, Nanos, Primitive, RealClock, SECOND};
pub use crate::timestep::{Filter, Mode};

/// Every limiter method.
pub const METHODS: &[crate::Method] = crate::Method::ALL;
