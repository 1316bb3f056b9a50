//! Game loops that run while someone watches, and the view models of the pages that show them.
//!
//! [`Live`] is the Live page's. It is made of [`Player`]s, each of which runs one loop from a
//! [`Source`] and keeps its recent frames.
#![allow(missing_docs, reason = "public only through `internal`, which is not promised")]

mod history;
mod interrupt;
mod player;
mod preview;
mod recording;
mod thread;

pub use history::{Mark, Readings};
pub use player::{Player, Source};
pub use preview::{Beat, Live, LiveSettings};
