pub mod captures;
pub mod motion;
pub mod presets;

pub use crate::cli::main;
#[cfg(feature = "gui")]
pub use crate::gui::App;
pub use crate::measure::{Load, PacingThread};
pub use crate::os::{activity, thread_cpu_time};
pub use crate::preset::Settings;
