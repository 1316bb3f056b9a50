//! Game loops that run while someone watches, and the view models of the pages that show them.
//!
//! [`Live`] is the Live page's and [`Lab`] the Motion page's. Both are made of [`Player`]s, each of
//! which runs one loop from a [`FrameSource`] and keeps its recent frames.

mod charts;
mod experiment;
mod history;
mod interrupt;
mod lab;
mod player;
mod preview;
mod recording;
mod thread;

pub use experiment::Experiment;
pub use history::{Mark, Readings};
pub use lab::{Lab, LabSettings, LaneView};
pub use player::{FrameSource, Player};
pub use preview::{Live, LiveSettings, Rival};
