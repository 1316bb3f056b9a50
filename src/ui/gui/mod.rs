//! The window. It starts work, receives events and draws; it computes nothing.

mod app;
mod benchmark;
mod compare;
mod dialog;
mod frames_window;
mod game;
mod game_result;
mod job;
mod launch;
mod live;
mod logo;
mod motion;
mod notices;
mod picture;
mod remembered;
mod report;
mod share;
mod shared;
mod shortcuts;
#[cfg(test)]
mod testing;
mod theme;
mod top_bar;
mod widgets;

pub use app::App;
pub use frames_window::measure_frames;
pub use launch::run;
