pub mod captures;
pub mod motion;
pub mod presets;

pub use crate::cli::main;
