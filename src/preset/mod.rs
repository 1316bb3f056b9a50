//! The preset file: its format, its versions, and safe reading and writing.

mod destination;
mod document;
mod error;
mod json;
mod limits;
mod open;
mod read;
mod review;
mod schema;
mod settings;
mod shipped;
mod store;
mod tidy;

pub use destination::Destination;
pub use document::Preset;
pub use error::Error;
pub use json::to_json;
pub use limits::{MAX_NAME, MAX_NOTES};
pub use open::{open, open_path};
pub use read::{Opened, Origin, looks_like_preset, parse};
pub use schema::schema;
pub use settings::{DisplaySettings, Settings};
pub use shipped::shipped;
pub use store::{Saved, Store, file_stem};
