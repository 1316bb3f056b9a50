//! Words and pictures: every report as data, and the files that are made from a preset.
//!
//! Start at `document`, which says what a report is made of. Each other file builds one report.
//! `draw` draws any of them as text, Markdown or HTML, and `export` has one file for each target.

pub mod capture;
pub mod comparison;
mod document;
pub mod draw;
mod events;
pub mod export;
mod game;
mod judgement;
pub mod live;
pub mod picture;
mod plot;
pub mod preset;
pub mod recording;
pub mod reply;
mod series;
pub mod simulation;
pub mod summary;
mod table;
#[cfg(test)]
pub mod tests;
mod tone;
pub mod trace;
mod value;
pub mod watch;
pub mod window_frames;

pub use document::{Anchor, Block, KeyFigure, Report, Section, spans};
pub use events::Events;
pub use plot::{Axis, Chart, Histograms, Plot, Shape, method_colour, place_labels};
pub use series::{Series, round_step};
pub use table::{Cell, Column, Row, Table};
pub use tone::Tone;
pub use value::{DASH, Value};
