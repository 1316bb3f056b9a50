//! What Tickscope tells a person, as data: sections, sentences, tables with typed cells, and plots.
//!
//! Each report is built once, here. The terminal, Markdown, HTML and the window only draw it.

pub mod capture;
pub mod comparison;
mod document;
pub mod draw;
mod events;
mod judgement;
pub mod live;
mod plot;
pub mod preset;
pub mod recording;
pub mod reply;
pub mod simulation;
pub mod summary;
mod table;
#[cfg(test)]
pub mod tests;
mod value;
pub mod watch;
pub mod window_frames;

pub use document::{Anchor, Block, KeyFigure, Report, Section, Tone, spans};
pub use events::Events;
pub use plot::{
    Axis, Chart, Histograms, Plot, Series, Shape, method_colour, place_labels, round_step,
};
pub use table::{Cell, Column, Row, Table};
pub use value::{DASH, Value};
