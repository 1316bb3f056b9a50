pub mod captures;
pub mod motion;
pub mod presets;

pub use crate::cli::main;
pub use crate::measure::Load;
pub use crate::os::{activity, thread_cpu_time};
