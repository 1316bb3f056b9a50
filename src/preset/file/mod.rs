//! The preset file: its format, its versions, and safe reading and writing.

mod destination;
mod document;
mod error;
#[cfg(test)]
mod game_tests;
mod headline;
mod json;
mod limits;
mod load;
mod migration;
mod open;
mod read;
mod review;
mod settings;
mod shipped;
mod store;
mod validate;

pub use destination::{Destination, edit};
pub use document::Preset;
pub use error::Error;
pub use json::to_json;
pub use limits::{MAX_NAME, MAX_NOTES, max_items, max_length, range};
pub use load::open_path;
pub use open::open;
pub use read::{Opened, Origin, REPORT_MARK, looks_like_preset, parse};
pub use settings::Settings;
pub use shipped::shipped;
pub use store::{Saved, Store};
