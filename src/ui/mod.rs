//! The two faces: the terminal and the window. They start work, receive events and draw reports.
//!
//! Start at `cli::main`, which opens the window when no subcommand is given.

pub mod cli;
#[cfg(feature = "gui")]
pub mod gui;
