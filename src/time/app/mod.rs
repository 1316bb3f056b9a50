//! Times as only the application needs them: as text and as JSON.

mod duration;
mod nearly;
mod rate_json;

pub use duration::{format_duration, parse_duration, parse_seconds};
